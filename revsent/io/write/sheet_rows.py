"""Rows out as the cells of a spreadsheet."""

import re
from functools import cached_property
from typing import Any

from revsent.io.read.table import Kind, Rows
from revsent.io.write.layout import Layout

# A number that Excel shows as it is written. 007, 1e5 and version 4.10 are not.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.0|\.\d{0,5}[1-9])?", re.ASCII)


class SheetWriter:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @cached_property
    def _number_columns(self) -> set[int]:
        """CSV has no types. A column is numbers if all its first cells are, and it is no review."""
        table = self.layout.table
        if table.kind != Kind.DELIMITED or not table.sample:
            return set()
        others = set(self.layout.kept) - set(self.layout.text_columns)
        cells = {index: filter(None, table.sample.values(index)) for index in others}
        return {index for index in others if all(map(_PLAIN_NUMBER.fullmatch, cells[index]))}

    def format(self, rows: Rows) -> list[tuple[Any, ...]]:
        columns = []
        for index, cells in zip(self.layout.kept, self.layout.own_columns(rows), strict=True):
            if index in self._number_columns:
                cells = [float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell for cell in cells]
            columns.append(cells)
        added = self.layout.answers.columns(self.layout.texts(rows))
        columns += [list(map(float, c.cells)) if c.is_numbers else c.cells for c in added]
        return list(zip(*columns, strict=True))
