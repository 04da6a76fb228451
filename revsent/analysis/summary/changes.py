"""Which groups have more complaints than chance would explain.

Each group is set against the rest, for each topic and for the reviews as a whole, by Fisher's exact
test. The tests share FALSE_ALARMS between them (a weighted Bonferroni correction), so a file whose
groups mean nothing reports anything at all at most that often. Common topics get larger shares,
because a rise in a rare one is easy to see. The shares depend only on totals, so the bound holds.
"""

from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from revsent.analysis.summary.groups import BLANK, NO_DATE, Grouping
from revsent.arrays import Ints

FALSE_ALARMS = 0.025
WHOLE_SHARE = 0.1  # of it, for the reviews as a whole
COMMON = 400  # complaints; a topic with more gets no larger share
LEAST_COMPLAINTS = 5
LEAST_RISE = 1.25  # in the odds of a complaint; in a huge file, less would be real and of no use


class Rise(NamedTuple):
    strength: float  # -log p
    column: int
    group: int
    topic: int | None
    complaints: int
    share: float
    rest: float


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def log_tail(found: int, drawn: int, marked: int, total: int) -> float:
    """log P(X ≥ found), where X counts the marked among `drawn` of `total`: hypergeometric.

    Each term of the sum is the one before it times a ratio, so only the first needs factorials.
    """
    first = _log_choose(marked, found) + _log_choose(total - marked, drawn - found)
    k = np.arange(found, min(drawn, marked), dtype=float)
    ratios = (marked - k) * (drawn - k) / ((k + 1) * (total - marked - drawn + k + 1))
    return first - _log_choose(total, drawn) + log(1 + ratios.cumprod().sum())


def find_rises(
    groupings: list[Grouping], reviews: list[Ints], complaints: list[Ints]
) -> list[Rise]:
    """Strongest first. For each grouping, `reviews` is (n_groups,), and `complaints` is
    (n_groups, n_topics + 1), with the reviews as a whole last."""
    rises = []
    for column, (grouping, sizes, found) in enumerate(
        zip(groupings, reviews, complaints, strict=True)
    ):
        total, marked = int(sizes.sum()), found.sum(axis=0)
        tested = (sizes >= LEAST_COMPLAINTS) & ~np.isin(grouping.names, [BLANK, NO_DATE])
        need = np.minimum(marked, COMMON).astype(float) ** 2
        weights = (1 - WHOLE_SHARE) * need / max(need[:-1].sum(), 1)
        weights[-1] = WHOLE_SHARE
        levels = FALSE_ALARMS * weights / len(groupings) / max(tested.sum(), 1)

        share = found / np.maximum(sizes, 1)[:, None]
        rest = (marked - found) / np.maximum(total - sizes, 1)[:, None]
        is_higher = share * (1 - rest) > LEAST_RISE * rest * (1 - share)
        candidates = is_higher & (found >= LEAST_COMPLAINTS) & tested[:, None]
        for group, topic in np.argwhere(candidates).tolist():
            count = int(found[group, topic])
            log_p = log_tail(count, int(sizes[group]), int(marked[topic]), total)
            if exp(log_p) <= levels[topic]:
                number = topic if topic < len(marked) - 1 else None
                shares = float(share[group, topic]), float(rest[group, topic])
                rises.append(Rise(-log_p, column, group, number, count, *shares))
    return sorted(rises, key=lambda rise: -rise.strength)
