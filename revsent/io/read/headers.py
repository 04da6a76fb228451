"""Finding a table's header among its first rows: under titles, above a survey's extra rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from revsent.errors import RevsentError, counted, listed, option
from revsent.io.labels import is_label_value, is_missing
from revsent.io.read.names import are_two_sides, is_column_name, is_text_name, words_of
from revsent.options import Header, Reading
from revsent.texts import tidy

SEARCHED_ROWS = 40
_NUMERIC = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")  # a number, a date or a time
_SURVEY_MARK = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')
_QUESTION_CODE = re.compile(r"(?i)(q|qid|v)\d[\w.#]*")
_IDENTIFIER = re.compile(r"[^\W\d]+(_[^\W\d]+)+|[a-z]+([A-Z][a-z]+)+")

Row = list[str]


@dataclass(frozen=True)
class HeaderRows:
    names: Row | None
    width: int
    rows_above_data: int
    notes: list[str] = field(default_factory=list)
    questions: Row = field(default_factory=list)


def names_text(row: Row) -> bool:
    """Whether a row is surely a header, and names a text column. "Great review, thanks" is not."""
    if not any(map(is_text_name, row)) or max(map(len, row)) > 200:
        return False
    is_sentence = any(cell.startswith(" ") for cell in row[1:])
    return not is_sentence or sum(map(is_column_name, row)) > 1


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def is_value(cell: str) -> bool:
    """Whether it is a number, a date or a label, and so neither a name nor prose."""
    return bool(_NUMERIC.fullmatch(cell.strip())) or is_label_value(tidy(cell))


def are_sentences(rows: list[Row]) -> bool:
    """Whether commas have only cut up prose: a space follows each, and there are no values."""
    is_spaced = all(cell.startswith(" ") for row in rows for cell in row[1:])
    if not is_spaced or any(map(is_column_name, rows[0])):
        return False
    return not any(2 * sum(is_value(row[end]) for row in rows) > len(rows) for end in (0, -1))


def column_values(rows: list[Row], index: int) -> Row:
    return [row[index] for row in rows if index < len(row) and not is_missing(tidy(row[index]))]


def _has_known_names(row: Row, asked: set[str]) -> bool:
    """A narrow row must have no values beside them, but `y` and `n` are names too."""
    if not any(is_column_name(cell) or is_text_name(cell) or tidy(cell) in asked for cell in row):
        return False
    return len(row) > 3 or not any(
        is_value(cell) and cell.strip() not in ("y", "n") for cell in row
    )


def _votes(row: Row, below: list[Row]) -> int:
    """Each column of numbers, dates or categories votes for a header if this row differs."""
    votes = 0
    for index, cell in enumerate(row):
        values = column_values(
            below[2:] if len(below) > 4 else below, index
        )  # past any extra headers
        is_typed = all(map(is_value, values)) or len(set(values)) <= len(values) / 3
        if values and is_typed and not is_missing(tidy(cell)):
            is_alike = (is_value(cell) and cell != "y") or cell in values
            votes += -1 if is_alike else 1
    return votes


def _is_header(row: Row, below: list[Row], asked: set[str]) -> bool | None:
    """A header has names where the rows below it have values. None if nothing tells."""
    if _has_known_names(row, asked):
        return True
    if len(row) == 1:
        return False
    votes = _votes(row, below)
    has_sentence = any(len(cell) >= 30 and not re.search("[?:]", cell) for cell in row)
    if votes == 1 and has_sentence:  # as a review with one odd cell would have
        return None
    if votes:
        return votes > 0
    if any(_QUESTION_CODE.fullmatch(cell.strip()) for cell in row):
        return True
    if any(are_two_sides(*pair) for pair in pairwise(row)):
        return True
    if any(len(cell) >= 30 or is_value(cell) for cell in row):
        return None if any(cell.endswith("?") for cell in row) else False
    return all(_IDENTIFIER.fullmatch(cell.strip()) for cell in row) or None


def _is_marked(row: Row) -> bool:
    return sum(bool(_SURVEY_MARK.fullmatch(cell)) for cell in row) > _filled(row) / 3


def _is_extra_header(names: Row, row: Row, below: list[Row]) -> bool:
    """Surveys put each question's wording, and more, in rows under the names.

    Words above a column of numbers may be a review's own, so they must read as a question, repeat
    the column's name, or explain a code such as Q1.
    """
    if any(map(_is_marked, [row, *below[:1]])):
        return True
    typed = []
    for index, (name, cell) in enumerate(zip(names, row, strict=False)):
        values = column_values(below[1:] or below, index)
        if values and all(map(is_value, values)) and not is_missing(tidy(cell)):
            typed.append((name, cell))
    return not any(is_value(cell) for _, cell in typed) and any(
        cell.rstrip().endswith("?")
        or words_of(cell) == words_of(name)
        or (_QUESTION_CODE.fullmatch(name) and len(cell.split()) > 2)
        for name, cell in typed
    )


def _lacks_index(header: Row, below: list[Row]) -> bool:
    """R numbers its rows and gives that column no header cell. In text that a comma has split by
    mistake, a space follows the comma."""

    def is_numbered(row: Row) -> bool:
        is_split = any(cell.startswith(" ") for cell in row)
        return len(row) == len(header) + 1 and row[0].isdigit() and not is_split

    return len(below) > 3 and all(map(is_numbered, below)) and any(row[-1] for row in below)


def _top_row(rows: list[Row], width: int, asked: set[str]) -> int:
    """The first row that is not a title: titles are narrower than the table, or mostly empty."""
    sizes = sorted(filter(None, map(_filled, rows)))
    median, upper_quartile = sizes[len(sizes) // 2], sizes[len(sizes) * 3 // 4]
    full = [
        number
        for number, row in enumerate(rows)
        if _filled(row) >= min(2, upper_quartile) and len(row) >= min(2, width)
    ][:6]
    for number in full:
        if _filled(rows[number]) >= median / 2 and _has_known_names(rows[number], asked):
            is_title = len(rows[number]) < width - 1 and not names_text(rows[number])
            if not is_title:
                return number
    first = next(number for number, row in enumerate(rows) if _filled(row))
    wide = [number for number in full if len(rows[number]) >= width]
    top = (wide or full or [first])[0]
    return first if _is_header(rows[top], rows[top + 1 :], asked) is False else top


def find_header(name: str, rows: list[Row], how: Reading) -> HeaderRows:
    """A column that the user asks for by name shows which row is the header."""
    widths = Counter(len(row) for row in rows if _filled(row))
    if not widths:
        return HeaderRows(None, max([1, *map(len, rows)]), 0)
    width = max(widths, key=lambda each: (widths[each], each))
    asked = {tidy(column) for column in how.columns if not column.isdigit()}
    top = _top_row(rows, width, asked)
    names, below = rows[top], rows[top + 1 :]

    if how.header:
        is_header: bool | None = how.header == Header.YES
    elif len(names) == 1 < width:
        is_header = is_text_name(names[0])
    else:
        is_header = _is_header(names, below, asked)
    if is_header is None:
        raise RevsentError(
            f"{name}: the first row ({listed(names)}) could be a header or a review. "
            f"Pass {option('header', Header.YES)} or {option('header', Header.NO)}."
        )
    if not is_header:
        return HeaderRows(None, width, 0)

    extra = 0
    while extra < min(2, len(below)) and _is_extra_header(names, below[extra], below[extra + 1 :]):
        extra += 1
    if _lacks_index(names, below):
        names = ["", *names]
    passed = {"title row": sum(map(bool, map(_filled, rows[:top]))), "extra header row": extra}
    notes = [f"passed over {counted(number, what)}" for what, number in passed.items() if number]
    return HeaderRows(names, len(names), top + 1 + extra, notes, below[0] if extra else [])
