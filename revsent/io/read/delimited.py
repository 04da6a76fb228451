"""CSV and TSV in their real dialects."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from revsent.arrays import Ints
from revsent.errors import RevsentError, quoted
from revsent.io.read.cells import RETURN, Cells
from revsent.io.read.headers import SEARCHED_ROWS, find_header
from revsent.io.read.names import is_text_name
from revsent.io.read.streams import MAX_ROW_BYTES, too_long
from revsent.io.read.table import Rows, Table

DELIMITERS = "\t,;|"
_NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_BACKSLASHED = re.compile(rb'\\[\\"]')
_NO_DELIMITER = "\x1f"  # for a table of one column, whose commas are text


def parse_delimiter(given: str) -> str:
    delimiter = _NAMED.get(given.lower(), given)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise RevsentError(f"--delimiter {quoted(given)} must be one ASCII character, or tab.")
    return delimiter


def _widths(cells: Cells) -> Ints:
    """Of the rows that are not empty lines."""
    starts = cells.starts[cells.firsts]
    sizes = np.diff(starts) - (cells.array[starts[:-1]] == RETURN)
    return cells.widths.compress(sizes > 1)


def split(data: bytes, delimiter: str, final: bool, width: int | None = None) -> Cells:
    """Cells by the standard's quoting or, where that does not fit, by a dialect that does."""
    cells = Cells(data, delimiter)
    if not cells.quoted:
        return cells
    unclosed = cells.size < len(data)
    if (cells.malformed.any() or (unclosed and final)) and b'\\"' in data:
        doubled = _BACKSLASHED.sub(lambda match: match[0].replace(b'\\"', b'""'), data)
        if not (other := Cells(doubled, delimiter)).malformed.any():
            cells, unclosed = other, other.size < len(data)
    # Tab-separated files often have no quoting. If every line is a full row by itself, its quotes
    # are text. One line left open may still be the start of a real quoted cell.
    malformed = cells.malformed.any()
    if delimiter == "\t" and (len(cells.newlines) > len(cells) or malformed):
        plain = Cells(data, delimiter, quoted=False)
        lines = _widths(plain)
        swallowed = len(lines) - len(_widths(cells)) - (unclosed and not final)
        if (swallowed or malformed) and lines.min() == lines.max() == (width or lines[0]) > 1:
            return plain
    return cells


def _first_rows(cells: Cells) -> list[list[str]]:
    return [cells.row(number) for number in range(min(len(cells), SEARCHED_ROWS))]


def _is_header_alone(head: bytes) -> bool:
    first = head.lstrip().partition(b"\n")[0].decode(errors="ignore").strip('"\r ')
    return not any(delimiter in first for delimiter in DELIMITERS) and is_text_name(first)


def _fit(head: bytes, delimiter: str) -> tuple[bool, float]:
    """Whether a row under this delimiter names a text column, and how even the rows are."""
    cells = split(head, delimiter, final=False)
    widths = _widths(cells)
    if not (widths > 1).any():
        return False, 0
    rows = (cells.row(number) for number in (cells.widths > 1).nonzero()[0][:4])
    named = any(any(map(is_text_name, row)) and max(map(len, row)) < 200 for row in rows)
    usual = np.bincount(widths[widths > 1]).argmax()
    return named, float((widths == usual).mean() - cells.malformed.mean())


def find_delimiter(head: bytes) -> str:
    fits = {each: _fit(head, each) for each in DELIMITERS if each.encode() in head}
    best = max(fits, key=lambda each: fits[each][0] * 0.3 + fits[each][1], default=None)
    if best is None or (not fits[best][0] and (fits[best][1] < 0.6 or _is_header_alone(head))):
        return _NO_DELIMITER
    return best


def _unclosed(name: str, line: int) -> RevsentError:
    return RevsentError(
        f"{name}, line {line:,}: a quote opens here and is not closed properly, so it would "
        'swallow the rows after it. Close it, or write a quote inside text as "".'
    )


def _batches(
    name: str, blocks: Iterator[bytes], delimiter: str, width: int, line: int
) -> Iterator[Rows]:
    held = b""
    for block in chain(filter(None, blocks), [b""]):
        if not (data := held + block):
            return
        cells = split(data, delimiter, not block, width)
        if (start := cells.swallower()) is not None:
            raise _unclosed(name, line + cells.line_of(start))
        if (row := cells.overflow(width)) is not None:
            raise RevsentError(
                f"{name}, line {line + cells.line_of(cells.starts[cells.firsts[row]]):,}: it has "
                f"{cells.widths[row]} cells, and the table has {width} columns. Put quotes round "
                f"text that holds {quoted(delimiter)}, or pass --delimiter."
            )
        yield cells
        held, line = data[cells.size :], line + cells.line_of(cells.size)
        if held and (not block or len(held) > MAX_ROW_BYTES):
            if block and held.count(b"\n") <= 1:
                raise too_long(f"{name}, line {line:,}")
            raise _unclosed(name, line)


def read_delimited(
    name: str, head: bytes, blocks: Iterator[bytes], delimiter: str | None, named: tuple[str, ...]
) -> Table:
    """`head` and `blocks` hold whole lines. `named` are the columns that the user asked for."""
    delimiter = delimiter or find_delimiter(head)
    cells = split(head, delimiter, final=False)
    while len(cells) < SEARCHED_ROWS and cells.size < len(head) <= MAX_ROW_BYTES:
        if not (more := next(blocks, b"")):
            break
        cells = split(head := head + more, delimiter, final=False)
    found = find_header(_first_rows(cells), named)
    start = int(cells.starts[cells.firsts[found.rows_above_data]])
    if (position := cells.swallower()) is not None and position < start:
        raise _unclosed(name, 1 + cells.line_of(position))
    blocks = chain([head[start:]], blocks)
    batches = _batches(name, blocks, delimiter, found.width, 1 + cells.line_of(start))
    own = "," if delimiter == _NO_DELIMITER else delimiter
    return Table(
        name, found.names, found.width, batches, own, notes=found.notes, questions=found.questions
    )
