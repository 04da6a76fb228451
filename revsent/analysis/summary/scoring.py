"""One batch's answers, toward each review as a whole and toward each topic that it mentions."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from revsent.arrays import Floats, Ints
from revsent.model import Model
from revsent.predictions import Rule
from revsent.texts import Texts
from revsent.topics import Topic

WHOLE = -1  # in place of a topic's number, so a table by topic keeps its last column for it
IDEAL_BYTES = 120  # a review that says something, and can be quoted whole
SURE = 0.97  # beyond this chance, a more extreme review is no better an example


class Scored(NamedTuple):
    """The arrays have an entry for each review, in order, and then for each mention."""

    rows: Ints
    topics: Ints
    codes: Ints  # places in the predictions' `answers`, or one more for an empty review
    merit: Floats  # as a quotation
    forms: Counter[tuple[int, str]]
    languages: Counter[str]
    unsupported: int

    @property
    def review_codes(self) -> Ints:
        return self.codes.compress(self.topics == WHOLE)


def _merit(confidence: Floats, lengths: Ints) -> Floats:
    """Clear reviews of a middling length come first."""
    distance = np.abs(np.log((lengths + 1) / IDEAL_BYTES))
    merit: Floats = np.minimum(confidence, SURE) - 0.05 * distance
    return merit.astype(np.float32)


def score(model: Model, texts: Texts, topics: tuple[Topic, ...], rule: Rule) -> Scored:
    whole, feelings = model.score_topics(texts, topics, rule)
    toward, is_blank = feelings.predictions, texts.blank()
    rows = np.append(np.arange(len(texts)), feelings.rows)
    numbers = np.append(np.full(len(texts), WHOLE), feelings.topics)
    codes = np.append(np.where(is_blank, len(whole.answers), whole.codes), toward.codes)

    in_review = whole.probabilities[feelings.rows, toward.winners]  # a mixed one is a poor example
    in_mention = 0.7 * toward.probabilities.max(axis=1) + 0.3 * in_review
    confidence = np.append(whole.probabilities.max(axis=1), in_mention)

    has_language = whole.languages != ""
    return Scored(
        rows.astype(np.int32),
        numbers.astype(np.int32),
        codes.astype(np.int16),
        _merit(confidence, texts.lengths.take(rows)),
        feelings.forms,
        Counter(whole.languages[whole.known & has_language].tolist()),
        int(np.count_nonzero(~has_language & ~is_blank)) if model.language else 0,
    )
