"""A file's own ratings, beside the model's answers."""

from collections.abc import Callable, Mapping

import numpy as np

from revsent.analysis.summary import Ratings
from revsent.analysis.summary.groups import Values, shares_of
from revsent.arrays import Ints
from revsent.classes import POLARITIES

NO_TONE = len(POLARITIES)  # a tone is a place in POLARITIES, or this
LEAST_RATED = 30  # reviews, before the model is called misleading
WIDEST_GAP = 0.15  # between its share of negative reviews and the ratings'
LEAST_AGREEMENT = 0.7

# From a source's name and the uses of each of its ratings to their polarities, where they have one.
RatingReader = Callable[[str, Mapping[str, int]], Mapping[str, str]]


class RatingColumn:
    """Each source's ratings are read by themselves, since their scales may differ."""

    def __init__(self, read: RatingReader) -> None:
        self._read = read
        self._values: dict[str, Values] = {}

    def add(self, source: str, cells: list[str] | None, n_rows: int) -> Ints:
        """The number of each cell's value. With no cells it is -1, which `tones` ends with."""
        values = self._values.setdefault(source, Values())
        return np.full(n_rows, -1, np.int8) if cells is None else values.add(cells)

    def tones(self) -> dict[str, Ints]:
        """For each source, the tone of each of its values."""
        tones: dict[str, Ints] = {}
        for source, values in self._values.items():
            names = self._read(source, values.uses) if values.uses else {}
            own = [POLARITIES.index(names[v]) if v in names else NO_TONE for v in values.uses]
            tones[source] = np.array([*own, NO_TONE])
        return tones


def compare(column: str, counts: Ints, is_trained_on: bool) -> Ratings | None:
    """`counts` is (NO_TONE + 1, NO_TONE + 1): the ratings' tones down, and the model's across."""
    rated = counts[:NO_TONE].sum(axis=1)
    if not rated.any():
        return None
    polar = counts[0:NO_TONE:2, 0:NO_TONE:2]
    both = int(polar.sum())
    agreement = int(polar.trace()) / max(both, 1)
    gap = abs(int(polar[1, 0] - polar[0, 1])) / max(both, 1)
    return Ratings(
        column,
        rows=int(rated.sum()),
        shares=shares_of(dict(zip(POLARITIES, rated.tolist(), strict=True))),
        agreement=agreement if both else None,
        misleading=both >= LEAST_RATED and (gap > WIDEST_GAP or agreement < LEAST_AGREEMENT),
        trained_on=is_trained_on,
    )
