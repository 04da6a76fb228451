"""Excel and OpenDocument workbooks, through an optional library."""

from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any

from revsent.errors import RevsentError, import_extra, listed, option, quoted
from revsent.io.read.columns import could_hold_reviews
from revsent.io.read.headers import SEARCHED_ROWS, find_header
from revsent.io.read.table import Kind, Table, in_batches
from revsent.options import Header, Reading
from revsent.texts import as_string, tidy

LONGEST_GAP = 20  # empty rows; more lie between a table and a stray cell, not inside the table
Grid = list[list[Any]]


def _used_cells(rows: Iterable[list[Any]]) -> Grid:
    """Without the empty rows and columns that a stray cell adds. Whole numbers have no `.0`."""
    grid: Grid = []
    gap = 0
    for row in rows:
        if row.count("") == len(row) or not "".join(map(str, row)).strip():
            gap += 1
            continue
        while row[-1] == "":
            row.pop()
        if grid and gap <= LONGEST_GAP:
            grid += [[]] * gap
        gap = 0
        grid.append([int(v) if type(v) is float and v.is_integer() else v for v in row])
    width = max(map(len, grid), default=0)
    grid = [row + [""] * (width - len(row)) for row in grid]
    margin = next((n for n in range(width) if any(row[n] != "" for row in grid)), 0)
    return [row[margin:] for row in grid] if margin else grid


def _as_table(name: str, grid: Grid, how: Reading) -> Table:
    header = find_header(name, [list(map(as_string, row)) for row in grid[:SEARCHED_ROWS]], how)
    rows = in_batches(grid[header.rows_above_data :])
    return Table(
        name, Kind.WORKBOOK, header.names, header.width, rows, header.notes, header.questions
    )


def _review_sheets(name: str, grids: dict[str, Grid], how: Reading) -> list[str]:
    """Those that have a header and a column of text, if any do."""
    headed = replace(how, header=Header.YES)
    titles = []
    for title, grid in grids.items():
        table = _as_table(name, grid[:SEARCHED_ROWS], headed)
        is_cover = table.width == 1 and len(grid) < max(map(len, grids.values()))
        if could_hold_reviews(table, how.text_columns, by_name_only=is_cover):
            titles.append(title)
    return titles or list(grids)


def _named_sheet(name: str, titles: list[str], wanted: str) -> str:
    matches = [title for title in titles if tidy(title) == tidy(wanted)]
    if not matches:
        raise RevsentError(
            f"{name}: there is no sheet {quoted(wanted)}. "
            f"Give {option('sheet')} one of {listed(titles, 30)}."
        )
    return matches[0]


def read_excel(name: str, file: IO[bytes], how: Reading) -> Table:
    """The sheet that is asked for, or the only visible one that could hold reviews."""
    calamine = import_extra("python_calamine", "excel")
    book = calamine.CalamineWorkbook.from_filelike(file)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    if how.sheet:
        titles = [_named_sheet(name, [sheet.name for sheet in sheets], how.sheet)]
    else:
        titles = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    grids = {}
    for title in titles:
        try:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        except calamine.CalamineError as error:
            raise RevsentError(
                f"{name}: the sheet {quoted(title)} cannot be read ({error}). If it has a stray "
                "cell far from the table, delete that. Or save it as CSV."
            ) from None
        grid = _used_cells(sheet.iter_rows()) if sheet.height else []
        if grid:
            grids[title] = grid
    if not grids:
        return _as_table(name, [], how)
    titles = _review_sheets(name, grids, how) if len(grids) > 1 else list(grids)
    if len(titles) > 1:
        raise RevsentError(
            f"{name}: the reviews could be on any of the sheets {listed(titles)}. "
            f"Choose with {option('sheet')}."
        )
    table = _as_table(name, grids[titles[0]], how)
    if len(sheets) > 1:
        table.notes.insert(0, f"sheet {quoted(titles[0])}")
    return table
