"""The counts behind a summary, added up a batch at a time."""

from collections import Counter

import numpy as np

from revsent.analysis.summary import Breakdown, Group
from revsent.analysis.summary.groups import Grouping, shares_of
from revsent.analysis.summary.intake import Numbered
from revsent.analysis.summary.ratings import NO_TONE
from revsent.analysis.summary.scoring import Scored
from revsent.arrays import Ints
from revsent.classes import NEGATIVE, NEUTRAL, POLARITIES, tones_of
from revsent.predictions import UNKNOWN, UNSURE

EMPTY = "empty"
COMPLAINT, NO_OPINION = POLARITIES.index(NEGATIVE), POLARITIES.index(NEUTRAL)


def _count(table: Ints, *indices: Ints) -> None:
    np.add.at(table.ravel(), np.ravel_multi_index(indices, table.shape, mode="wrap"), 1)


def _joined_columns(counts: Ints, new_column: Ints, n_columns: int) -> Ints:
    """Each column of `counts` is added to the new column that is given for it."""
    joined: Ints = counts @ np.eye(n_columns, dtype=np.intp)[new_column]
    return joined


class Tally:
    def __init__(self, classes: tuple[str, ...], n_topics: int, groupings: list[Grouping]) -> None:
        self.classes, self.groupings = classes, groupings
        self.answers = (*classes, UNKNOWN, UNSURE, EMPTY)
        tones = [POLARITIES.index(tone) for tone in tones_of(classes) or ()]
        self._tone_of = np.array(tones + [NO_TONE] * (len(self.answers) - len(tones)))
        # An answer with no tone, such as `unsure`, gives no opinion.
        self.side_of = np.where(self._tone_of == NO_TONE, NO_OPINION, self._tone_of)

        def zeros(*shape: int) -> Ints:
            return np.zeros(shape, np.intp)

        self.whole = zeros(NO_TONE + 1, len(self.answers))  # by rating and answer
        self.groups = [zeros(len(each.names), *self.whole.shape) for each in groupings]
        self.mentions = zeros(n_topics + 1, len(self.answers))
        self.complaints = [zeros(len(each.names), n_topics + 1) for each in groupings]
        self.forms: Counter[tuple[int, str]] = Counter()
        self.languages: Counter[str] = Counter()
        self.unsupported = 0

    def add(self, batch: Numbered, scored: Scored) -> None:
        codes = scored.review_codes
        _count(self.whole, batch.ratings, codes)
        _count(self.mentions, scored.topics, scored.codes)
        is_complaint = self.side_of.take(scored.codes) == COMPLAINT
        rows, topics = scored.rows[is_complaint], scored.topics[is_complaint]
        for column, groups in enumerate(batch.groups):
            _count(self.groups[column], groups, batch.ratings, codes)
            _count(self.complaints[column], groups.take(rows), topics)
        self.forms.update(scored.forms)
        self.languages.update(scored.languages)
        self.unsupported += scored.unsupported

    def mentions_by_side(self) -> Ints:
        """(n_topics + 1, 3): negative, neutral and positive."""
        return _joined_columns(self.mentions, self.side_of, len(POLARITIES))

    def ratings_by_tone(self) -> Ints:
        """The ratings' tones down, and the model's across."""
        return _joined_columns(self.whole, self._tone_of, NO_TONE + 1)

    def reviews_with_text(self, column: int) -> Ints:
        """In each group."""
        counts: Ints = self.groups[column][:, :, :-1].sum(axis=(1, 2))
        return counts

    def words(self, topic: int) -> list[str]:
        """The forms of a topic that were found, commonest first."""
        found = [(-n, form) for (number, form), n in self.forms.items() if number == topic]
        return [form for _, form in sorted(found)]

    def group(self, name: str, counts: Ints) -> Group:
        """From counts by rating and answer."""
        *judged, unknown, unsure, empty = counts.sum(axis=0).tolist()
        rated = dict(zip(POLARITIES, counts.sum(axis=1).tolist(), strict=False))
        return Group(
            name,
            rows=int(counts.sum()),
            empty=empty,
            unknown=unknown + unsure,
            shares=shares_of(dict(zip(self.classes, judged, strict=True))),
            ratings=shares_of(rated) if self.whole[:NO_TONE].any() else None,
        )

    def breakdowns(self) -> list[Breakdown]:
        breakdowns = []
        for grouping, counts in zip(self.groupings, self.groups, strict=True):
            groups = list(map(self.group, grouping.names, counts))
            breakdowns.append(Breakdown(grouping.column, grouping.period, grouping.ordered, groups))
        return breakdowns
