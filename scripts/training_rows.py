"""The rows that a built-in model learns from: one list for polarity, and one for opinion."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import teacher
from examples import examples, listed
from public_data import ASPECTS, Review, has_neutral, read, sentences

from revsent.linear.logistic import sigmoid
from revsent.text.rules import rules_for

MOST_REVIEWS = {"hotels": 15_000, "games": 30_000}
# How much a row counts. Large or narrow sources count less, and rows made to be hard count more.
WEIGHTS = {
    **{f"aspects/{name}": 2.5 for name in ASPECTS},
    "dynasent": 2,
    "imdb_rewritten": 2,
    "review_sentences": 2,
    "spot_sentences": 2,
    "games": 0.5,
    "hotels": 0.6,
    "pros_cons": 0.5,
    "professors": 0.4,
    "sst_phrases": 0.5,
    "goemotions": 0.6,
}
NEUTRAL_WEIGHT, SENTENCE_WEIGHT = 0.5, 1.5
MOST_BALANCING, MOST_BALANCING_ELSEWHERE = 3.0, 1.8  # the most that a rare class is weighed up
TEACHER_DOUBT, TEACHER_SHARPNESS = 0.2, 1.2
TEACHER_SAY = 0.4  # in the label of a short review that it has also read
REVIEW_HINT = 0.5  # a sentence leans the way of the review that it is from
COPIES = 3  # of a word or an example, since a term must occur that often
EXAMPLE_WEIGHT, EXAMPLE_WEIGHT_ELSEWHERE, NEGATION_WEIGHT = 3.0, 1.5, 0.4
LEAST_NEGATED = 2.5  # the weight from which a word is taken to be reversed by a negator
RATED_OPINIONS = 3000  # from each source with no neutral class


class Row(NamedTuple):
    text: str
    target: float  # the chance of positive, or of an opinion
    weight: float
    source: str


Rows = tuple[list[Row], list[Row]]


def _chance(z: float) -> float:
    return float(sigmoid(np.array(z)))


def _soft(z: float, hint: float = 0) -> float:
    """The teacher's score as a chance. One that is near zero becomes exactly neutral."""
    return _chance(TEACHER_SHARPNESS * np.sign(z) * max(abs(z) - TEACHER_DOUBT, 0) + hint)


def _polarity_rows(reviews: list[Review], source: str, most: float) -> list[Row]:
    """Positive and negative weigh the same, as far as the rarer has rows enough."""
    positive = np.mean([chance > 0.5 for _, chance in reviews if chance != 0.5])
    rare = min(0.5 / min(positive, 1 - positive), most)
    total = rare * min(positive, 1 - positive) * WEIGHTS.get(source, 1)
    middle = NEUTRAL_WEIGHT * WEIGHTS.get(source, 1)
    by_side = {-1: total / (1 - positive), 0: middle, 1: total / positive}
    return [Row(text, chance, by_side[np.sign(chance - 0.5)], source) for text, chance in reviews]


def _opinion_rows(reviews: list[Review], source: str) -> list[Row]:
    """A rated review is an opinion, whatever its words. A middling rating is left out."""
    if has_neutral(source):
        weight = WEIGHTS.get(source, 1)
        return [Row(text, float(chance != 0.5), weight, source) for text, chance in reviews]
    if source == "sst_phrases" or source.startswith("aspects/"):
        return []
    rated = [text for text, chance in reviews if chance != 0.5 and len(text) < 1000]
    return [Row(text, 1.0, 1.0, source) for text in rated[:RATED_OPINIONS]]


def _example_rows(language: str, weight: float) -> Rows:
    polarity, opinion = [], []
    for tone, chance in (("negative", 0.03), ("neutral", 0.5), ("positive", 0.97)):
        for text in examples(language)[tone] * COPIES:
            polarity.append(Row(text, chance, weight, "examples"))
            opinion.append(Row(text, float(tone != "neutral"), EXAMPLE_WEIGHT, "examples"))
    for chance, *emoji in listed("emoji.txt"):
        polarity += [Row(each, float(chance), 4, "examples") for each in emoji * COPIES]
        opinion += [Row(each, 1.0, 1, "examples") for each in emoji * COPIES]
    return polarity, opinion


def english_rows(data: Path, sources: list[str], tutor: teacher.Teacher) -> Rows:
    polarity, opinion = _example_rows("en", EXAMPLE_WEIGHT)
    for source in sources:
        reviews = read(data, source)
        rows = _polarity_rows(reviews[: MOST_REVIEWS.get(source)], source, MOST_BALANCING)
        judged = tutor.judge(teacher.lesson(data, source)) if source in teacher.LESSONS else {}
        for row in rows:
            taught = _soft(judged[row.text][0]) if row.text in judged else row.target
            polarity.append(row._replace(target=row.target + TEACHER_SAY * (taught - row.target)))
        opinion += _opinion_rows(reviews, source)
        if source not in teacher.SENTENCE_COUNTS:
            continue
        parts = tutor.judge(teacher.source_sentences(data, source))
        for text, chance in reviews:
            for part in sentences(text):
                if part != text and part in parts:
                    z, u = parts.pop(part)
                    target = _soft(z, REVIEW_HINT * (2 * chance - 1))
                    polarity.append(Row(part, target, SENTENCE_WEIGHT, source))
                    opinion.append(Row(part, _chance(1.5 * (u - 0.5)), 0.7, "sentences"))
    return polarity, opinion


def other_rows(data: Path, sources: list[str], language: str) -> Rows:
    polarity, opinion = _example_rows(language, EXAMPLE_WEIGHT_ELSEWHERE)
    for source in sources:
        reviews = read(data, source)
        polarity += _polarity_rows(reviews, source, MOST_BALANCING_ELSEWHERE)
        opinion += _opinion_rows(reviews, source)
    return polarity, opinion


def negation_rows(language: str, weights: dict[str, float]) -> list[Row]:
    """Strong words after a negator, with the opposite label: `no rust`, `never sturdy`."""
    rules = rules_for(language)
    patterns = [f"{negator} {{}}" for negator in rules.negators.split()[:3]]
    patterns += [f"{{}} {negator}" for negator in rules.trailing_negators.split()[:3]]
    return [
        Row(pattern.format(word), 0.95 if weight < 0 else 0.05, NEGATION_WEIGHT, "negations")
        for word, weight in weights.items()
        if abs(weight) >= LEAST_NEGATED
        for pattern in patterns
    ]
