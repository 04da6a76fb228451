"""`predict`'s output: one row out for each row in, in order, from one source or several."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from revsent.errors import RevsentError, option
from revsent.io.read.table import Kind
from revsent.io.write.delimited import DELIMITERS, LineWriter, TableWriter
from revsent.io.write.layout import Layout, Output, Writer
from revsent.io.write.sheet_rows import SheetWriter
from revsent.options import Format
from revsent.parallel import ordered_map

TEXT_WIDTH = 60  # characters, for a spreadsheet's column of reviews


def writer_for(
    layout: Layout, format: str | None, guards_formulas: bool, to_file: bool
) -> Writer[bytes]:
    """With no format, the source's own. Lines are a table, with a header, in a file or as CSV."""
    table = layout.table
    writer: Writer[bytes]
    if format == Format.JSONL or (table.kind == Kind.JSON and not format):
        from revsent.io.write.json_lines import JsonWriter

        writer = JsonWriter(layout)
    elif table.is_lines and format != Format.CSV and not to_file:
        writer = LineWriter(layout)
    else:
        return TableWriter(layout, DELIMITERS.get(format or "", table.delimiter), guards_formulas)
    if not guards_formulas:
        raise RevsentError(f"{option('keep_formulas')} is for CSV and TSV tables. Leave it out.")
    return writer


def _shape(writer: Writer[Any]) -> object:
    """What two sources must share to go in one output."""
    if isinstance(writer, TableWriter):
        return writer.delimiter, writer.layout.names
    return writer.layout.names if isinstance(writer, SheetWriter) else type(writer)


def _formatted(writers: Iterable[Writer[Output]], jobs: int | None) -> Iterator[Output]:
    """Each batch of each source."""
    first = None
    for writer in writers:
        first = first or writer
        if _shape(writer) != _shape(first):
            raise RevsentError(
                f"{writer.layout.table.name}: its columns differ from those of "
                f"{first.layout.table.name}. Pass {option('format', 'jsonl')}, "
                "or score it by itself."
            )
        yield from ordered_map(writer.format, writer.layout.table.batches, jobs)


def as_blocks(writers: Iterator[Writer[bytes]], jobs: int | None) -> Iterator[bytes]:
    """The header waits for the first rows, so that a fault among them leaves no output."""
    first = next(writers)
    heading = first.heading() if isinstance(first, TableWriter) else b""
    blocks = _formatted(chain([first], writers), jobs)
    yield heading + next(blocks, b"")
    yield from blocks


def save_workbook(path: str, layouts: Iterator[Layout], jobs: int | None) -> None:
    from revsent.io.write.workbook import open_workbook

    with open_workbook(path) as book:
        first = next(layouts)
        widths = dict.fromkeys(first.text_columns if first.with_text else (), TEXT_WIDTH)
        sheet = book.add_sheet("Reviews", first.names, widths)
        for rows in _formatted(map(SheetWriter, chain([first], layouts)), jobs):
            sheet.add_rows(rows)
