"""Choosing the text and label columns, by name and then by content."""

from collections.abc import Sequence
from itertools import combinations

from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.labels import rating_of
from revsent.io.read.names import (
    LabelRank,
    TextRank,
    are_two_sides,
    is_label_name,
    is_text_name,
    is_title_name,
    label_rank,
    marks_text,
    text_rank,
)
from revsent.io.read.samples import Column, columns_of
from revsent.io.read.table import Table
from revsent.texts import tidy


class NoLabels(RevsentError):
    """The table has nothing that could be a label."""


def _refuse_namesakes(table: Table, index: int, flag: str) -> int:
    header = [tidy(name) for name in table.header or ()]
    numbers = [str(n) for n, name in enumerate(header, 1) if name and name == header[index]]
    if len(numbers) > 1:
        raise RevsentError(
            f"{table.name}: columns {' and '.join(numbers)} have one name, "
            f"{quoted(header[index])}. Give {flag} the number of the right one."
        )
    return index


def find_column(table: Table, wanted: str, flag: str) -> int:
    """A column by its name, in any case, or by its number from 1. `flag` is for the message."""
    names = table.names
    if wanted in names and [name.strip() for name in table.header or ()].count(wanted) < 2:
        return names.index(wanted)
    tidied = list(map(tidy, names))
    if tidy(wanted) in tidied:
        return _refuse_namesakes(table, tidied.index(tidy(wanted)), flag)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise RevsentError(
        f"{table.name}: there is no column {quoted(wanted)}. Give {flag} one of "
        f"{listed(names, 30)}, or its number."
    )


def _only(table: Table, columns: Sequence[Column], what: str) -> int:
    flag = option(f"{what}_column")
    if not columns:
        raise (NoLabels if what == "label" else RevsentError)(
            f"{table.name}: found no {what} column among {listed(table.names, 30)}. "
            f"Name it with {flag}."
        )
    _refuse_namesakes(table, columns[0].index, flag)
    if len(columns) > 1:
        joining = ", which can be repeated to join them" if what == "text" else ""
        raise RevsentError(
            f"{table.name}: the {what} could be any of {listed(c.name for c in columns)}. "
            f"Choose with {flag}{joining}."
        )
    return columns[0].index


def _named_text(columns: list[Column]) -> list[Column]:
    """The one column named as the review, unless it holds ratings. If it holds a few stock phrases
    and the title holds prose, the names may be the other way round."""
    named = [column for column in columns if is_text_name(column.name)]
    if len(named) != 1 or (named[0].values and named[0].words < 0.5):
        return []
    if not named[0].is_stock:
        return named
    return named + [each for each in columns if is_title_name(each.name) and each.is_prose]


def _likely_text(columns: list[Column]) -> list[Column]:
    """Those of the best names that hold words, or failing that whatever could be text."""
    for rank in TextRank:
        alike = [column for column in columns if text_rank(column.name) == rank]
        best = [
            each for each in alike if each.is_prose or (each.words >= 1 and marks_text(each.name))
        ]
        if best:
            # A column with a third of the words of another is a title or a name.
            most = max(column.bulk for column in best)
            return [column for column in best if 3 * column.bulk > most]
    worded = [each for each in columns if each.words >= 1 and text_rank(each.name) is not None]
    varied = [column for column in worded if not column.is_categories]
    named = [column for column in columns if is_text_name(column.name)]
    unseen = [each for each in columns if not each.values and text_rank(each.name) is not None]
    return varied or named or (worded and worded + unseen)


def _two_sides(columns: list[Column]) -> list[int]:
    """Pros and cons are one review, unless a column is named as the whole of it."""
    if any(is_text_name(column.name) and column.words >= 1 for column in columns):
        return []
    worded = [column for column in columns if column.words >= 1 or not column.values]
    for first, second in combinations(worded[:100], 2):
        if (first.is_prose or second.is_prose) and are_two_sides(first.name, second.name):
            return [first.index, second.index]
    return []


def text_columns(table: Table, wanted: Sequence[str]) -> list[int]:
    columns = columns_of(table)
    if wanted:
        return [find_column(table, name, option("text_column")) for name in wanted]
    if table.width == 1:
        return [0]
    return _two_sides(columns) or [
        _only(table, _named_text(columns) or _likely_text(columns), "text")
    ]


