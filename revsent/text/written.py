"""Phrases as the reviewer wrote them, before any cleaning."""

import numpy as np

from revsent.arrays import Ints, Keys, offsets_of, ranges, scramble

_BASE = 0x2545F4914F6CDD1D  # odd, so that no power of it wraps round to zero
_APOSTROPHES = [ord("'"), ord("’")]


class Written:
    """The tokens `text[starts[i]:ends[i]]`, with one space for whatever lay between two of them.

    An apostrophe that joins two stays, as in `l'hôtel`.

    text    N o t < b r > b a d !
    kept    N o t ␣       b a d !
    """

    def __init__(self, text: str, starts: Ints, ends: Ints) -> None:
        gaps = np.roll(starts, -1) - ends
        spaced = gaps > 0
        edges = offsets_of(ends - starts + spaced)
        self._starts, self._ends = edges[:-1], edges[1:] - spaced
        characters = np.frombuffer(text.encode("utf-32-le"), "<u4")
        self._kept = characters.take(ranges(starts, ends + spaced))
        between = self._ends[spaced]
        joins = (gaps[spaced] == 1) & np.isin(self._kept[between], _APOSTROPHES)
        self._kept[between[~joins]] = ord(" ")

    def phrases(self, first: Ints, last: Ints) -> list[str]:
        """From each first token to its last."""
        text = self._kept.tobytes().decode("utf-32-le")
        spans = zip(self._starts[first].tolist(), self._ends[last].tolist(), strict=True)
        return [text[start:end] for start, end in spans]

    def keys(self, first: Ints, last: Ints) -> Keys:
        """A hash of each phrase's spelling, which is far quicker than spelling it.

        A key is Σ character · base^place, which a running sum gives for every phrase at once.
        """
        powers = np.full(len(self._kept) + 1, _BASE, np.uint64).cumprod()
        sums = np.zeros_like(powers)
        np.cumsum(powers[1:] * self._kept, out=sums[1:])
        starts, ends = self._starts[first], self._ends[last]
        keys = sums[ends] - sums[starts]
        keys *= powers[::-1][starts]  # so that a phrase has the same key wherever it starts
        return scramble(keys)
