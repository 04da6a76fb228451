"""The counts behind a summary, added up a batch at a time."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from revsent.analysis.summary import Breakdown, Group
from revsent.analysis.summary.groups import Grouping, shares_of
from revsent.analysis.summary.quotations import merits
from revsent.analysis.summary.ratings import NO_TONE
from revsent.arrays import Floats, Ints
from revsent.classes import NEGATIVE, NEUTRAL, POLARITIES, tones_of
from revsent.model import UNKNOWN, UNSURE, Model, Rule
from revsent.texts import Texts
from revsent.topics import Topic

EMPTY = "empty"
COMPLAINT, NO_OPINION = POLARITIES.index(NEGATIVE), POLARITIES.index(NEUTRAL)


@dataclass(frozen=True)
class Verdicts:
    """Answers about some rows of a batch. Codes are places in `Tally.answers`."""

    rows: Ints
    topics: Ints  # one past the last topic stands for the review as a whole
    codes: Ints
    merit: Floats  # as a quotation


@dataclass(frozen=True)
class Scored:
    reviews: Verdicts
    mentions: Verdicts
    forms: Counter[tuple[int, str]]
    languages: Counter[str]
    unsupported: int


def score(model: Model, texts: Texts, topics: tuple[Topic, ...], rule: Rule) -> Scored:
    whole, feelings = model.score_topics(texts, topics, rule)
    codes, blank, lengths = whole.codes, texts.blank(), texts.lengths
    codes[blank] = len(whole.answers)
    everything = np.full(len(texts), len(topics), np.int32)
    merit = merits(whole.probabilities.max(axis=1), lengths)
    reviews = Verdicts(
        np.arange(len(texts), dtype=np.int32), everything, codes.astype(np.int8), merit
    )

    toward = feelings.predictions
    in_review = whole.probabilities[feelings.rows, toward.winners]  # a mixed one is a poor example
    confidence = 0.7 * toward.probabilities.max(axis=1) + 0.3 * in_review
    mentions = Verdicts(
        feelings.rows.astype(np.int32),
        feelings.topics.astype(np.int32),
        toward.codes.astype(np.int8),
        merits(confidence, lengths.take(feelings.rows)),
    )
    languages = Counter(whole.languages[whole.known].tolist())
    del languages[""]
    unsupported = np.count_nonzero((whole.languages == "") & ~blank) if model.language else 0
    return Scored(reviews, mentions, feelings.forms, languages, int(unsupported))


def _count(table: Ints, *indices: Ints) -> None:
    np.add.at(table.ravel(), np.ravel_multi_index(indices, table.shape), 1)


class Tally:
    def __init__(self, classes: tuple[str, ...], n_topics: int, groupings: list[Grouping]) -> None:
        self.classes, self.groupings = classes, groupings
        self.answers = (*classes, UNKNOWN, UNSURE, EMPTY)
        tones = [POLARITIES.index(tone) for tone in tones_of(classes) or ()]
        self.tone_of = np.array(tones + [NO_TONE] * (len(self.answers) - len(tones)))
        # An answer with no tone, such as `unsure`, gives no opinion.
        self._side_of = np.where(self.tone_of == NO_TONE, NO_OPINION, self.tone_of)

        def zeros(*shape: int) -> Ints:
            return np.zeros(shape, np.intp)

        self.whole = zeros(NO_TONE + 1, len(self.answers))  # by rating and answer
        self.groups = [zeros(len(each.names), *self.whole.shape) for each in groupings]
        self.complaints = [zeros(len(each.names), n_topics + 1) for each in groupings]
        self.mentions = zeros(n_topics, len(self.answers))
        self.forms: Counter[tuple[int, str]] = Counter()
        self.languages: Counter[str] = Counter()
        self.unsupported = 0

    def sides(self, verdicts: Verdicts) -> Ints:
        return self._side_of.take(verdicts.codes)

    def mentions_by_side(self) -> Ints:
        """(n_topics, 3): negative, neutral and positive."""
        counts: Ints = self.mentions @ np.eye(len(POLARITIES), dtype=np.intp)[self._side_of]
        return counts

    def add(self, scored: Scored, groups: list[Ints], ratings: Ints) -> None:
        """`groups` holds each review's group in each grouping, and `ratings` its rating's tone."""
        _count(self.whole, ratings, scored.reviews.codes)
        _count(self.mentions, scored.mentions.topics, scored.mentions.codes)
        for group, answers, complaints in zip(groups, self.groups, self.complaints, strict=True):
            _count(answers, group, ratings, scored.reviews.codes)
            for verdicts in (scored.reviews, scored.mentions):
                complains = self.sides(verdicts) == COMPLAINT
                _count(complaints, group[verdicts.rows[complains]], verdicts.topics[complains])
        self.forms.update(scored.forms)
        self.languages.update(scored.languages)
        self.unsupported += scored.unsupported

    def words(self, topic: int) -> list[str]:
        """The forms of a topic that were found, commonest first."""
        found = [(-n, form) for (number, form), n in self.forms.items() if number == topic]
        return [form for _, form in sorted(found)]

    def reviews_with_text(self) -> list[Ints]:
        """By group, for each grouping."""
        return [counts[:, :, :-1].sum(axis=(1, 2)) for counts in self.groups]

    def ratings_by_tone(self) -> Ints:
        """The ratings' tones down, and the model's across."""
        counts: Ints = self.whole @ np.eye(NO_TONE + 1, dtype=np.intp)[self.tone_of]
        return counts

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
        return [
            Breakdown(
                each.column, each.period, each.ordered, list(map(self.group, each.names, counts))
            )
            for each, counts in zip(self.groupings, self.groups, strict=True)
        ]
