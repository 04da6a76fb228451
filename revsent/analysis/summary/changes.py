"""Which groups have more complaints than chance would explain.

Each group is set against the rest, for each topic and for the reviews as a whole, by Fisher's exact
test. The tests share FALSE_ALARMS between them (a weighted Bonferroni correction), so a file whose
groups mean nothing reports anything at all at most that often. Common topics get larger shares,
because a rise in a rare one is easy to see. The shares depend only on totals, so the bound holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from revsent.analysis.summary.groups import BLANK, NO_DATE
from revsent.analysis.summary.scoring import WHOLE
from revsent.analysis.summary.tally import Tally
from revsent.arrays import Floats, Ints
from revsent.topics import Topic

FALSE_ALARMS = 0.025
WHOLE_SHARE = 0.1  # of it, for the reviews as a whole
COMMON = 400  # complaints; a topic with more gets no larger share
LEAST_COMPLAINTS = 5
LEAST_RISE = 1.25  # in the odds of a complaint; in a huge file, less would be real and of no use
MOST_LONE_WORDS = 2


class Rise(NamedTuple):
    strength: float  # -log p
    column: int
    group: int
    topic: int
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


def _allowances(complaints: Ints) -> Floats:
    """Each topic's share of the false alarms, from its number of complaints. They add up to 1."""
    need = np.minimum(complaints, COMMON).astype(float) ** 2
    shares: Floats = (1 - WHOLE_SHARE) * need / max(need[:WHOLE].sum(), 1)
    shares[WHOLE] = WHOLE_SHARE
    return shares


def _rises_in(tally: Tally, column: int) -> Iterator[Rise]:
    found = tally.complaints[column]  # (n_groups, n_topics + 1)
    sizes = tally.reviews_with_text(column)
    total, marked = int(sizes.sum()), found.sum(axis=0)
    is_named = [name not in (BLANK, NO_DATE) for name in tally.groupings[column].names]
    is_tested = (sizes >= LEAST_COMPLAINTS) & is_named
    levels = FALSE_ALARMS * _allowances(marked) / len(tally.groupings) / max(is_tested.sum(), 1)

    share = found / np.maximum(sizes, 1)[:, None]
    rest = (marked - found) / np.maximum(total - sizes, 1)[:, None]
    is_higher = share * (1 - rest) > LEAST_RISE * rest * (1 - share)
    is_candidate = is_higher & (found >= LEAST_COMPLAINTS) & is_tested[:, None]
    for group, topic in np.argwhere(is_candidate).tolist():
        count = int(found[group, topic])
        log_p = log_tail(count, int(sizes[group]), int(marked[topic]), total)
        if exp(log_p) <= levels[topic]:
            number = topic if topic < len(marked) - 1 else WHOLE
            shares = float(share[group, topic]), float(rest[group, topic])
            yield Rise(-log_p, column, group, number, count, *shares)


def find_rises(tally: Tally) -> list[Rise]:
    """Strongest first."""
    rises = [rise for column in range(len(tally.groupings)) for rise in _rises_in(tally, column)]
    return sorted(rises, key=lambda rise: -rise.strength)


def without_echoes(rises: list[Rise], topics: Sequence[Topic], n_listed: int) -> list[Rise]:
    """The topics after the listed ones are single words. Such a word is left out where its topic
    rose too. They often come together, so a group keeps only a few."""
    covered: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for rise in rises:
        if 0 <= rise.topic < n_listed:
            covered[rise.column, rise.group].update(topics[rise.topic].words)
    kept, lone_words = [], Counter[tuple[int, int]]()
    for rise in rises:
        place = rise.column, rise.group
        if rise.topic >= n_listed:
            is_covered = not covered[place].isdisjoint(topics[rise.topic].words)
            if is_covered or lone_words[place] == MOST_LONE_WORDS:
                continue
            lone_words[place] += 1
        kept.append(rise)
    return kept
