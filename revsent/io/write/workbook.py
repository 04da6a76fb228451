"""Writing an Excel file row by row, in flat memory.

with open_workbook("out.xlsx") as book:
    sheet = book.add_sheet("Reviews", ["text", "share"], widths={0: 60}, formats={1: "0%"})
    sheet.add_rows([("Great", 0.5)])
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any

from revsent.errors import RevsentError, import_extra
from revsent.io.write.delimited import as_cell
from revsent.io.write.saving import atomic_file

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1_048_576, 16_384, 32_767  # Excel's limits
MAX_DIGITS = 15  # that Excel keeps of a number


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, Decimal):
        return value.is_finite() and len(value.as_tuple().digits) <= MAX_DIGITS
    return isinstance(value, int) and abs(value) < 10**MAX_DIGITS


class Sheet:
    """A string is always text, never a formula, a link or a number. Nothing is cut to fit."""

    def __init__(self, path: str, book: Any, title: str) -> None:
        self._path = path
        self.worksheet = book.add_worksheet(title)  # XlsxWriter's own
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.rows = 0

    def add_rows(self, rows: Iterable[Sequence[Any]], style: Any = None) -> None:
        for row in rows:
            if self.rows == MAX_ROWS:
                raise self._refusal(f"a sheet holds at most {MAX_ROWS:,} rows")
            if len(row) > MAX_COLUMNS:
                raise self._refusal(f"a sheet holds at most {MAX_COLUMNS:,} columns")
            for column, value in enumerate(row):
                self._write(column, value, style)
            self.rows += 1

    def _write(self, column: int, value: Any, style: Any) -> None:
        sheet, row = self.worksheet, self.rows
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value, style)
        elif _is_exact_number(value):
            sheet.write_number(row, column, value, style)
        elif isinstance(value, date) and value.year > 1900 and not getattr(value, "tzinfo", None):
            shown = self._moment if isinstance(value, datetime) else self._day
            sheet.write_datetime(row, column, value, shown)
        else:
            text = as_cell(value).encode(errors="replace").decode()  # JSON allows half a character
            was_cut = text and sheet.write_string(row, column, text, style)
            if was_cut:
                raise self._refusal(
                    f"a cell holds at most {MAX_CELL:,} characters, and one in row {row:,} has more"
                )

    def _refusal(self, reason: str) -> RevsentError:
        return RevsentError(f"{self._path}: in Excel {reason}. Choose another kind of file.")


class Workbook:
    def __init__(self, path: str, book: Any) -> None:
        self._path = path
        self._book = book
        self.bold = book.add_format({"bold": True})

    def add_sheet(
        self,
        title: str,
        header: Sequence[str] = (),
        widths: Mapping[int, float] | None = None,
        formats: Mapping[int, str] | None = None,
    ) -> Sheet:
        """`widths`, in characters, and Excel's number `formats` are by column, from 0."""
        sheet = Sheet(self._path, self._book, title)
        fitted = {column: min(max(len(name) + 2, 10), 40) for column, name in enumerate(header)}
        sizes = {**fitted, **(widths or {})}
        styles = {n: self._book.add_format({"num_format": f}) for n, f in (formats or {}).items()}
        for column in {*sizes, *styles} & set(range(MAX_COLUMNS)):
            sheet.worksheet.set_column(column, column, sizes.get(column), styles.get(column))
        if header:
            sheet.add_rows([header], self.bold)
            sheet.worksheet.freeze_panes(1, 0)
        return sheet


@contextmanager
def open_workbook(path: str) -> Iterator[Workbook]:
    """The file appears whole when the block ends, or not at all."""
    xlsxwriter = import_extra("xlsxwriter", "excel")
    with atomic_file(path) as file, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(file, settings)
        yield Workbook(path, book)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError, which `atomic_file` words
