"""Which texts a model was trained on, in a few bits each, from which no text can be read back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Ints, Keys, run_starts

BITS_A_TEXT = 16
MAX_BITS = 1 << 21
MOST_LUCK = 0.002


@dataclass(frozen=True)
class BloomFilter:
    """A Bloom filter with one hash: a text that was seen always has its bit, others by chance."""

    bits: bytes

    @classmethod
    def of(cls, fingerprints: Keys, earlier: BloomFilter | None = None) -> BloomFilter:
        size = min(1 << (len(fingerprints) * BITS_A_TEXT).bit_length(), MAX_BITS)
        old = earlier._flags() if earlier else np.zeros(size, bool)
        flags = np.resize(old, max(size, len(old)))  # sizes are powers of two, so repeats line up
        flags[_places(fingerprints, len(flags))] = True
        return cls(np.packbits(flags).tobytes())

    def _flags(self) -> Bools:
        return np.unpackbits(np.frombuffer(self.bits, np.uint8)).view(bool)

    def suspects(self, fingerprints: Keys) -> tuple[Bools, float]:
        """The texts that may have been seen, and an estimate of the share that really were.

        Both are nil unless there are clearly more than chance would give.
        """
        flags = self._flags()
        hits = flags[_places(fingerprints, len(flags))]
        keys = np.sort(fingerprints)
        distinct = flags[_places(keys[run_starts(keys)], len(flags))]
        chance, share = float(flags.mean()), float(distinct.mean())
        noise = np.sqrt(chance * (1 - chance) / len(distinct))
        by_luck = chance ** np.count_nonzero(distinct)  # a few texts are no normal sample
        if share - chance <= 3.5 * noise + 0.02 or by_luck > MOST_LUCK:
            return np.zeros_like(hits), 0.0
        return hits, (share - chance) / (1 - chance)


def _places(fingerprints: Keys, size: int) -> Ints:
    return (fingerprints % np.uint64(size)).astype(np.intp)
