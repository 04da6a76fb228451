"""Rows out as CSV or TSV, or as plain lines with tabs."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, count
from types import SimpleNamespace
from typing import Any

from revsent.io.read.table import Kind, Rows
from revsent.io.write.answers import Column
from revsent.io.write.layout import Layout
from revsent.texts import as_string

DELIMITERS = {"csv": ",", "tsv": "\t"}
_FORMULA = re.compile(r"[\s\u200b\ufeff]*[-=+@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r" *(?:[-+]?(?:\d[\d.,]*|\.\d+)(?:[eE][-+]?\d+)?%?|-)")
_BREAKS = {"\t": "\\t", "\n": "\\n", "\r": "\\r"}


def guarded(cell: str) -> str:
    """With a `'` before it if a spreadsheet would run it. Numbers are not formulas."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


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

    def heading(self) -> bytes:
        return b""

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
        if self.layout.table.header is None:
            return b""
        (line,) = csv_lines([self._guarded(self.layout.names)], self.delimiter)
        return f"{line}\n".encode(errors="replace")

    def format(self, rows: Rows) -> bytes:
        added = self.layout.answers.columns(self.layout.texts(rows))
        own = [self._own_lines(rows)] if self.layout.kept else []
        return _as_bytes([*own, *map(self._quoted, added)], self.delimiter)

    def _guarded(self, cells: list[str]) -> list[str]:
        return list(map(guarded, cells)) if self.guards_formulas else cells

    def _quoted(self, column: Column) -> list[str]:
        """An added column has few distinct cells, so each is written once."""
        if column.is_numbers and self.delimiter != ".":
            return column.cells
        cells = list(set(column.cells))
        lines = csv_lines(zip(self._guarded(cells)), self.delimiter)
        written = dict(zip(cells, lines, strict=True))
        return list(map(written.__getitem__, column.cells))

    def _own_lines(self, rows: Rows) -> list[str]:
        """A row that needs no change is copied: `csv` writes at a third of its speed of reading."""
        table = self.layout.table
        columns = self.layout.own_columns(rows)
        if table.kind != Kind.DELIMITED:
            columns = [[v if type(v) is str else as_cell(v) for v in each] for each in columns]
        is_same = (table.kind, table.delimiter) == (Kind.DELIMITED, self.delimiter)
        if not (is_same and self.layout.with_text):
            return csv_lines(zip(*map(self._guarded, columns), strict=True), self.delimiter)

        lines = [line.rstrip("\r\n") if line else "" for line in rows.written]
        changed = {row for row, line in enumerate(lines) if not line}
        if self.guards_formulas:
            for column in columns:
                changed.update(compress(count(), map(_FORMULA.match, column)))
        anew = (self._guarded([column[row] for column in columns]) for row in changed)
        for row, line in zip(changed, csv_lines(anew, self.delimiter), strict=True):
            lines[row] = line
        return lines
