"""Finding a table's header among its first rows: under titles, above a survey's extra rows."""

import re
from collections import Counter
from dataclasses import dataclass, field

from revsent.errors import counted
from revsent.io.labels import is_label_value, is_missing
from revsent.io.read.names import is_column_name, is_text_name
from revsent.texts import tidy

SEARCHED_ROWS = 40
_NUMERIC = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")  # a number, a date or a time
_SURVEY_MARK = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')


@dataclass(frozen=True)
class Header:
    names: list[str] | None
    width: int
    rows_above_data: int
    notes: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell.strip())) or is_label_value(tidy(cell))


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and not is_missing(tidy(row[index]))]


def _is_header(row: list[str], below: list[list[str]], named: tuple[str, ...]) -> bool:
    """A header has names where the rows below it have values."""
    asked = {tidy(name) for name in named if not name.isdigit()}
    if any(is_column_name(cell) or is_text_name(cell) or tidy(cell) in asked for cell in row):
        return not any(_is_value(cell) and cell.strip() != "y" for cell in row) or len(row) > 3
    if len(row) == 1:
        return False
    votes = 0
    for index, cell in enumerate(row):
        values = _column(below[2:] if len(below) > 4 else below, index)  # past any extra headers
        is_typed = all(map(_is_value, values)) or len(set(values)) <= len(values) / 3
        if values and cell.strip() and is_typed:
            votes += -1 if (_is_value(cell) and cell != "y") or cell in values else 1
    return votes > 0 or (votes == 0 and all(len(cell) < 30 and not _is_value(cell) for cell in row))


def _is_extra_header(row: list[str], below: list[list[str]]) -> bool:
    """Surveys put each question's wording, and more, in rows under the names."""
    if sum(bool(_SURVEY_MARK.fullmatch(cell)) for cell in row) > _filled(row) / 3:
        return True
    typed = [
        cell
        for index, cell in enumerate(row)
        if len(values := _column(below, index)) > 1 and all(map(_is_value, values))
    ]
    worded = [cell for cell in typed if not is_missing(tidy(cell)) and not _is_value(cell)]
    if not worded or any(map(_is_value, typed)):
        return False
    return len(worded) > 1 or len(worded[0].split()) > 2 or worded[0].endswith("?")


def _lacks_index(header: list[str], below: list[list[str]]) -> bool:
    """R numbers its rows and gives that column no header cell. In text that a comma has split by
    mistake, a space follows the comma."""
    return (
        len(below) > 3
        and all(
            len(row) == len(header) + 1 and row[0].isdigit() and not any(c[:1] == " " for c in row)
            for row in below
        )
        and any(row[-1] for row in below)
    )


def _top_row(rows: list[list[str]], width: int, named: tuple[str, ...]) -> int:
    """The first row that is not a title: titles are narrower than the table, or mostly empty."""
    usual = sorted(map(_filled, filter(_filled, rows)))
    needed = min(2, usual[len(usual) * 3 // 4])
    full = [n for n, row in enumerate(rows) if _filled(row) >= needed and len(row) >= min(width, 2)]
    for number in full[:6]:
        row = rows[number]
        names = any(map(is_column_name, row)) or any(map(is_text_name, row))
        if names and _filled(row) >= usual[len(usual) // 2] / 2 and _is_header(row, [], named):
            return number
    wide = [n for n in full[:6] if len(rows[n]) >= width]
    first = next(n for n, row in enumerate(rows) if _filled(row))
    top = (wide or full or [first])[0]
    return top if _is_header(rows[top], rows[top + 1 :], named) else first


def find_header(rows: list[list[str]], named: tuple[str, ...]) -> Header:
    """`named` are the columns that the user asked for, which shows that a row is the header."""
    if not any(map(_filled, rows)):
        return Header(None, max(map(len, rows), default=1), 0)
    width = max(Counter(len(row) for row in rows if _filled(row)).items(), key=lambda n: n[::-1])[0]
    top = _top_row(rows, width, named)
    is_title = len(rows[top]) == 1 < width and not is_text_name(rows[top][0])
    if is_title or not _is_header(rows[top], rows[top + 1 :], named):
        return Header(None, width, 0)

    extra = 0
    while extra < 2 and (rest := rows[top + 1 + extra :]) and _is_extra_header(rest[0], rest[2:]):
        extra += 1
    names = [""] * _lacks_index(rows[top], rows[top + 1 :]) + rows[top]
    passed = {"title row": sum(map(bool, map(_filled, rows[:top]))), "extra header row": extra}
    notes = [f"passed over {counted(n, what)}" for what, n in passed.items() if n]
    return Header(names, len(names), top + 1 + extra, notes, rows[top + 1] if extra else [])
