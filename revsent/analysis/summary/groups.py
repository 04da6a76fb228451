"""From the cells of a column to groups of reviews: products, versions or periods."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from revsent.analysis.summary import Breakdown, Group, Share, dates
from revsent.arrays import Ints
from revsent.errors import RevsentError, option, quoted
from revsent.linear.metrics import wilson
from revsent.options import MAX_GROUPS
from revsent.texts import tidy

BLANK, NO_DATE = "(blank)", "(no date)"
LEAST_ROWS = 10  # in a group that is worth a row of its own
_VERSION = re.compile(r"(?i)(?:v|version )?\d+(?:\.\d+)*(?:[-+ ._(a-z].*)?")


def shares_of(counts: dict[str, int]) -> dict[str, Share]:
    total = sum(counts.values())
    return {name: Share(n, n / max(total, 1), wilson(n, total)) for name, n in counts.items()}


class Values:
    """Numbers the distinct cells of a column as they are met."""

    def __init__(self) -> None:
        self.uses: Counter[str] = Counter()
        self._numbers: dict[str, int] = {}

    def add(self, cells: list[str]) -> Ints:
        numbers, met = self._numbers, Counter(cells)
        for cell in met:
            numbers.setdefault(cell, len(numbers))
        self.uses.update(met)
        return np.fromiter(map(numbers.__getitem__, cells), np.int32, len(cells))


@dataclass(frozen=True)
class Grouping:
    column: str
    period: str | None
    ordered: bool
    names: list[str]  # in the order in which they are shown
    group_of_value: Ints


class GroupColumn:
    def __init__(self, name: str, known_dates: bool) -> None:
        """`known_dates` says that the user spoke of dates, which settles 10.12.20."""
        self.name, self._known_dates = name, known_dates
        self.holds_dates: bool | None = None  # until a value has been seen
        self._values = Values()

    def add(self, cells: list[str]) -> Ints:
        """The number of each cell's value."""
        if self.holds_dates is None:
            sample = list(filter(str.strip, cells))[:200]
            if sample:
                self.holds_dates = dates.holds_dates(sample, self.name, self._known_dates)
        if self.holds_dates:
            cells = dates.without_times(cells, self.name)
        numbers = self._values.add(cells)
        if len(self._values.uses) > MAX_GROUPS:
            raise RevsentError(
                f"{option('by', quoted(self.name))}: it has over {MAX_GROUPS:,} different values. "
                "Choose a column such as a product, a version or a date."
            )
        return numbers

    def _spellings(self) -> list[str]:
        """Each value's group. `Kettle` and `kettle ` are one, under the commoner spelling."""
        uses = self._values.uses
        usual: dict[str, str] = {}
        for value in sorted(uses, key=lambda value: (-uses[value], value)):
            usual.setdefault(tidy(value), value.strip() or BLANK)
        return [usual[tidy(value)] for value in uses]

    def grouping(self, order: str | None, period: str | None) -> Grouping:
        uses = self._values.uses
        days = dates.parse_dates(sorted(uses), order, self.name) if self.holds_dates else {}
        if days:
            period = period or dates.usual_period(days.values())
            groups = [dates.period_of(days[v], period) if v in days else NO_DATE for v in uses]
        else:
            period, groups = None, self._spellings()
        sizes = Counter[str]()
        for name, count in zip(groups, uses.values(), strict=True):
            sizes[name] += count

        versions = [name for name in sizes if _VERSION.fullmatch(name)]
        ordered = bool(days) or len(versions) > 0.8 * len(sizes.keys() - {BLANK})
        names = sorted(sizes, key=_natural_order)
        names.sort(key=lambda name: name in (BLANK, NO_DATE) if ordered else -sizes[name])
        places = {name: place for place, name in enumerate(names)}
        return Grouping(self.name, period, ordered, names, np.array([places[g] for g in groups]))


def _natural_order(name: str) -> str:
    """4.9 comes before 4.10, and 5.0-beta before 5.0."""
    padded = re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower())
    return re.sub(r"^v(?=\d)", "", padded) + "-~"


def _added(name: str, groups: list[Group]) -> Group:
    def total(parts: list[dict[str, Share]]) -> dict[str, Share]:
        return shares_of({key: sum(part[key].rows for part in parts) for key in parts[0]})

    ratings = [group.ratings for group in groups if group.ratings]
    return Group(
        name,
        rows=sum(group.rows for group in groups),
        empty=sum(group.empty for group in groups),
        unknown=sum(group.unknown for group in groups),
        shares=total([group.shares for group in groups]),
        ratings=total(ratings) if ratings else None,
    )


def folded_groups(breakdown: Breakdown, most: int) -> list[Group]:
    """The latest periods or the largest groups, with the others in one row."""
    groups = breakdown.groups
    if breakdown.period:
        earlier = groups[:-most]
        name = f"{len(earlier):,} earlier {breakdown.period}s"
        return [_added(name, earlier), *groups[-most:]] if len(earlier) > 1 else groups
    largest = sorted(groups, key=lambda group: -group.rows)[:most]
    least = min(LEAST_ROWS, largest[0].rows / LEAST_ROWS)  # in a tiny file, no group is tiny
    kept = {group.name for group in largest if group.rows >= least}
    small = [group for group in groups if group.name not in kept]
    if len(small) < 2:
        return groups
    shown = [group for group in groups if group.name in kept]
    return [*shown, _added(f"{len(small):,} smaller groups", small)]
