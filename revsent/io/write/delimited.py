"""Rows out as CSV or TSV, or as plain lines with tabs."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from revsent.io.read.table import Kind, Rows
from revsent.io.write.answers import Column
from revsent.io.write.layout import Layout
from revsent.texts import as_string

DELIMITERS = {"csv": ",", "tsv": "\t"}
_NUMBER = r" *(?:[-+]?(?:\d[\d.,]*|\.\d+)(?:[eE][-+]?\d+)?%?|-)\Z"
_FORMULA = re.compile(rf"@|[\t\r]|(?!{_NUMBER})[\s\u200b\ufeff]*[-=+@＝＋－＠]")
_BREAKS = {"\t": "\\t", "\n": "\\n", "\r": "\\r"}


def _guard(cells: list[str]) -> list[int]:
    """Put a `'` before each cell that a spreadsheet would run, and say which those were."""
    rows = [n for n, cell in enumerate(cells) if not cell[:1].isalnum() and _FORMULA.match(cell)]
    for row in rows:
        cells[row] = "'" + cells[row]
    return rows


def guarded(cells: Iterable[str]) -> list[str]:
    safe = list(cells)
    _guard(safe)
    return safe


def as_cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        from revsent.io.write.json_lines import to_json

        return to_json(value)
    return repr(value) if type(value) is float and value == value else as_string(value)


def csv_lines(rows: Iterable[Sequence[str]], delimiter: str) -> list[str]:
    """Each row by the standard, with no ending, and ready for more cells."""
    lines: list[str] = []
    # With the default CRLF, a cell that holds either is quoted.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(rows)
    return ["" if line == '""\r\n' else line[:-2] for line in lines]


def _as_bytes(columns: list[list[str]], delimiter: str) -> bytes:
    lines = map(delimiter.join, zip(*columns, strict=True))
    return "\n".join([*lines, ""]).encode(errors="replace")


def header_line(names: Sequence[str], delimiter: str) -> bytes:
    return _as_bytes([csv_lines([names], delimiter)], delimiter)


def _on_one_line(cells: list[str]) -> list[str]:
    together = "".join(cells)
    for char, escape in _BREAKS.items():
        if char in together:
            cells = [cell.replace(char, escape) for cell in cells]
    return cells


@dataclass(frozen=True)
class LineWriter:
    """The answers and then the text, with no header and no quoting, for `cut` and `awk`."""

    layout: Layout

    def format(self, rows: Rows) -> bytes:
        texts = self.layout.texts(rows)
        columns = [column.cells for column in self.layout.answers.columns(texts)]
        if self.layout.with_text:
            columns.append(texts.strings())
        return _as_bytes(list(map(_on_one_line, columns)), "\t")


@dataclass(frozen=True)
class TableWriter:
    layout: Layout
    delimiter: str
    guards_formulas: bool

    def heading(self) -> bytes:
        """Without the source's byte-order mark, Excel would take it for a legacy encoding."""
        table = self.layout.table
        mark = codecs.BOM_UTF8 if table.has_byte_order_mark else b""
        if table.header is None:
            return mark
        return mark + header_line(self._guarded(self.layout.names), self.delimiter)

    def format(self, rows: Rows) -> bytes:
        added = self.layout.answers.columns(self.layout.texts(rows))
        own = [self._own_lines(rows)] if self.layout.kept else []
        return _as_bytes([*own, *map(self._quoted, added)], self.delimiter)

    def _guarded(self, cells: list[str]) -> list[str]:
        return guarded(cells) if self.guards_formulas else cells

    def _quoted(self, column: Column) -> list[str]:
        """An added column has few distinct cells, so each is written once."""
        if column.is_numbers and self.delimiter != ".":
            return column.cells
        cells = list(set(column.cells))
        lines = csv_lines(zip(self._guarded(cells)), self.delimiter)
        written = dict(zip(cells, lines, strict=True))
        return list(map(written.__getitem__, column.cells))

    def _own_lines(self, rows: Rows) -> list[str]:
        table = self.layout.table
        columns = self.layout.own_columns(rows)
        if table.kind != Kind.DELIMITED:
            columns = [[v if type(v) is str else as_cell(v) for v in each] for each in columns]
        changed = set().union(*map(_guard, columns)) if self.guards_formulas else set()
        is_same = (table.kind, table.delimiter) == (Kind.DELIMITED, self.delimiter)
        if is_same and self.layout.with_text:
            return self._copied(rows.written, columns, changed)
        return csv_lines(zip(*columns, strict=True), self.delimiter)

    def _copied(
        self, written: Sequence[str], columns: list[list[str]], changed: set[int]
    ) -> list[str]:
        """`csv` writes slowly, so it gets only the rows that need it. That saves 30% of a run."""
        lines = [line.rstrip("\r\n") for line in written]
        anew = [row for row, line in enumerate(lines) if not line]
        for row in changed:
            if '"' in lines[row]:
                anew.append(row)
            else:
                lines[row] = self.delimiter.join([column[row] for column in columns])
        cells = ([column[row] for row in anew] for column in columns)
        for row, line in zip(
            anew, csv_lines(zip(*cells, strict=True), self.delimiter), strict=True
        ):
            lines[row] = line
        return lines
