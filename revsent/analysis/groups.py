"""Each class's share of the reviews, for each value of a column or each period of its dates."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from revsent.analysis.dates import holds_dates, parse_dates, period_of, usual_period, without_times
from revsent.arrays import Ints
from revsent.errors import RevsentError, quoted
from revsent.linear.metrics import wilson
from revsent.options import MAX_GROUPS
from revsent.texts import Texts, tidy

BLANK, NO_DATE = "(blank)", "(no date)"


@dataclass(frozen=True)
class Share:
    rows: int
    share: float
    interval: tuple[float, float]  # 95%, for sampling alone: it leaves out the model's errors


@dataclass(frozen=True)
class Group:
    name: str
    rows: int
    unknown: int  # rows with no class, which the shares leave out
    shares: dict[str, Share]


@dataclass(frozen=True)
class Breakdown:
    column: str
    period: str | None  # where the column holds dates
    groups: list[Group]


def group_of(name: str, counts: Ints, classes: tuple[str, ...]) -> Group:
    """`counts` has an entry for each class, and then those of the rows that have none."""
    judged = counts[: len(classes)].tolist()
    total = sum(judged)
    shares = (Share(rows, rows / max(total, 1), wilson(rows, total)) for rows in judged)
    return Group(
        name, int(counts.sum()), int(counts.sum()) - total, dict(zip(classes, shares, strict=True))
    )


class Tally:
    """Counts of each answer for each value of one column."""

    def __init__(self, column: str) -> None:
        self.column = column
        self.holds_dates: bool | None = None  # until a value has been seen
        self.counts: Counter[tuple[str, int]] = Counter()
        self.values: set[str] = set()

    def add(self, cells: Texts, answers: Ints) -> None:
        values = cells.strings()
        if self.holds_dates is None and (sample := list(filter(str.strip, values))[:200]):
            self.holds_dates = holds_dates(sample, self.column)
        if self.holds_dates:
            values = without_times(values, self.column)
        self.counts.update(zip(values, answers.tolist(), strict=True))
        self.values.update(values)
        if len(self.values) > MAX_GROUPS:
            raise RevsentError(
                f"--by {quoted(self.column)}: it has over {MAX_GROUPS:,} different values. "
                "Choose a column such as a product, a version or a date."
            )

    def breakdown(
        self, classes: tuple[str, ...], order: str | None, period: str | None
    ) -> Breakdown:
        values = sorted(self.values)
        if self.holds_dates:
            days = parse_dates(values, order, self.column)
            period = period or usual_period(days.values())
            names = {
                value: period_of(days[value], period) if value in days else NO_DATE
                for value in values
            }
        else:  # `Kettle` and `kettle ` are one group, under the commoner spelling
            uses, spelling = Counter[str](), dict[str, str]()
            for (value, _), count in sorted(self.counts.items()):
                uses[value.strip()] += count
            for value, _ in uses.most_common():
                spelling.setdefault(tidy(value), value or BLANK)
            names, period = {value: spelling[tidy(value)] for value in values}, None

        totals = {name: np.zeros(len(classes) + 2, np.intp) for name in names.values()}
        for (value, answer), count in self.counts.items():
            totals[names[value]][answer] += count
        groups = [group_of(name, counts, classes) for name, counts in totals.items()]
        groups.sort(key=lambda group: re.sub(r"\d+", lambda n: n[0].zfill(20), group.name))
        groups.sort(key=lambda group: group.name == NO_DATE if period else -group.rows)
        return Breakdown(self.column, period, groups)
