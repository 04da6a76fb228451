"""How any word of any of the languages feels, judged from its vector.

A multilingual encoder puts translations side by side, so a regression from its vectors to the
weights that reviews taught, and to the examples' words, carries over to words that none did.
"""

from functools import cache

import numpy as np
import wordfreq
from encoders import WORDS

from revsent.arrays import Floats

COMMON_WORDS = {"en": 50_000}  # and 30,000 of each other language
NOISE = 0.5
RANDOM_FEATURES, RIDGE = 2000, 100.0


@cache
def common_words(language: str) -> list[str]:
    words = wordfreq.top_n_list(language, COMMON_WORDS.get(language, 30_000))
    return [word for word in words if word.isalpha()]


class Projection:
    """Ridge regression on the vectors and on random hinges of them, which let it bend."""

    def __init__(self, targets: dict[str, tuple[float, float]]) -> None:
        """`targets` has each known word's weight, and how much that counts."""
        vectors = WORDS(list(targets))
        self._mean, self._deviation = vectors.mean(axis=0), vectors.std(axis=0)
        shape = vectors.shape[1], RANDOM_FEATURES
        self._directions = np.random.default_rng(0).normal(0, shape[0] ** -0.5, shape)
        y, weight = np.array(list(targets.values()), np.float32).T
        x = self._features(vectors) * np.sqrt(weight)[:, None]
        gram = (x.T @ x).astype(float) + RIDGE * np.eye(x.shape[1])
        self._weights = np.linalg.solve(gram, x.T @ (y * np.sqrt(weight))).astype(np.float32)

    def _features(self, vectors: Floats) -> Floats:
        standard = (vectors - self._mean) / self._deviation
        hinges = np.maximum(standard @ self._directions.astype(np.float32) - 0.5, 0)
        return np.hstack([standard / 4, hinges / 2, np.ones((len(vectors), 1), np.float32)])

    def __call__(self, language: str) -> dict[str, float]:
        """Each common word's weight. The encoder sees a language as a whole as a little positive or
        negative, so they are centred, and what is left near zero is noise."""
        words = common_words(language)
        weights = self._features(WORDS(words)) @ self._weights
        weights -= np.average(weights[200:], weights=1 / np.arange(200, len(words)))
        return dict(zip(words, (weights - weights.clip(-NOISE, NOISE)).tolist(), strict=True))
