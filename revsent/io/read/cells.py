"""Splitting delimited text into cells with NumPy. The bytes stay as they are until asked for."""

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, rare, run_starts
from revsent.io.read.table import Rows
from revsent.texts import NEWLINE, Texts

QUOTE, RETURN, BLANK = b'"\r '


def _quoting(array: Bytes, delimiter: int) -> tuple[Ints, Bools, Ints]:
    """Where each run of quotes starts, whether a cell is open after it, and the runs that close
    a cell before its end.

    A run of even length changes nothing. An odd one where a cell could start opens or closes a
    quote. An odd one anywhere else leaves it closed, so a stray `15"` does no harm.
    """
    quotes = rare(array == QUOTE)
    firsts = run_starts(quotes - np.arange(len(quotes)))
    starts, lengths = quotes[firsts], np.diff(firsts, append=len(quotes))
    before = array[starts - 1]  # the last byte is a newline, so wrapping round is right
    at_start = (before == delimiter) | (before == NEWLINE)
    at_start |= (before == BLANK) & (array[starts - 2] == delimiter)
    odd = (lengths & 1).astype(bool)
    turns = (odd & at_start).cumsum()
    is_open = ((turns - np.maximum.accumulate(turns * (odd & ~at_start))) & 1).astype(bool)

    was_open = np.append(False, is_open[:-1])
    after = array[starts + lengths]
    closes = (was_open | at_start) & ~is_open
    early = closes & (after != delimiter) & (after != NEWLINE) & (after != RETURN)
    return starts, is_open, starts[early]


class Cells(Rows):
    """The whole rows at the start of `data`, which ends with a newline.

    data     a , " b ⏎ c " ⏎ d , e ⏎
    ends       1           7   9   11     the separator after each cell
    firsts   0               2       4    each row's first cell
    """

    def __init__(self, data: bytes, delimiter: str, quoted: bool = True) -> None:
        array = np.frombuffer(data, np.uint8)
        self.delimiter, self.quoted = delimiter, quoted and QUOTE in data
        self.newlines = rare(separates := array == NEWLINE)
        separates |= array == ord(delimiter)
        early = self.newlines[:0]
        if self.quoted:
            runs, is_open, early = _quoting(array, ord(delimiter))
            between = np.diff(runs, prepend=0, append=len(array))
            separates &= np.append(True, ~is_open).repeat(between)
        ends = rare(separates)
        self.firsts = np.append(0, (array.take(ends) == NEWLINE).nonzero()[0] + 1)
        self.ends = ends[: self.firsts[-1]]
        self.starts = np.append(0, self.ends + 1)
        self.size = int(self.starts[-1])
        self.data, self.widths = data[: self.size], np.diff(self.firsts)
        self.malformed = np.zeros(len(self.ends), bool)  # cells that are taken as they stand
        self.malformed[self.ends.searchsorted(early[early < self.size])] = True

    def __len__(self) -> int:
        return len(self.widths)

    @property
    def array(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    def line_of(self, position: int) -> int:
        """How many lines lie before this byte."""
        return int(self.newlines.searchsorted(position))

    def spans(self, cells: Ints) -> tuple[Ints, Ints, Bools]:
        """Where these cells' contents start and end, and which were in quotes."""
        array, starts, ends = self.array, self.starts[cells], self.ends[cells]
        ends -= (array[ends] == NEWLINE) & (array[ends - 1] == RETURN) & (ends > starts)
        wrapped = np.zeros(len(cells), bool)
        if self.quoted:
            opening = starts + ((array[starts] == BLANK) & (array[starts - 1] != NEWLINE))
            wrapped = (array[opening] == QUOTE) & (ends > opening + 1) & ~self.malformed[cells]
            starts, ends = np.where(wrapped, opening + 1, starts), ends - wrapped
        return starts, ends, wrapped

    def _texts(self, starts: Ints, ends: Ints, wrapped: Bools) -> Texts:
        texts = Texts.of_spans(self.array, starts, ends)
        if not (self.quoted and QUOTE in texts.data):
            return texts
        quotes = rare(texts.array == QUOTE)
        return texts.without(quotes[wrapped[texts.offsets.searchsorted(quotes, "right") - 1]][::2])

    def column(self, index: int) -> Texts:
        """A row that is too short has an empty cell."""
        starts, ends, wrapped = self.spans(self.firsts[:-1] + np.minimum(index, self.widths - 1))
        return self._texts(np.where(index < self.widths, starts, ends), ends, wrapped)

    def row(self, number: int) -> list[str]:
        return self._texts(*self.spans(np.arange(*self.firsts[number : number + 2]))).strings()

    def swallower(self) -> int | None:
        """Where a badly closed quote runs over a line's end, and so has eaten other rows."""
        starts, ends = self.starts[:-1][self.malformed], self.ends[self.malformed]
        spread = self.newlines.searchsorted(starts) != self.newlines.searchsorted(ends)
        return int(starts[spread][0]) if spread.any() else None

    def overflow(self, width: int) -> int | None:
        """The first row with something in a cell beyond this width."""
        if self.widths.max(initial=0) <= width:
            return None
        rows = np.arange(len(self)).repeat(self.widths)
        extra = (np.arange(len(rows)) - self.firsts[rows] >= width).nonzero()[0]
        filled = extra[~self._texts(*self.spans(extra)).blank()]
        return int(rows[filled[0]]) if len(filled) else None

    def is_standard(self, delimiter: str, width: int) -> bool:
        """Whether any CSV reader would find these same cells in the bytes as they are."""
        if delimiter != self.delimiter or self.malformed.any() or (self.widths != width).any():
            return False
        wrapped = self.spans(np.arange(len(self.ends)))[2]
        opens = self.array[self.starts[:-1]] == QUOTE
        returns = rare(self.array == RETURN) if RETURN in self.data else self.ends[:0]
        lone = returns[self.array[returns + 1] != NEWLINE]
        return bool((opens == wrapped).all() and wrapped[self.ends.searchsorted(lone)].all())
