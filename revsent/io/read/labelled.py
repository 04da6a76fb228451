"""Reading sources whole, with their labels, for training and evaluation."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from revsent.arrays import Bools, Ints
from revsent.errors import RevsentError, counted, option
from revsent.io.labels import POLARITY_WORDS, rating_of
from revsent.io.labels.assign import label_reviews, merge
from revsent.io.read.columns import label_column, text_columns
from revsent.io.read.table import Table
from revsent.options import Labelling, Reading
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

    @cached_property
    def top_rating(self) -> float | None:
        """The highest label, if most are numbers."""
        distinct = {tidy(label) for label in set(self.labels)} - {""}
        numbers = [rating.number for rating in map(rating_of, distinct) if rating]
        return max(numbers) if len(numbers) > len(distinct) / 2 else None


def _read(number: int, table: Table, how: Reading, on_columns: OnColumns) -> _Source:
    text = text_columns(table, how.text_columns)
    label = label_column(table, how.label_column, text)
    labels: list[str] = []
    masks: list[Bools] = []

    def parts() -> Iterator[Texts]:
        for rows in table.batches:
            reviews = table.reviews(rows, text)
            filled = rows.filled(reviews, table.width)
            labels.extend(map(sys.intern, rows.column(label).select(filled).strings()))
            masks.append(filled)
            yield reviews.select(filled)

    texts = Texts.concatenate(parts())
    filled = np.concatenate(masks)
    if not filled.all():
        table.notes.append(f"passed over {counted(int((~filled).sum()), 'empty row')}")
    on_columns(table, text, label)
    numbers = filled.nonzero()[0] + 1
    return _Source(number, table.name, table.wordings[label], texts, labels, numbers)


def _refuse_mixed_scales(sources: list[_Source]) -> None:
    above_five = {each.top_rating > 5: each.name for each in sources if each.top_rating is not None}
    if len(above_five) > 1:
        raise RevsentError(
            f"{above_five[True]} has ratings above 5 and {above_five[False]} has none, so their "
            f"scales may differ. If they are the same, pass {option('scale', 'LOW-HIGH')}."
        )


def read_reviews(
    tables: Iterable[Table],
    how: Reading,
    labelling: Labelling,
    classes: tuple[str, ...] | None = None,
    on_columns: OnColumns = lambda *_: None,
) -> Reviews:
    """Sources that label alike are judged together, so a file of only 5 stars is no puzzle."""
    sources = [_read(number, table, how, on_columns) for number, table in enumerate(tables)]
    names = [source.name for source in sources]
    groups: dict[str | None, list[_Source]] = {}
    for source in sources:
        kind = None if source.top_rating is None else tidy(source.column)
        groups.setdefault(kind, []).append(source)

    parts = []
    for alike in groups.values():
        if not (labelling.scale or labelling.positive or labelling.negative):
            _refuse_mixed_scales(alike)
        sizes = [len(source.labels) for source in alike]
        rows = np.concatenate([source.rows for source in alike])
        places = Places(names, np.repeat([source.number for source in alike], sizes), rows)
        texts = alike[0].texts if len(alike) == 1 else Texts.concatenate(s.texts for s in alike)
        labels = [label for source in alike for label in source.labels]
        parts.append(label_reviews(texts, labels, places, labelling, alike[0].column, classes))
    reviews = merge(parts)
    if labelling.scale and all(each in POLARITY_WORDS for each in reviews.mapping):
        raise RevsentError(f"{option('scale')} is for ratings, and these labels are words.")
    return reviews
