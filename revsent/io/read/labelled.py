"""Reading sources whole, with their labels, for training and evaluation."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Ints
from revsent.errors import RevsentError, counted
from revsent.io.labels import rating_of
from revsent.io.labels.assign import label_reviews, merge
from revsent.io.read.columns import label_column, text_columns
from revsent.io.read.table import Rows, Table, joined
from revsent.options import Labelling, Reading
from revsent.parallel import ordered_map
from revsent.reviews import Places, Reviews
from revsent.texts import Texts, tidy

OnColumns = Callable[[Table, Sequence[int], int | None], None]  # is told the columns chosen


@dataclass(frozen=True)
class _Source:
    number: int
    name: str
    column: str
    texts: Texts
    labels: list[str]
    rows: Ints  # their numbers

    def top_rating(self) -> float | None:
        """The highest label, if most are numbers."""
        distinct = {tidy(label) for label in set(self.labels)} - {""}
        numbers = [rating[0] for label in distinct if (rating := rating_of(label))]
        return max(numbers) if len(numbers) > len(distinct) / 2 else None


def _read(number: int, table: Table, how: Reading, on_columns: OnColumns) -> _Source:
    table.require_rows()
    text = text_columns(table, how.text_columns)
    label = label_column(table, how.label_column, text)

    def extract(rows: Rows) -> tuple[Texts, Texts, Bools]:
        reviews = joined(rows, text, table.name)
        kept = rows.filled(reviews, table.width)
        return reviews.select(kept), rows.column(label).select(kept), kept

    labels: list[str] = []
    filled: list[Bools] = []

    def parts() -> Iterator[Texts]:
        for reviews, cells, kept in ordered_map(extract, table.batches):
            labels.extend(map(sys.intern, cells.strings()))
            filled.append(kept)
            yield reviews

    texts = Texts.concatenate(parts())
    numbers = np.concatenate(filled).nonzero()[0] + 1
    if spare := sum(map(len, filled)) - len(numbers):
        table.notes.append(f"passed over {counted(spare, 'empty row')}")
    on_columns(table, text, label)
    return _Source(number, table.name, table.names[label], texts, labels, numbers)


def read_reviews(
    tables: Iterable[Table],
    how: Reading,
    labelling: Labelling,
    classes: tuple[str, ...] | None = None,
    on_columns: OnColumns = lambda *_: None,
) -> Reviews:
    """Sources that label alike are judged together, so a file of only 5 stars is no puzzle."""
    read = [_read(number, table, how, on_columns) for number, table in enumerate(tables)]
    names = [source.name for source in read]
    groups: dict[str | None, list[tuple[_Source, float | None]]] = {}
    for source in read:
        top = source.top_rating() if len(read) > 1 else None
        groups.setdefault(None if top is None else tidy(source.column), []).append((source, top))

    parts = []
    for group in groups.values():
        tops = {top > 5: source.name for source, top in group if top is not None}
        if len(tops) > 1 and not (labelling.scale or labelling.positive or labelling.negative):
            raise RevsentError(
                f"{tops[True]} has ratings above 5 and {tops[False]} has none, so their scales may "
                "differ. If they are the same, pass --scale LOW-HIGH."
            )
        alike = [source for source, _ in group]
        sizes = [len(source.labels) for source in alike]
        rows = np.concatenate([source.rows for source in alike])
        places = Places(names, np.repeat([source.number for source in alike], sizes), rows)
        texts = alike[0].texts if len(alike) == 1 else Texts.concatenate(s.texts for s in alike)
        labels = [label for source in alike for label in source.labels]
        parts.append(label_reviews(texts, labels, places, labelling, alike[0].column, classes))
    return merge(parts)
