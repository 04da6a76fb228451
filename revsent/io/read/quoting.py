"""Lines into rows of cells, by the standard `csv`, with repairs for exports that break it."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from revsent.options import MAX_REVIEW_BYTES, Quotes

NO_DELIMITER = "\x1f"  # for a table of one column, whose commas are text
_BACKSLASHED = re.compile(r'\\[\\"]')
Record = tuple[list[str], int]  # a row's cells, and how many lines they take


class _CutShort(Exception):
    """The lines end inside a quote, which the next block may close."""


@dataclass
class Parsed:
    """The rows at the start of some lines."""

    rows: list[list[str]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # empty for a row that was mended
    starts: list[int] = field(default_factory=lambda: [0])  # each row's line, then the next one
    short: dict[int, int] = field(default_factory=dict)  # rows that were padded, and their widths
    is_stuck: bool = False  # the next line cannot be read, whatever follows


def _lines_from(lines: list[str], start: int) -> Iterator[str]:
    return map(lines.__getitem__, range(start, len(lines)))


def _doubled(line: str) -> str:
    return _BACKSLASHED.sub(lambda match: match[0].replace('\\"', '""'), line)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quotes: str | None = None  # as the user insists
    is_padded: bool = False  # a space follows each delimiter
    width: int | None = None  # None until the header is found

    def plain(self, line: str) -> list[str]:
        """The cells, if quotes are only text."""
        return line.rstrip("\r\n").split(self.delimiter)

    def parse(self, lines: list[str], is_last: bool) -> Parsed:
        """Rows are read by the standard until one does not fit. That one is mended, and so on."""
        csv.field_size_limit(4 * MAX_REVIEW_BYTES)  # the default is shorter than some reviews
        parsed = Parsed()
        with suppress(_CutShort):
            while not parsed.is_stuck:
                self._add_standard_rows(parsed, lines, is_last)
                if parsed.starts[-1] == len(lines):
                    break
                self._add_mended_row(parsed, lines, is_last)
        return parsed

    def _add_standard_rows(self, parsed: Parsed, lines: list[str], is_last: bool) -> None:
        first = start = parsed.starts[-1]
        is_plain = self.quotes == Quotes.NONE
        reader = csv.reader(
            _lines_from(lines, first),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
            skipinitialspace=self.is_padded,
            strict=True,
        )
        can_copy = not (is_plain or self.is_padded or self.delimiter == NO_DELIMITER)
        try:
            for cells in reader:
                end = first + reader.line_num
                if end == start + 1 and len(cells) == self.width:
                    written = lines[start]
                elif self._fits(cells) and not self._is_unquoted(lines[start:end]):
                    written = "".join(lines[start:end]) if len(cells) == self.width else ""
                    if cells and len(cells) < (self.width or 0):
                        parsed.short[len(parsed.rows)] = len(cells)
                    cells = self._to_width(cells)
                else:
                    return
                parsed.rows.append(cells)
                parsed.written.append(written if can_copy else "")
                parsed.starts.append(end)
                start = end
        except csv.Error as error:
            _wait_for_more(error, is_last)

    def _add_mended_row(self, parsed: Parsed, lines: list[str], is_last: bool) -> None:
        start = parsed.starts[-1]
        for record in self._other_readings(lines, start, is_last):
            if record and self._fits(record[0]) and len(record[0]) >= (self.width or 0):
                parsed.rows.append(self._to_width(record[0]))
                parsed.written.append("")
                parsed.starts.append(start + record[1])
                return
        parsed.is_stuck = True

    def _other_readings(
        self, lines: list[str], start: int, is_last: bool
    ) -> Iterator[Record | None]:
        """With backslashes or spaces before quotes, with bare ones inside, and with no quoting."""
        line = lines[start]
        if self.quotes == Quotes.NONE or '"' not in line:
            yield self.plain(line), 1
            return
        if '\\"' in line or not self._is_unquoted([line]):
            record = self._first(map(_doubled, _lines_from(lines, start)), is_last)
            if record and not self._is_unquoted(lines[start : start + record[1]][1:]):
                yield record
        yield self._first([self._inner_quotes_doubled(line)])
        lenient = csv.reader([line.replace("\r", " "), ""], delimiter=self.delimiter)
        cells = next(lenient)
        if lenient.line_num == 1 or self.delimiter == "\t":  # else a quote is left open
            yield self.plain(line), 1
            yield [cell.strip() for cell in cells], 1

    def _first(self, lines: Iterable[str], is_last: bool = True) -> Record | None:
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error as error:
            _wait_for_more(error, is_last)
            return None

    def _inner_quotes_doubled(self, line: str) -> str:
        """For `"a "great" kettle"`, where only the quotes at a cell's edges are quoting."""
        inside = f"[^{re.escape(self.delimiter)}\r\n]"
        return re.sub(f'(?<={inside})"(?={inside})', '""', line)

    def _is_unquoted(self, lines: list[str]) -> bool:
        """Tab-separated files often have no quoting. It shows when each line is a full row."""
        if self.delimiter != "\t" or self.quotes:
            return False
        widths = {len(self.plain(line)) for line in lines if line.strip()}
        if self.width is None:
            return len(lines) > 1 and len(widths) == 1 and widths != {1}
        return widths == {self.width} != {1}

    def _fits(self, cells: list[str]) -> bool:
        return self.width is None or not "".join(cells[self.width :]).strip()

    def _to_width(self, cells: list[str]) -> list[str]:
        return cells if self.width is None else (cells + [""] * self.width)[: self.width]


def _wait_for_more(error: csv.Error, is_last: bool) -> None:
    if "unexpected end of data" in str(error) and not is_last:
        raise _CutShort
