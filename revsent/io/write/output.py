"""`predict`'s output: one row out for each row in, in order, from one source or several."""

import codecs
from collections.abc import Iterable, Iterator

from revsent.errors import RevsentError, option
from revsent.io.read.table import Kind
from revsent.io.write.delimited import DELIMITERS, LineWriter, TableWriter
from revsent.io.write.layout import Layout, Writer
from revsent.options import Format
from revsent.parallel import ordered_map

TEXT_WIDTH = 60  # characters, for a spreadsheet's column of reviews


def writer_for(layout: Layout, format: str | None, guards_formulas: bool, to_file: bool) -> Writer:
    """With no format, the source's own. Lines are a table, with a header, in a file or as CSV."""
    table = layout.table
    is_json = format == Format.JSONL or (table.kind == Kind.JSON and not format)
    is_lines = table.is_lines and format != Format.CSV and not to_file
    if not (is_json or is_lines):
        return TableWriter(layout, DELIMITERS.get(format or "", table.delimiter), guards_formulas)
    if not guards_formulas:
        raise RevsentError(f"{option('keep_formulas')} is for CSV and TSV tables. Leave it out.")
    if not is_json:
        return LineWriter(layout)
    from revsent.io.write.json_lines import JsonWriter

    return JsonWriter(layout)


def _differs(layout: Layout, first: Layout) -> RevsentError:
    return RevsentError(
        f"{layout.table.name}: its columns differ from those of {first.table.name}. "
        f"Pass {option('format', 'jsonl')}, or score it by itself."
    )


def _shape(writer: Writer) -> object:
    """What two sources must share to go in one output. A table may have no header to compare."""
    columns = (writer.delimiter, writer.layout.names) if isinstance(writer, TableWriter) else None
    return type(writer), columns


def as_blocks(writers: Iterable[Writer], jobs: int | None) -> Iterator[bytes]:
    first = None
    for writer in writers:
        if first is None:
            first = writer
            if isinstance(writer, TableWriter) and writer.layout.table.has_byte_order_mark:
                yield codecs.BOM_UTF8  # without which Excel takes the text for a legacy encoding
            yield writer.heading()
        elif _shape(writer) != _shape(first):
            raise _differs(writer.layout, first.layout)
        yield from ordered_map(writer.format, writer.layout.table.batches, jobs)


def save_workbook(path: str, layouts: Iterable[Layout], jobs: int | None) -> None:
    from revsent.io.write.sheet_rows import SheetWriter
    from revsent.io.write.workbook import open_workbook

    with open_workbook(path) as book:
        first = None
        for layout in layouts:
            if first is None:
                first = layout
                widths = dict.fromkeys(layout.text_columns if layout.with_text else (), TEXT_WIDTH)
                sheet = book.add_sheet("Reviews", layout.names, widths)
            elif layout.names != first.names:
                raise _differs(layout, first)
            for rows in ordered_map(SheetWriter(layout).format, layout.table.batches, jobs):
                sheet.add_rows(rows)