def could_hold_reviews(table: Table, wanted: Sequence[str], by_name_only: bool) -> bool:
    """Whether it has rows, and the columns that are asked for or else one of text."""
    if not table.sample:
        return False
    asked = {tidy(name) for name in wanted if not name.isdecimal()}
    if asked:
        return asked <= set(map(tidy, table.names))
    has_prose = any(column.is_prose for column in columns_of(table))
    return any(map(is_text_name, table.names)) or (has_prose and not by_name_only)


def _label_rank(column: Column) -> tuple[bool, int, int] | None:
    """Lower is better. The content must bear the name out, and a mostly empty column loses."""
    named = label_rank(column.wording)
    if not named or not column.values:
        return None
    rank, qualified = named
    is_about_else = column.is_answers or not column.is_rated  # as `Travel class` is
    if rank == LabelRank.LABEL and is_about_else and not is_label_name(column.wording):
        rank = LabelRank.VAGUE
    numbers = column.numbers
    is_measured = any(number * 2 % 1 for number in numbers)
    top = sorted(numbers)[-2] if len(numbers) > 3 else max(numbers, default=0)  # not a total
    is_few = column.is_rated or column.is_categories
    fits = {
        LabelRank.LABEL: is_few and not is_measured and top <= 100,
        LabelRank.RATING: column.is_rated and top <= 100,
        LabelRank.RECOMMENDS: column.is_rated and top <= 10,
        LabelRank.VAGUE: column.is_categories,
    }
    speaks_for_itself = column.is_polarity and not column.is_answers
    if not (fits.get(rank) or speaks_for_itself):
        return None
    is_sparse = len(column.values) < len(column.cells) / 2
    return is_sparse, rank, qualified + 2 * is_measured


def _are_twins(numbers: Column, words: Column) -> bool:
    """Whether one column is another's labels spelled out."""
    pairs = set(zip(numbers.cells, words.cells, strict=True))
    same = len(pairs) == len(set(numbers.cells)) == len(set(words.cells))
    return same and all(map(rating_of, numbers.values)) and not any(map(rating_of, words.values))


def _named_labels(columns: list[Column]) -> list[Column]:
    """Those with the best names. Words are clearer than the numbers that stand for them."""
    ranks = {column: _label_rank(column) for column in columns}
    least = min(filter(None, ranks.values()), default=None)
    if least is None:
        return []
    best = [column for column, rank in ranks.items() if rank == least]
    for column, rank in ranks.items():
        is_peer = rank is not None and rank[:2] == least[:2] and not column.numbers
        if is_peer and all(each is column or _are_twins(each, column) for each in best):
            return [column]
    return best


def _unnamed_labels(table: Table, columns: list[Column]) -> list[Column]:
    """Where no name helps. Among other named columns, a number could be anything."""
    plausible = [
        c for c in columns if label_rank(c.wording) == (LabelRank.UNKNOWN, 0) and c.is_categories
    ]
    rated = [column for column in plausible if column.is_rated]
    if table.header and len(columns) > 2:
        return [column for column in rated if table.questions and not column.is_polarity]
    if rated or len(columns) == 1:
        return rated or columns
    return [] if table.header else plausible


def label_column(table: Table, wanted: str | None, texts: Sequence[int]) -> int:
    if wanted:
        return find_column(table, wanted, option("label_column"))
    others = [column for column in columns_of(table) if column.index not in texts]
    if not others:
        raise NoLabels(
            f"{table.name}: it has text and no labels. Add a label column, or score it with "
            f"revsent predict. If it has more columns, pass {option('delimiter')}."
        )
    return _only(table, _named_labels(others) or _unnamed_labels(table, others), "label")


def rating_column(table: Table, wanted: str | None, texts: Sequence[int]) -> int | None:
    """For a command that can do without labels: the one column of ratings or polarity, if any."""
    if wanted:
        return find_column(table, wanted, option("label_column"))
    others = [column for column in columns_of(table) if column.index not in texts]
    best = _named_labels([column for column in others if column.is_rated])
    return best[0].index if len(best) == 1 else None
