"""Soft labels for English sentences, from a stronger model.

The teacher is two logistic regressions on e5-small-v2's sentence vectors, fitted to short texts
that people labelled: positive against negative, and an opinion against none.
"""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from encoders import SENTENCES
from public_data import draw, has_neutral, read, sentences

from revsent.arrays import Floats
from revsent.linear.logistic import Linear

LESSONS = (
    "dynasent restaurants review_sentences spot_sentences sst5 tweets brand_tweets pros_cons apps "
    "play_store fast_food grocery_delivery phone_india games film_critics stackoverflow editorials"
).split()
LESSON_SIZE = 3000
SENTENCE_COUNTS = {
    "amazon": 60_000,
    "hotels": 30_000,
    "imdb": 25_000,
    "tweets": 35_000,
    **dict.fromkeys(["games", "metacritic", "threads_app"], 10_000),
    **dict.fromkeys(["grocery_delivery", "play_store"], 15_000),
    **dict.fromkeys("fast_food pet_insurance instruments employers professors".split(), 10_000),
    **dict.fromkeys("beauty fine_food doctors phone_india ice_cream zomato".split(), 5000),
}


def fit_on_vectors(x: Floats, y: Floats, l2: float, weight: Floats | None = None) -> Linear:
    """Logistic regression by Newton's method, which takes few steps with so few columns."""
    mean, deviation = x.mean(axis=0), x.std(axis=0)
    x = np.column_stack([(x - mean) / deviation, np.ones(len(x), x.dtype)])
    weight = np.full(len(y), 1 / len(y)) if weight is None else weight / weight.sum()
    penalty = 2 * l2 * np.diag(np.append(np.ones(len(mean)), 0))
    w = np.zeros(x.shape[1])
    for _ in range(8):
        chance = 1 / (1 + np.exp(-x @ w.astype(x.dtype)))
        curvature = (weight * chance * (1 - chance)).astype(x.dtype)
        gradient = x.T @ (weight * (chance - y)).astype(x.dtype) + penalty @ w
        w -= np.linalg.solve(x.T @ (x * curvature[:, None]) + penalty, gradient)
    weights = w[:-1] / deviation
    return Linear(weights[:, None], w[-1:] - weights @ mean)


def score(linear: Linear, x: Floats) -> Floats:
    return x @ linear.weights[:, 0].astype(x.dtype) + linear.bias[0]


def lesson(data: Path, source: str) -> list[str]:
    return draw((text for text, _ in read(data, source) if len(text) <= 200), LESSON_SIZE)


def source_sentences(data: Path, source: str) -> list[str]:
    parts = (part for text, _ in read(data, source) for part in sentences(text))
    return draw(parts, SENTENCE_COUNTS[source])


class Teacher:
    def __init__(self, data: Path, left_out: Collection[str] = ()) -> None:
        texts, chances, can_be_neutral = [], [], []
        for source in sorted(set(LESSONS) - set(left_out)):
            chance_of, own = dict(read(data, source)), lesson(data, source)
            texts += own
            chances += [chance_of[text] for text in own]
            can_be_neutral += [has_neutral(source)] * len(own)
        x, y, trusted = SENTENCES(texts), np.array(chances), np.array(can_be_neutral)
        self._polarity = fit_on_vectors(x, y, 2e-3, np.where(y == 0.5, 0.5, 1))
        weight = np.where(trusted, 1, 0.3 * (y != 0.5))
        self._opinion = fit_on_vectors(x, y != 0.5, 2e-3, weight)

    def judge(self, texts: list[str]) -> dict[str, tuple[float, float]]:
        """For each text, the scores of positive and of an opinion."""
        x = SENTENCES(texts)
        pairs = zip(
            score(self._polarity, x).tolist(), score(self._opinion, x).tolist(), strict=True
        )
        return dict(zip(texts, pairs, strict=True))
