"""What every reader gives: a Table, which is a stream of batches of Rows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from revsent.arrays import Bools
from revsent.errors import RevsentError
from revsent.texts import Texts, as_string

BATCH_ROWS = 2000  # for readers that meet their rows one at a time


class Rows(ABC):
    """A batch. Columns are decoded only when asked for."""

    first = 1  # the number of its first row in the source

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def column(self, index: int) -> Texts: ...

    def values(self, index: int) -> Sequence[Any]:
        """The column with the types that the source gave it."""
        return self.column(index).strings()

    def filled(self, reviews: Texts, width: int) -> Bools:
        """Which rows have anything in them. Only those with no review need a look."""
        empty = reviews.blank()
        for index in range(width):
            if empty.any():
                empty &= self.column(index).blank()
        return ~empty


class Lines(Rows):
    """One column of text."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    def column(self, index: int) -> Texts:
        return self.texts


class Columns(Rows):
    """Columns of Python values."""

    def __init__(self, columns: Sequence[Sequence[Any]]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0])

    def values(self, index: int) -> Sequence[Any]:
        return self._columns[index]

    def column(self, index: int) -> Texts:
        return Texts.of([v if type(v) is str else _as_text(v) for v in self.values(index)])


def _as_text(value: Any) -> str:
    """Labelling tools write a row's one label as a list."""
    return as_string(next(iter(value), None) if type(value) is list and len(value) < 2 else value)


def in_batches(rows: Iterable[Sequence[Any]]) -> Iterator[Rows]:
    source = iter(rows)
    while batch := list(islice(source, BATCH_ROWS)):
        yield Columns(list(zip(*batch, strict=True)))


@dataclass
class Table:
    name: str
    header: list[str] | None  # None where the columns have no names
    width: int
    batches: Iterator[Rows]
    delimiter: str = ","  # its own, if it has one
    is_lines: bool = False  # plain lines or arguments, and not a table at all
    is_json: bool = False
    notes: list[str] = field(default_factory=list)  # what was passed over, for the user
    questions: list[str] = field(default_factory=list)  # a survey's second header row

    def __post_init__(self) -> None:
        batches = filter(len, self.batches)
        self.sample = next(batches, None)
        self.batches = self._numbered(chain([self.sample], batches) if self.sample else ())

    def _numbered(self, batches: Iterable[Rows]) -> Iterator[Rows]:
        row = 1
        for rows in batches:
            rows.first, row = row, row + len(rows)
            yield rows

    @property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        names: dict[str, None] = {}
        for number, name in enumerate(self.header or [""] * self.width, 1):
            wanted = name if self.is_json else name.strip() or f"column_{number}"
            names[unused(wanted, names)] = None
        return list(names)

    def texts(self, columns: Sequence[int]) -> Iterator[Texts]:
        return (joined(rows, columns, self.name) for rows in self.batches)

    def require_rows(self) -> Rows:
        if not self.sample:
            headed = self.header and not self.is_lines
            problem = "has a header and no rows" if headed else "is empty"
            raise RevsentError(f"{self.name}: it {problem}. Check the export.")
        return self.sample


def unused(name: str, taken: Any) -> str:
    """The name, or if it is taken the first free one of name_2, name_3 and so on."""
    candidate, number = name, 1
    while candidate in taken:
        candidate = f"{name}_{(number := number + 1)}"
    return candidate


def empty_table(name: str) -> Table:
    return Table(name, None, 1, iter(()))


def lines_table(name: str, batches: Iterable[Texts]) -> Table:
    return Table(name, ["text"], 1, map(Lines, batches), is_lines=True)


def joined(rows: Rows, columns: Sequence[int], source: str) -> Texts:
    """The reviews: these columns, with a space between them."""
    texts = rows.column(columns[0])
    if len(columns) > 1:
        parts = zip(*(rows.column(index).pieces() for index in columns), strict=True)
        texts = Texts.of_bytes([b" ".join(filter(None, row)) for row in parts])
    return texts.within_limit(source, rows.first)
