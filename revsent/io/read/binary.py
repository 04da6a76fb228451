"""Excel and Parquet, each through an optional library."""

from collections.abc import Iterator
from typing import IO

from revsent.errors import RevsentError, import_extra, listed
from revsent.io.read.headers import SEARCHED_ROWS, find_header
from revsent.io.read.names import is_text_name
from revsent.io.read.streams import reading
from revsent.io.read.table import BATCH_ROWS, Columns, Rows, Table, empty_table, in_batches
from revsent.texts import as_string


def read_excel(name: str, file: IO[bytes], named: tuple[str, ...]) -> Table:
    """The one sheet with rows in it or, of several, the one that names a text column."""
    book = import_extra("python_calamine", "excel").CalamineWorkbook.from_filelike(file)
    sheets = {
        title: rows
        for title in book.sheet_names
        if (rows := book.get_sheet_by_name(title, load_merged_cells=False).to_python())
    }
    if not sheets:
        return empty_table(name)
    headers = {
        title: find_header([list(map(as_string, row)) for row in rows[:SEARCHED_ROWS]], named)
        for title, rows in sheets.items()
    }
    titles = [
        title
        for title, header in headers.items()
        if any(is_text_name(cell) or cell in named for cell in header.names or ())
    ] or list(sheets)
    if len(titles) > 1:
        raise RevsentError(
            f"{name}: the reviews could be on any of the sheets {listed(titles)}. "
            "Save the right one as a file of its own."
        )
    header = headers[titles[0]]
    rows = sheets[titles[0]][header.rows_above_data :]
    whole = ([int(v) if type(v) is float and v.is_integer() else v for v in row] for row in rows)
    notes = [f'sheet "{titles[0]}"'] * (len(sheets) > 1) + header.notes
    return Table(
        name, header.names, header.width, in_batches(whole), notes=notes, questions=header.questions
    )


def read_parquet(name: str, file: IO[bytes]) -> Table:
    parquet = import_extra("pyarrow.parquet", "parquet").ParquetFile(file)

    def batches() -> Iterator[Rows]:
        with reading(name):
            for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
                yield Columns([column.to_pylist() for column in batch.columns])

    names = parquet.schema_arrow.names
    return Table(name, names, len(names), batches())
