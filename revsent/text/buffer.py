"""A batch of texts that is cleaned in place, and remembers where each byte came from."""

import numpy as np
from numpy.typing import NDArray

from revsent.arrays import Bytes, Ints, sparse_nonzero
from revsent.texts import NEWLINE, Texts

SPACE = 0  # zero, so that the spaces after a word add nothing to its key
DROP = 0xFF  # never occurs in UTF-8: marks a byte for `squeeze` to remove
MARGIN = 40  # spaces at the end, so that looking ahead (or, by wrapping, behind) stays in bounds

# As arrays, constants cost a NumPy call half a microsecond less, which one short review feels.
CAPITAL_A, SMALL_A, ALPHABET, CASE_BIT = (np.array(n, np.uint8) for n in (*b"Aa", 26, 0x20))
_NOWHERE = np.empty(0, np.intp)


def fold_ascii(raw: Bytes, out: Bytes | None = None) -> Bytes:
    """Lower case, with white space and control characters as SPACE."""
    lower = (raw - CAPITAL_A < ALPHABET).view(np.uint8)  # subtracting wraps low bytes round
    lower *= CASE_BIT
    lower |= raw
    return np.multiply(lower, (raw > CASE_BIT).view(np.uint8), out=out)


_FOLDED = fold_ascii(np.arange(256).astype(np.uint8)).tobytes()


def folded_bytes(text: str) -> bytes:
    """A replacement, as `fold_ascii` would have left it."""
    return text.encode(errors="ignore").translate(_FOLDED)


def windows(data: bytes | bytearray, size: int) -> NDArray[np.bytes_]:
    """A view of the `size` bytes that start at each position."""
    return np.ndarray(len(data) - size + 1, f"S{size}", data, strides=1)


def bytes_at(data: bytes | bytearray, starts: Ints, size: int) -> Bytes:
    """(n_starts, size), copied a row at a time."""
    return windows(data, size)[starts].view(np.uint8).reshape(-1, size)


class TextBuffer:
    """`data` and `array` are two views of the same bytes. Only the end of a text is a newline.

    An edit never grows the text: it overwrites, and fills what is left with SPACE or DROP.
    """

    def __init__(self, texts: Texts) -> None:
        self._hold(bytearray(len(texts.data) + MARGIN))
        fold_ascii(texts.array, out=self.array[:-MARGIN])
        self.array[texts.offsets[1:] - 1] = NEWLINE
        self.has_solo = False  # whether it may hold characters that are tokens by themselves
        self.has_capitals = False  # which part the words of a hashtag
        self.stretches: Ints = _NOWHERE  # the last letter kept of each, as the second o of `soo`
        self._before_squeezes: list[Bytes] = []

    def _hold(self, data: bytearray) -> None:
        self.data = data
        self.array: Bytes = np.frombuffer(data, np.uint8)

    def overwrite(self, start: int, end: int, new: bytes) -> None:
        """Replace a span with something that is no longer."""
        if len(new) <= end - start:
            self.data[start:end] = new.ljust(end - start, b"\xff")

    def squeeze(self) -> None:
        """Remove every DROP."""
        if DROP not in self.data:
            return
        if len(self.stretches):
            dropped = sparse_nonzero(self.array == DROP)
            self.stretches = self.stretches - dropped.searchsorted(self.stretches)
        self._before_squeezes.append(self.array)
        self._hold(self.data.replace(b"\xff", b""))

    def origin(self, positions: Ints) -> Ints:
        """Where the bytes at these rising positions were in the raw text."""
        for before in reversed(self._before_squeezes):
            dropped = (before == DROP).nonzero()[0]
            first_moved = positions.searchsorted(dropped - np.arange(len(dropped)))
            shifts = np.bincount(first_moved, minlength=len(positions) + 1).cumsum()
            positions = positions + shifts[:-1]
        return positions
