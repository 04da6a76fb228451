"""What every reader gives: a Table, which is a stream of batches of Rows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

from revsent.arrays import Bools
from revsent.errors import RevsentError, option, quoted
from revsent.io.labels import is_missing
from revsent.texts import Texts, as_string, tidy

BATCH_ROWS = 2000  # for readers that meet their rows one at a time
MOST_ROWS = 20_000  # in any batch, since each row has a cost in memory however short it is
_EMPTY_SIDES = ("no negative", "no positive")  # what a form with two boxes puts in an unused one
_LONGEST_PLACEHOLDER = 13  # characters, with a space on each side


class Rows(ABC):
    """A batch. Columns are taken out only when asked for."""

    first = 1  # the number of its first row in the source
    written: Sequence[str] = ()  # each row as its source has it, or "" if that is not standard

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def values(self, index: int) -> list[Any]:
        """A column, with the types that the source gave it."""

    def column(self, index: int) -> Texts:
        return Texts.of([v if type(v) is str else _as_text(v) for v in self.values(index)])

    def late_field(self) -> str | None:
        """A field with a value that none of the table's columns holds. Only JSON can have one."""
        return None

    def filled(self, reviews: Texts, width: int) -> Bools:
        """Which rows have anything in them. Only those with no review need a look."""
        empty = reviews.blank()
        for index in range(width):
            if empty.any():
                empty &= self.column(index).blank()
        return ~empty


def _as_text(value: Any) -> str:
    """Labelling tools write a row's one label as a list."""
    is_single = type(value) is list and len(value) < 2
    return as_string(next(iter(value), None) if is_single else value)


class Lines(Rows):
    """One column of text, which need never become Python strings."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def values(self, index: int) -> list[str]:
        return self._texts.strings()

    def column(self, index: int) -> Texts:
        return self._texts


class Cells(Rows):
    """Rows of Python values, all of one width."""

    def __init__(self, rows: Sequence[Sequence[Any]], written: Sequence[str] = ()) -> None:
        self._rows = rows
        self.written = written

    def __len__(self) -> int:
        return len(self._rows)

    def values(self, index: int) -> list[Any]:
        return [row[index] for row in self._rows]


def batched(rows: Iterable[Any]) -> Iterator[list[Any]]:
    source = iter(rows)
    while batch := list(islice(source, BATCH_ROWS)):
        yield batch


def in_batches(rows: Iterable[Sequence[Any]]) -> Iterator[Rows]:
    return map(Cells, batched(rows))


def parts_of(count: int) -> list[slice]:
    """A block's rows, in batches."""
    return [slice(start, start + MOST_ROWS) for start in range(0, count, MOST_ROWS)]


class Kind(Enum):
    LINES = auto()  # plain lines or arguments, and not a table at all
    DELIMITED = auto()
    JSON = auto()
    TEXT = auto()  # fastText's lines, or a folder of files
    WORKBOOK = auto()
    PARQUET = auto()


@dataclass
class Table:
    name: str
    kind: Kind
    header: list[str] | None  # None where the columns have no names
    width: int
    batches: Iterator[Rows]
    notes: list[str] = field(default_factory=list)  # how it was read, for the user
    questions: list[str] = field(default_factory=list)  # a survey's second header row
    delimiter: str = ","  # its own, if it has one
    has_byte_order_mark: bool = False

    def __post_init__(self) -> None:
        batches = _numbered(filter(len, self.batches))
        self.sample = next(batches, None)
        self.batches = chain([self.sample], batches) if self.sample else batches

    @property
    def is_lines(self) -> bool:
        return self.kind == Kind.LINES

    @property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        header = self.header or [""] * self.width
        if self.kind != Kind.JSON:
            header = [name.strip() or f"column_{n}" for n, name in enumerate(header, 1)]
        return distinct(header)

    @property
    def wordings(self) -> list[str]:
        """Each column's name, or its question in a survey."""
        questions = chain(self.questions, [""] * self.width)
        pairs = zip(self.names, questions, strict=False)
        return [question if len(question.split()) > 2 else name for name, question in pairs]

    def texts(self, columns: Sequence[int]) -> Iterator[Texts]:
        return (self.reviews(rows, columns) for rows in self.batches)

    def reviews(self, rows: Rows, columns: Sequence[int]) -> Texts:
        """These columns, with a space between them. `NA` and the like are text only on a line."""
        if self.is_lines:
            return rows.column(0).within_limit(self.name, rows.first)
        parts = [_without_placeholders(self._strings(rows, index)) for index in columns]
        if len(parts) > 1:
            parts = [[" ".join(filter(None, row)) for row in zip(*parts, strict=True)]]
        return Texts.of(parts[0]).within_limit(self.name, rows.first)

    def _strings(self, rows: Rows, index: int) -> list[str]:
        """A list is one review's sentences. An object is no review, and may hold the label."""

        def as_review(value: Any) -> str:
            pieces = value if type(value) is list else [value]
            if any(isinstance(piece, dict | list | tuple) and piece for piece in pieces):
                raise RevsentError(
                    f"{self.name}: {quoted(self.names[index])} holds objects, not text. Export a "
                    f"row for each review, or choose another {option('text_column')}."
                )
            return " ".join(as_string(piece) for piece in pieces if piece != {})

        return [value if type(value) is str else as_review(value) for value in rows.values(index)]

    def require_rows(self) -> Rows:
        if not self.sample:
            headed = self.header and not self.is_lines
            problem = "has a header and no rows" if headed else "is empty"
            raise RevsentError(f"{self.name}: it {problem}. Check the export.")
        return self.sample


def _numbered(batches: Iterable[Rows]) -> Iterator[Rows]:
    first = 1
    for rows in batches:
        rows.first = first
        first += len(rows)
        yield rows


def distinct(names: Iterable[str], taken: Container[str] = ()) -> list[str]:
    """The names, where one that is taken becomes the first free one of name_2, name_3 and so on."""
    uses: dict[str, int] = {}
    for name in names:
        candidate = name
        number = uses.get(name, 1)
        while candidate in uses or candidate in taken:
            number += 1
            candidate = f"{name}_{number}"
        uses[candidate] = 1
        if name in uses:
            uses[name] = number
    return list(uses)


def lines_table(name: str, batches: Iterable[Texts]) -> Table:
    return Table(name, Kind.LINES, ["text"], 1, map(Lines, batches))


def _is_placeholder(cell: str) -> bool:
    return bool(cell) and (is_missing(tidy(cell)) or tidy(cell) in _EMPTY_SIDES)


def _without_placeholders(texts: list[str]) -> list[str]:
    short = {text for text in texts if len(text) <= _LONGEST_PLACEHOLDER}
    placeholders = set(filter(_is_placeholder, short))
    return ["" if text in placeholders else text for text in texts] if placeholders else texts
