"""Choosing the text and label columns, by name and then by content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from revsent.errors import RevsentError, listed, quoted
from revsent.io.labels import POLARITY_WORDS, is_label_value, is_missing, rating_of
from revsent.io.read.names import is_label_name, is_title_name, label_rank, text_rank
from revsent.io.read.table import Rows, Table
from revsent.options import MAX_CLASSES
from revsent.text.unicode import UNSPACED
from revsent.texts import tidy

SAMPLED_ROWS = 200
_ANSWERS = {"yes", "no", "y", "n", "true", "false"}  # which could be to any question
_STRUCTURE = re.compile(r"""[\[{] ?[\[{"']""")  # a list or an object, written in a cell


class NoLabels(RevsentError):
    """The table has nothing that could be a label."""


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    wording: str  # the name, or a survey's question
    rows: Rows

    @cached_property
    def cells(self) -> list[str]:
        """A sample, tidied, with missing values empty."""
        texts = self.rows.column(self.index)
        rows = range(0, len(texts), -(-len(texts) // SAMPLED_ROWS))
        return ["" if is_missing(cell := tidy(texts[row][:120])) else cell for row in rows]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def words(self) -> float:
        """Mean words a value, where a character of a script without spaces is half a word."""
        worded = [
            value for value in self.values if not is_label_value(value) and "://" not in value[:8]
        ]
        total = sum(
            sum(not word[0].isdigit() for word in value.split())
            + len(re.findall(UNSPACED, value)) / 2
            for value in worded
            if not _STRUCTURE.match(value)
        )
        return total / max(len(self.values), 1)

    @property
    def is_prose(self) -> bool:
        return self.words >= 2.5 and len(set(self.values)) > min(len(self.values) / 3, 8)

    @property
    def is_rated(self) -> bool:
        """Whether it holds polarity words or ratings, allowing for a slip or two."""
        return sum(map(is_label_value, self.values)) > 0.7 * len(self.values)

    @property
    def is_polarity(self) -> bool:
        return sum(value in POLARITY_WORDS for value in self.values) > 0.7 * len(self.values)

    @property
    def is_categories(self) -> bool:
        distinct = len(set(self.values))
        return 0 < distinct <= min(MAX_CLASSES, max(len(self.values) / 2, 5)) and not self.is_prose


def _columns(table: Table) -> list[Column]:
    questions, rows = [*table.questions, *[""] * table.width], table.require_rows()
    return [
        Column(index, name, name if len(questions[index].split()) < 3 else questions[index], rows)
        for index, name in enumerate(table.names)
    ]


def find_column(table: Table, wanted: str, flag: str) -> int:
    """A column by its name, in any case, or by its number from 1."""
    names = table.names
    for spellings, key in ((names, wanted), (list(map(tidy, names)), tidy(wanted))):
        if key in spellings:
            return spellings.index(key)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise RevsentError(
        f"{table.name}: there is no column {quoted(wanted)}. Give {flag} one of "
        f"{listed(names, 30)}, or its number."
    )


def _only(table: Table, columns: Sequence[Column], what: str) -> int:
    if len(columns) == 1:
        return columns[0].index
    if columns:
        raise RevsentError(
            f"{table.name}: the {what} could be any of {listed(c.name for c in columns)}. Choose "
            f"with --{what}-column"
            + (", which can be repeated to join them." if what == "text" else ".")
        )
    raise (NoLabels if what == "label" else RevsentError)(
        f"{table.name}: found no {what} column among {listed(table.names, 30)}. "
        f"Name it with --{what}-column."
    )


def _named_text(columns: list[Column]) -> list[Column]:
    """The one column named as the review, unless it holds ratings. If it holds a few stock phrases
    and the title holds prose, the names may be the other way round."""
    named = [column for column in columns if text_rank(column.name) == 0]
    if len(named) != 1 or (named[0].values and named[0].words < 0.5):
        return []
    is_stock = named[0].words < 2.5 and len(set(named[0].values)) < len(named[0].values) / 4
    return named + [
        each for each in columns if is_stock and is_title_name(each.name) and each.is_prose
    ]


def _likely_text(columns: list[Column]) -> list[Column]:
    """Those of the best names that hold words, or failing that whatever could be text."""
    ranked: dict[int | None, list[Column]] = {rank: [] for rank in (0, 1, 2, 3, None)}
    for column in columns:
        ranked[text_rank(column.name)].append(column)
    for rank, alike in ranked.items():
        if best := [
            each for each in alike if (each.words >= 1 if rank in (0, 1) else each.is_prose)
        ]:
            # A column with a third of the words of another is a title or a name.
            bulk = [column.words * len(column.values) ** 0.5 for column in best]
            return [column for column, n in zip(best, bulk, strict=True) if 3 * n > max(bulk)]
    worded = [column for column in columns if column.words >= 1 and column not in ranked[None]]
    return [column for column in worded if not column.is_categories] or ranked[0] or worded


def text_columns(table: Table, wanted: Sequence[str]) -> list[int]:
    if wanted:
        return [find_column(table, name, "--text-column") for name in wanted]
    if table.width == 1:
        return [0]
    columns = _columns(table)
    return [_only(table, _named_text(columns) or _likely_text(columns), "text")]


def _label_rank(column: Column) -> tuple[bool, int, int] | None:
    """Lower is better. The content must bear the name out, and a mostly empty column loses."""
    if not (named := label_rank(column.wording)) or not column.values:
        return None
    rank, qualified = named
    if rank == 0 and not column.is_rated and not is_label_name(column.wording):
        rank = 3
    numbers = [rating[0] for value in column.values if (rating := rating_of(value))]
    measured, top = any(number * 2 % 1 for number in numbers), max(numbers, default=0)
    fits = [
        (column.is_rated or column.is_categories) and not measured and top <= 100,
        column.is_rated and top <= 100,
        column.is_rated and top <= 10,
        column.is_categories,
        column.is_polarity and not _ANSWERS.intersection(column.values),
    ]
    if not fits[rank] and not fits[-1]:
        return None
    return len(column.values) < len(column.cells) / 2, rank, qualified + 2 * measured


def _are_twins(numbers: Column, words: Column) -> bool:
    """Whether one column is another's labels spelled out."""
    pairs = set(zip(numbers.cells, words.cells, strict=True))
    same = len(pairs) == len(set(numbers.cells)) == len(set(words.cells))
    return same and all(map(rating_of, numbers.values)) and not any(map(rating_of, words.values))


def _named_labels(columns: list[Column]) -> list[Column]:
    """Those with the best names. Words are clearer than the numbers that stand for them."""
    ranked = [(rank, column) for column in columns if (rank := _label_rank(column))]
    least = min((rank for rank, _ in ranked), default=(False, 0, 0))
    best = [column for rank, column in ranked if rank == least]
    twins = [
        column
        for rank, column in ranked
        if rank[:2] == least[:2]
        and all(each is column or _are_twins(each, column) for each in best)
    ]
    return [twin for twin in twins if not any(map(rating_of, twin.values))][:1] or best


def _unnamed_labels(table: Table, columns: list[Column]) -> list[Column]:
    """Where no name helps. Among other named columns, a number could be anything."""
    plausible = [c for c in columns if label_rank(c.wording) == (4, 0) and c.is_categories]
    rated = [column for column in plausible if column.is_rated]
    if table.header and len(columns) > 2:
        return [column for column in rated if table.questions and not column.is_polarity]
    return rated or (columns if len(columns) == 1 else [] if table.header else plausible)


def label_column(table: Table, wanted: str | None, texts: Sequence[int]) -> int:
    if wanted:
        return find_column(table, wanted, "--label-column")
    others = [column for column in _columns(table) if column.index not in texts]
    if not others:
        raise NoLabels(
            f"{table.name}: it has text and no labels. Add a label column, or score it with "
            "revsent predict -i. If it has more columns, pass --delimiter."
        )
    return _only(table, _named_labels(others) or _unnamed_labels(table, others), "label")
