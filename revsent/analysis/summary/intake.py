"""The first pass over the reviews: they are kept, and their groups and ratings are settled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from revsent.analysis.summary.groups import GroupColumn
from revsent.analysis.summary.ratings import RatingColumn, RatingReader
from revsent.analysis.summary.spool import Spool
from revsent.arrays import Ints
from revsent.errors import RevsentError, option
from revsent.options import DateOrder, Period
from revsent.texts import Texts

SAMPLE_BYTES = 2 << 20  # topics are found in this much of a file, and then counted in all of it


@dataclass(frozen=True)
class Batch:
    source: str
    rows: Ints  # their numbers in the source
    texts: Texts
    by: Sequence[list[str]] = ()  # the cells of each column to group by
    ratings: list[str] | None = None
    rating_column: str = ""


def in_batches(
    texts: Texts, by: list[list[str]], ratings: list[str] | None, rating_column: str
) -> Iterator[Batch]:
    """Columns that are already in memory. Their rows are numbered from 1, as a file's are."""
    start = 0
    for part in texts.batches():
        rows = slice(start, start + len(part))
        numbers = np.arange(rows.start, rows.stop) + 1
        rated = ratings[rows] if ratings else None
        yield Batch("texts", numbers, part, [cells[rows] for cells in by], rated, rating_column)
        start = rows.stop


class Numbered(NamedTuple):
    """A batch with numbers in place of its cells: of their values as it is kept, and of their
    groups and tones as it is read back."""

    source: str
    rows: Ints
    texts: Texts
    groups: list[Ints]
    ratings: Ints


@dataclass(frozen=True)
class Columns:
    """What a batch's other cells are, and how to read them."""

    by: Sequence[str] = ()
    period: str | None = None
    date_order: str | None = None
    read_ratings: RatingReader = lambda *_: {}

    def __post_init__(self) -> None:
        for name, choices in (("period", Period), ("date_order", DateOrder)):
            given = getattr(self, name)
            if given and given not in tuple(choices):
                raise RevsentError(f"{option(name)} must be one of {', '.join(choices)}.")
            if given and not self.by:
                raise _needs_dates(name)


def _needs_dates(name: str) -> RevsentError:
    return RevsentError(
        f"{option(name)} needs {option('by')} with a column of dates, such as 2026-03-24."
    )


class Intake:
    def __init__(self, batches: Iterable[Batch], columns: Columns, spool: Spool[Numbered]) -> None:
        self._spool, self._bytes = spool, 0
        self.rating_column = ""
        by = [GroupColumn(name, bool(columns.date_order)) for name in columns.by]
        ratings = RatingColumn(columns.read_ratings)
        for batch in batches:
            values = [column.add(cells) for column, cells in zip(by, batch.by, strict=True)]
            rated = ratings.add(batch.source, batch.ratings, len(batch.rows))
            spool.append(Numbered(batch.source, batch.rows, batch.texts, values, rated))
            self.rating_column = self.rating_column or batch.rating_column
            self._bytes += len(batch.texts.data)
        if not self._bytes:
            raise RevsentError("There are no reviews: every row is empty. Check the export.")
        self.groupings = [column.grouping(columns.date_order, columns.period) for column in by]
        if (columns.period or columns.date_order) and not any(g.period for g in self.groupings):
            raise _needs_dates("period" if columns.period else "date_order")
        self._tones = ratings.tones()

    def __iter__(self) -> Iterator[Numbered]:
        for batch in self._spool:
            pairs = zip(self.groupings, batch.groups, strict=True)
            groups = [grouping.group_of_value.take(values) for grouping, values in pairs]
            tones = self._tones[batch.source].take(batch.ratings)
            yield batch._replace(groups=groups, ratings=tones)

    def sample(self) -> Texts:
        """Drawn from the whole file, so that its order does not matter."""
        random, share = np.random.default_rng(0), SAMPLE_BYTES / self._bytes
        parts: list[Texts] = []
        for batch in self._spool:
            drawn = random.random(len(batch.rows)) < share
            drawn[0] |= not parts  # so that it is never empty
            parts.append(batch.texts.select(drawn))
        return Texts.concatenate(parts)
