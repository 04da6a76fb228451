"""Valid CSV that has lost its rows: quotes that join several, and line breaks that cut one up."""

import re
from functools import lru_cache

from revsent.errors import RevsentError, option
from revsent.io.read.headers import column_values, is_value
from revsent.io.read.quoting import Dialect, Parsed
from revsent.options import Quotes

NEARBY = 100  # rows on each side, which show what a row looks like
LONGEST_CELL = 30  # lines; few reviews have more


def check_rows(
    name: str, first_line: int, lines: list[str], parsed: Parsed, dialect: Dialect
) -> None:
    """Refuse the first doubtful row of a batch, unless the user has said how quotes are meant."""
    if dialect.quotes:
        return
    for row in _rows_of_several_lines(parsed):
        start, end = parsed.starts[row : row + 2]
        if _has_swallowed(parsed, row, lines[start:end], dialect):
            raise RevsentError(
                f"{name}, line {first_line + start:,}: a quote opens here, and its cell holds "
                f"lines that look like whole rows. Pass {option('quotes', Quotes.NONE)} if they "
                f"are rows, or {option('quotes', Quotes.STANDARD)} if they are one cell."
            )
    remainder = _first_remainder(parsed)
    if remainder is not None:
        raise RevsentError(
            f"{name}, line {first_line + parsed.starts[remainder]:,}: this looks like the rest "
            "of the row above. Put quotes round text that holds a line break, or pass "
            f"{option('quotes', Quotes.STANDARD)} if it is a row of its own."
        )


def _rows_of_several_lines(parsed: Parsed) -> list[int]:
    starts = parsed.starts
    if starts[-1] == len(parsed.rows):
        return []
    return [row for row in range(len(parsed.rows)) if starts[row + 1] > starts[row] + 1]


def _has_swallowed(parsed: Parsed, row: int, lines: list[str], dialect: Dialect) -> bool:
    """Whether a row's lines are each a row. Prose has commas too, but a space follows them, their
    number varies from line to line, and what stands beside them is unlike ids, dates or labels."""
    width = dialect.width or 1
    split = [dialect.plain(line) for line in lines if line.strip()]
    full = [cells for cells in split if len(cells) >= width]
    if len(full) < 2 or len(full) <= 0.8 * len(split):
        return False
    if width == 1:
        return len(full) > LONGEST_CELL and _is_only_quote(parsed, row, dialect)
    is_even = all(len(cells) == width for cells in full)
    is_tight = all(any(cell[:1].strip() for cell in cells[1:]) for cells in full)
    if not (is_even or is_tight):
        return False

    nearby = parsed.rows[max(row - NEARBY, 0) : row + NEARBY]
    columns = range(width) if is_even else (0, -1)
    shapes = [(_shapes(full, index), _shapes(nearby, index)) for index in columns]
    if any(own <= usual - {""} for own, usual in shapes):
        return True
    if any(_are_codes(usual) and not _are_codes(own) for own, usual in shapes):
        return False
    is_unusual = len(full) > LONGEST_CELL or _is_only_quote(parsed, row, dialect)
    return is_even and is_tight and is_unusual


def _shapes(rows: list[list[str]], index: int) -> set[str]:
    """What the cells of a column of ids, dates or labels have in common."""
    return {_shape(cells[index][:40]) for cells in rows}


@lru_cache(4096)  # doubtful rows share their neighbours
def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", cell)


def _are_codes(shapes: set[str]) -> bool:
    return all("9" in shape and len(shape.split()) < 3 for shape in shapes)


def _is_only_quote(parsed: Parsed, row: int, dialect: Dialect) -> bool:
    """A program that quotes cells properly in other rows does not leave stray quotes."""
    others = parsed.written[:row] + parsed.written[row + 1 :]
    opening = dialect.delimiter + '"'
    return not any(line.startswith('"') or opening in line for line in others)


def _first_remainder(parsed: Parsed) -> int | None:
    """A row that only lacks its last cells is in line with the columns. The rest of a row that was
    cut is not: it has words under numbers, or its label under text. A footer is let be."""
    rows, short = parsed.rows, parsed.short
    if not short:
        return None
    filled = [number for number, cells in enumerate(rows) if any(cells)]
    full = [number for number in filled if number not in short]
    if not full:
        return None
    sample = [rows[number] for number in full[:NEARBY]]
    columns = [column_values(sample, index) for index in range(len(sample[0]))]
    is_typed = [bool(values) and all(map(is_value, values)) for values in columns]

    joined = 0  # the cells in the latest run of short rows, if they were one row
    for number in filled:
        if number not in short:
            joined = 0
            continue
        cells = rows[number][: short[number]]
        joined += len(cells) - 1 if joined else len(cells)
        is_words = not all(map(is_value, column_values([cells], 0)))
        has_words_first = is_typed[0] and is_words and not cells[0].startswith("#")
        has_label_last = is_typed[-1] and not is_typed[len(cells) - 1] and is_value(cells[-1])
        ends_a_row = joined == len(is_typed) and (has_words_first or has_label_last)
        ends_last_cell = has_words_first and not is_typed[-1] and full[0] < number < full[-1]
        if ends_a_row or ends_last_cell:
            return number
    return None
