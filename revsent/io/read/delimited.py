"""CSV and TSV: finding the delimiter and the header, and naming the line of a fault."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from revsent.errors import RevsentError, option, quoted
from revsent.io.read.headers import SEARCHED_ROWS, are_sentences, find_header, names_text
from revsent.io.read.quoting import NO_DELIMITER, Dialect
from revsent.io.read.row_checks import check_rows
from revsent.io.read.streams import MAX_ROW_BYTES, Blocks, too_long
from revsent.io.read.table import Cells, Kind, Rows, Table, parts_of
from revsent.options import Quotes, Reading

DELIMITERS = "\t,;|"
SAMPLED_LINES = 500
_NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def lines_in(block: bytes) -> list[str]:
    """With their endings. Only LF ends one."""
    return list(map(bytes.decode, io.BytesIO(block)))


def _given_delimiter(given: str) -> str:
    delimiter = _NAMED.get(given.lower(), given)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise RevsentError(
            f"{option('delimiter', quoted(given))} must be one ASCII character, or tab."
        )
    return delimiter


def _first_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    is_long = sum(map(len, lines[: SAMPLED_LINES // 5])) > 100 * SAMPLED_LINES  # and slow to mend
    sample = lines[: SAMPLED_LINES // 5 if is_long else SAMPLED_LINES]
    rows = Dialect(delimiter).parse(sample, is_last=True).rows
    return [row for row in rows if row]


def is_header_line(line: str) -> bool:
    """Whether a line names several columns, one of them the text, and so is no review."""
    splits = (row for each in DELIMITERS for row in _first_rows([line[:4096].strip()], each))
    brief = (row for row in splits if all(len(cell.split()) <= 5 for cell in row))
    return any(len(row) > 1 and names_text(row) for row in brief)


def _fit(lines: list[str], delimiter: str) -> float:
    """The share of rows that have the usual width, and a bonus for a header that names the text."""
    rows = _first_rows(lines, delimiter)
    split = [row for row in rows if len(row) > 1]
    if not split or (delimiter == "," and are_sentences(split)):
        return 0
    evenness = max(Counter(map(len, split)).values()) / len(rows)
    cut_quotes = sum(any(cell.count('"') % 2 for cell in row) for row in split) / len(rows)
    return evenness - 0.3 * cut_quotes + 0.6 * any(map(names_text, split[:4]))


def find_delimiter(lines: list[str]) -> str:
    first = next((line for line in lines if line.strip()), "").strip().strip('"')
    fits = {delimiter: _fit(lines, delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    is_one_name = names_text([first]) and not set(first) & set(DELIMITERS)
    return best if fits[best] > (1 if is_one_name else 0.59) else NO_DELIMITER


def _fault(place: str, line: str, dialect: Dialect) -> RevsentError:
    """Why a line cannot be read."""
    rows = replace(dialect, width=None).parse([line], is_last=True).rows
    if rows and len(rows[0]) > (dialect.width or 0):
        return RevsentError(
            f"{place}: it has {len(rows[0])} cells, and the table has {dialect.width} columns. Put "
            f"quotes round text that holds {quoted(dialect.delimiter)}, "
            f"or pass {option('delimiter')}."
        )
    return RevsentError(
        f"{place}: a quote opens here and is not closed properly, so it would swallow the rows "
        'after it. Close it, and write a quote inside text as "". '
        f"If quotes are only text in this file, pass {option('quotes', Quotes.NONE)}."
    )


def _batches(
    name: str, lines: list[str], blocks: Blocks, dialect: Dialect, first_line: int
) -> Iterator[Rows]:
    """Lines that end inside a quote are held over for the next block."""
    held: list[str] = []
    for more in chain([lines] if lines else [], map(lines_in, blocks), [[]]):
        is_too_long = sum(map(len, held)) > MAX_ROW_BYTES
        lines = held + more
        parsed = dialect.parse(lines, is_last=is_too_long or not more)
        used = parsed.starts[-1]
        check_rows(name, first_line, lines, parsed, dialect)
        if parsed.is_stuck:
            place = f"{name}, line {first_line + used:,}"
            is_huge = len(lines[used]) > MAX_ROW_BYTES
            raise too_long(place) if is_huge else _fault(place, lines[used], dialect)
        for part in parts_of(len(parsed.rows)):
            yield Cells(parsed.rows[part], parsed.written[part])
        held = lines[used:]
        first_line += used


def _is_padded(lines: list[str], delimiter: str) -> bool:
    """As in `1, "Great, thanks"`, where the standard would not see the quotes."""
    sample = "".join(lines[:SAMPLED_LINES])
    first = lines[0].strip()
    is_spaced = first.count(delimiter) == first.count(delimiter + " ")
    return is_spaced and f'{delimiter} "' in sample and f'{delimiter}"' not in sample


def read_delimited(name: str, blocks: Blocks, how: Reading, delimiter: str | None) -> Table:
    """`blocks` hold whole lines."""
    lines = lines_in(next(blocks, b"\n"))
    delimiter = _given_delimiter(delimiter) if delimiter else find_delimiter(lines)
    dialect = Dialect(delimiter, how.quotes, _is_padded(lines, delimiter))
    top = dialect.parse(lines[:SAMPLED_LINES], is_last=True)
    header = find_header(name, top.rows[:SEARCHED_ROWS], how)
    start = top.starts[header.rows_above_data]
    batches = _batches(name, lines[start:], blocks, replace(dialect, width=header.width), start + 1)
    return Table(
        name,
        Kind.DELIMITED,
        header.names,
        header.width,
        batches,
        header.notes,
        header.questions,
        delimiter="," if delimiter == NO_DELIMITER else delimiter,
    )
