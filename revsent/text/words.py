"""Words as 64-bit keys, so that Python never loops over them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bytes, Ints, Keys, ranges, scramble, sparse_nonzero
from revsent.text.buffer import MARGIN

WORD_BYTES = 128  # a key reads this much of a word, and no vocabulary holds a longer one

_PIECE = 40_000  # words
_ALL_BITS, _THREE = np.array(2**64 - 1, np.uint64), np.array(3)
_KEY_BASE = np.array(0xFF51AFD7ED558CCD, np.uint64)


@dataclass(frozen=True)
class Words:
    """Clean words in one buffer. Word i, and any zeros after it, fill `edges[i]:edges[i + 1]`.

    data    n o t 0 b a d ! 0 0 0 …
    edges   0       4     7 8
    """

    data: bytes | bytearray  # with at least seven bytes to spare at its end
    edges: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> Words:
        return cls.parse("\0".join([*words, ""]).encode())

    @classmethod
    def parse(cls, data: bytes) -> Words:
        """From words that each end with one zero."""
        ends = (np.frombuffer(data, np.uint8) == 0).nonzero()[0]
        return cls(data + bytes(MARGIN), np.concatenate([[0], ends + 1]))

    @property
    def array(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    def initials(self) -> Bytes:
        """The first byte of each word."""
        return self.array.take(self.edges[:-1])

    def keys(self) -> Keys:
        return self.keys_of(self.edges[:-1], self.edges[1:] - self.edges[:-1])

    def keys_of(self, starts: Ints, sizes: Ints) -> Keys:
        """The keys of spans with rising starts. `sizes` is overwritten.

        A view with a stride of one byte reads any eight bytes as a number, and most words fit.
        """
        eights = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=1)
        return _keys(eights, starts, sizes, WORD_BYTES)

    def stem_sizes(self, most: int) -> Ints:
        """How much of each word is its stem: `most` bytes, or one less not to split a letter."""
        starts = self.edges[:-1]
        sizes: Ints = np.minimum(self.edges[1:] - starts, most)
        sizes -= self.array.take(starts + sizes) & 0xC0 == 0x80
        return sizes

    def stem_keys(self, most: int) -> Keys:
        return self.keys_of(self.edges[:-1], self.stem_sizes(most))

    def spelled(self, positions: Ints, sizes: Ints | None = None) -> list[str]:
        """These words, or their first `sizes` bytes."""
        starts = self.edges[positions]
        ends = self.edges[positions + 1] if sizes is None else starts + sizes
        letters = self.array.take(ranges(starts, ends + 1))
        letters[(ends + 1 - starts).cumsum() - 1] = ord(" ")
        text = letters.tobytes().replace(b"\0", b"").decode(errors="replace")
        return text.split(" ")[:-1]


def _gather(eights: Keys, starts: Ints) -> Keys:
    """`eights[starts]`. Where they lie close, `take` is twice as quick. It copies the view first,
    at eight times the size of the text, so it gets pieces that fit in the cache."""
    if len(starts) < 1000 + len(eights) // 12:
        return eights[starts]
    found = np.empty(len(starts), np.uint64)
    for first in range(0, len(starts), _PIECE):
        near = starts[first : first + _PIECE]
        out = found[first : first + _PIECE]
        eights[near[0] : near[-1] + 1].take(near - near[0], mode="wrap", out=out)
    return found


def _keys(eights: Keys, starts: Ints, sizes: Ints, most: int) -> Keys:
    """The first eight bytes of each word, plus the key of the rest, which is 0 for only spaces."""
    keys = _gather(eights, starts)
    long = sparse_nonzero(sizes > 8)
    if most > 8 and len(long):
        rests = _keys(eights[8:], starts.take(long), sizes.take(long) - 8, most - 8)
        keys[long] = keys.take(long) + rests
    beyond = np.left_shift(sizes, _THREE, out=sizes).view(np.uint64)
    np.left_shift(_ALL_BITS, beyond, out=beyond)  # a shift of 64 or more leaves nothing
    keys &= np.invert(beyond, out=beyond)
    return scramble(keys, scratch=beyond)


def keys_of(words: Sequence[str]) -> Keys:
    """The keys of words that are already clean."""
    return Words.of(words).keys()


def followed_by(phrases: Keys, words: Keys, base: Keys = _KEY_BASE) -> Keys:
    """Each phrase with one more word: phrase · base + word.

    Of words' keys this is a hash. Of word ids, with a base above them all, it is an exact code.
    """
    longer: Keys = phrases * base
    longer += words
    return longer


def phrase_keys(words: Keys, longest: int, base: Keys = _KEY_BASE) -> list[Keys]:
    """The phrases of each size from 1, by the position of their first word."""
    phrases = [words]
    for extra in range(1, longest):
        phrases.append(followed_by(phrases[-1][:-1], words[extra:], base))
    return phrases
