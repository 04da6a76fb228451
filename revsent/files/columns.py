"""Choosing the text and label columns, by name and then by content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from revsent.errors import RevsentError, listed, quoted
from revsent.files.names import label_rank, text_rank
from revsent.files.table import Rows, Table
from revsent.labels import POLARITY_WORDS, is_label_value, is_missing, rating_of, tidy
from revsent.options import MAX_CLASSES
from revsent.text.unicode import UNSPACED

SAMPLED_ROWS = 200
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


def text_columns(table: Table, wanted: Sequence[str]) -> list[int]:
    if wanted:
        return [find_column(table, name, "--text-column") for name in wanted]
    if table.width == 1:
        return [0]
    columns = _columns(table)
    ranks = {column.index: text_rank(column.name) for column in columns}
    for rank in (0, 1, 2, 3, None):
        best = [column for column in columns if ranks[column.index] == rank]
        if rank == 0 and len(best) == 1 and not (best[0].values and best[0].words < 0.5):
            return [best[0].index]
        best = [each for each in best if (each.words >= 1 if rank in (0, 1) else each.is_prose)]
        if best:  # a column with a third of the words of another is a title or a name
            bulk = [column.words * len(column.values) ** 0.5 for column in best]
            long = [column for column, n in zip(best, bulk, strict=True) if 3 * n > max(bulk)]
            return [_only(table, long, "text")]
    worded = [column for column in columns if column.words >= 1 and ranks[column.index] is not None]
    named = [column for column in columns if ranks[column.index] == 0]  # as when all say "good"
    return [_only(table, [c for c in worded if not c.is_categories] or named or worded, "text")]


def _label_rank(column: Column) -> tuple[bool, int, int] | None:
    """Lower is better. The content must bear the name out, and a mostly empty column loses."""
    if not (named := label_rank(column.wording)) or not column.values:
        return None
    rank, qualified = named
    numbers = [rating[0] for value in column.values if (rating := rating_of(value))]
    measured = any(number * 2 % 1 for number in numbers)
    fits = [
        (column.is_rated and not measured) or column.is_categories,
        column.is_rated and max(numbers, default=0) <= 100,
        column.is_rated and max(numbers, default=0) <= 10,
        column.is_categories,
        column.is_polarity and bool({"positive", "negative", "pos", "neg"} & set(column.values)),
    ]
    if not fits[rank] and not fits[-1]:
        return None
    return len(column.values) < len(column.cells) / 2, rank, qualified + 2 * measured


def _without_twins(columns: list[Column]) -> list[Column]:
    """Where one column is another's labels spelled out, the words are clearer."""
    worded = [column for column in columns if not any(map(rating_of, column.values))]
    pairs = set(zip(*(column.cells for column in columns), strict=True))
    same = all(len(set(column.cells)) == len(pairs) for column in columns)
    return worded if same and len(worded) == 1 else columns


def label_column(table: Table, wanted: str | None, texts: Sequence[int]) -> int:
    if wanted:
        return find_column(table, wanted, "--label-column")
    others = [column for column in _columns(table) if column.index not in texts]
    if not others:
        raise NoLabels(
            f"{table.name}: it has text and no labels. Add a label column, or score it with "
            "revsent predict -i. If it has more columns, pass --delimiter."
        )
    ranks = {column.index: rank for column in others if (rank := _label_rank(column))}
    best = [column for column in others if ranks and ranks.get(column.index) == min(ranks.values())]
    if not best:  # no name helps, so there must be just one column that could be it
        plausible = [
            column
            for column in others
            if label_rank(column.wording) == (4, 0) and column.is_categories
        ]
        best = [column for column in plausible if column.is_rated]
        if table.header and len(others) > 2:
            best = [column for column in best if not column.is_polarity] if table.questions else []
        best = best or (others if len(others) == 1 else plausible if not table.header else [])
    return _only(table, _without_twins(best) if len(best) > 1 else best, "label")
