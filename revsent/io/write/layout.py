"""What the writers share: a source's own columns, and the answers that are added after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from revsent.errors import RevsentError, option, quoted
from revsent.io.read.table import Rows, Table, distinct
from revsent.io.write.answers import Answers
from revsent.texts import Texts

Output = TypeVar("Output", covariant=True)


class Writer(Protocol[Output]):
    """One row out for each row in. Threads call `format` side by side."""

    @property
    def layout(self) -> "Layout": ...

    def format(self, rows: Rows) -> Output: ...


@dataclass(frozen=True)
class Layout:
    table: Table
    text_columns: Sequence[int]
    with_text: bool
    answers: Answers

    @cached_property
    def kept(self) -> list[int]:
        dropped = () if self.with_text else self.text_columns
        return [index for index in range(self.table.width) if index not in dropped]

    @property
    def names(self) -> list[str]:
        """A table's header. An added name that is taken gets a suffix."""
        own = self.table.header or self.table.names
        added = distinct(self.answers.names, set(self.table.names))
        return [*(own[index] for index in self.kept), *added]

    def texts(self, rows: Rows) -> Texts:
        return self.table.reviews(rows, self.text_columns)

    def own_columns(self, rows: Rows) -> list[list[Any]]:
        """The kept ones, for a table, which must have a column for every value."""
        late = rows.late_field()
        if late:
            raise RevsentError(
                f"{self.table.name}: the field {quoted(late)} first appears after row "
                f"{rows.first - 1:,}, too late for a table's header. "
                f"Pass {option('format', 'jsonl')}."
            )
        return [rows.values(index) for index in self.kept]
