"""Texts, the form in which a batch of reviews travels."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, batches, offsets_of, runs, sparse_nonzero
from revsent.errors import RevsentError
from revsent.options import BATCH_BYTES, MAX_REVIEW_BYTES

NEWLINE = 10


class Texts:
    """Many strings in one UTF-8 buffer, each followed by a newline.

        data     G o o d ⏎ ⏎ B a d ⏎
        offsets  0         5 6       10

    The offsets say where texts end, so a text may hold newlines of its own.
    """

    def __init__(self, data: bytes, offsets: Ints) -> None:
        self.data = data
        self.offsets = offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> Texts:
        return cls.of_bytes([string.encode("utf-8", "replace") for string in strings])

    @classmethod
    def of_bytes(cls, pieces: Sequence[bytes]) -> Texts:
        data = b"\n".join([*pieces, b""])
        if len(pieces) == 1:
            return cls(data, np.array([0, len(data)]))
        return cls(data, offsets_of(np.fromiter(map(len, pieces), np.intp, len(pieces)) + 1))

    @classmethod
    def of_lines(cls, data: bytes) -> Texts:
        """One text for each line of data that ends in a newline."""
        ends = sparse_nonzero(np.frombuffer(data, np.uint8) == NEWLINE)
        return cls(data, np.concatenate([[0], ends + 1]))

    @classmethod
    def concatenate(cls, parts: Iterable[Texts]) -> Texts:
        """A part that is not kept elsewhere is let go as soon as it is copied."""
        data, sizes = io.BytesIO(), [np.empty(0, np.intp)]
        for part in parts:
            data.write(part.data)
            sizes.append(np.diff(part.offsets))
        return cls(data.getvalue(), offsets_of(np.concatenate(sizes)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.data[self.offsets[row] : self.offsets[row + 1] - 1].decode()

    @property
    def array(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    @property
    def lengths(self) -> Ints:
        """The size of each text in bytes."""
        return np.diff(self.offsets) - 1

    def pieces(self) -> list[bytes]:
        return [self.data[start : end - 1] for start, end in pairwise(self.offsets.tolist())]

    def strings(self) -> list[str]:
        lines = self.data.decode().split("\n")[:-1]
        return lines if len(lines) == len(self) else [piece.decode() for piece in self.pieces()]

    def blank(self) -> Bools:
        """Which texts are empty or all white space."""
        blank: Bools = self.array[self.offsets[:-1]] <= ord(" ")
        unsure = blank & (self.lengths > 0)
        blank[unsure] = [not self[row].strip() for row in unsure.nonzero()[0].tolist()]
        return blank

    def within_limit(self, source: str, first_row: int) -> Texts:
        if len(self.data) > MAX_REVIEW_BYTES and self.lengths.max() > MAX_REVIEW_BYTES:
            raise RevsentError(
                f"{source}, row {first_row + self.lengths.argmax()}: the review is over the limit "
                f"of {MAX_REVIEW_BYTES >> 20} MB. Split it or leave it out."
            )
        return self

    def select(self, wanted: Bools) -> Texts:
        if wanted.all():
            return self
        edges = self.offsets[np.diff(wanted, prepend=False, append=False)]  # of runs of rows
        picked = runs(self.array, edges[::2], edges[1::2])
        return Texts(picked.tobytes(), offsets_of(np.diff(self.offsets)[wanted]))

    def heads(self, size: int, rows: Bools | slice = slice(None)) -> Texts:
        """The first `size` bytes of these texts, or as near as whole characters allow."""
        starts = self.offsets[:-1][rows]
        ends = np.minimum(self.offsets[1:][rows] - 1, starts + size)
        for _ in range(3):
            ends -= self.array.take(ends) & 0xC0 == 0x80
        picked, offsets = runs(self.array, starts, ends + 1), offsets_of(ends + 1 - starts)
        picked[offsets[1:] - 1] = NEWLINE
        return Texts(picked.tobytes(), offsets)

    def batches(self, size: int = BATCH_BYTES) -> Iterable[Texts]:
        """The same texts in groups small enough to be worked on in the processor's cache."""
        if len(self.data) <= size:
            return [self]
        groups = (self.offsets[r.start : r.stop + 1] for r in batches(self.offsets, size))
        return (Texts(self.data[edges[0] : edges[-1]], edges - edges[0]) for edges in groups)


def as_string(value: Any) -> str:
    """A cell as text. None, NaN and the missing values of pandas and Arrow are empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    return str(value)


def as_strings(values: str | Iterable[Any], what: str) -> list[str]:
    """A list, iterator, array or data frame column as strings. A lone string is one of them."""
    if isinstance(values, (str, bytes)):
        return [as_string(values)]
    is_flat = len(getattr(values, "shape", (0,))) == 1 and not isinstance(values, dict)
    if not (is_flat and isinstance(values, Iterable)):
        raise RevsentError(f"{what} must be one column, not this {type(values).__name__}.")
    for method in ("to_pylist", "to_list", "tolist"):  # far quicker than iterating
        if hasattr(values, method):
            values = getattr(values, method)()
            break
    return [value if type(value) is str else as_string(value) for value in values]


def as_texts(texts: str | Iterable[Any] | Texts) -> Texts:
    if isinstance(texts, Texts):
        return texts
    return Texts.of(as_strings(texts, "texts")).within_limit("texts", 1)


_PLAIN = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def tidy(cell: str) -> str:
    """In lower case, with single spaces, and with ASCII for its wide forms and the minus sign."""
    plain = cell if cell.isascii() else unicodedata.normalize("NFC", cell).translate(_PLAIN)
    return " ".join(plain.casefold().split())
