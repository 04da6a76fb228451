"""A trained model, and what it says of a batch of reviews."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Strings
from revsent.bloom import BloomFilter
from revsent.errors import RevsentError
from revsent.features import Features
from revsent.linear.logistic import Linear, probabilities
from revsent.linear.matrix import Matrix
from revsent.parallel import ordered_map
from revsent.text.tokens import Tokenized
from revsent.texts import Texts, as_texts

UNKNOWN, UNSURE = "unknown", "unsure"


@dataclass(frozen=True)
class Rule:
    """How probabilities become a label."""

    threshold: float | None = None  # the chance of the second of two classes at which it wins
    min_confidence: float = 0  # below this chance, the winner is `unsure`

    def check(self, classes: tuple[str, ...]) -> None:
        if not (0 <= (self.threshold or 0) <= 1 and 0 <= self.min_confidence <= 1):
            raise RevsentError("--threshold and --min-confidence are probabilities, from 0 to 1.")
        if self.threshold is not None and len(classes) > 2:
            raise RevsentError(
                f"--threshold needs two classes, and this model has {len(classes)}. "
                "Use --min-confidence."
            )


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """One entry a review in each array, in the order of the input."""

    classes: tuple[str, ...]
    scores: Floats  # (n_reviews, k)
    known: Bools  # whether the model recognised anything in the review
    rule: Rule = field(default_factory=Rule)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Predictions(labels={self.labels!r}, probability={self.probability!r})"

    @cached_property
    def probabilities(self) -> Floats:
        """(n_reviews, n_classes), with columns in the order of `classes`."""
        return probabilities(self.scores)

    @property
    def winners(self) -> Ints:
        """The number of each review's class, whether or not it is known or sure."""
        if len(self.classes) > 2:
            return self.scores.argmax(axis=1)  # type: ignore[no-any-return]
        if self.rule.threshold is None:
            return (self.scores[:, 0] >= 0).astype(np.intp)
        return (self.probability >= self.rule.threshold).astype(np.intp)

    @property
    def probability(self) -> Floats:
        """ŷ, the chance of the second class, for two classes. For more, the winner's chance."""
        chances = self.probabilities
        return chances[:, 1] if len(self.classes) == 2 else chances.max(axis=1)

    @property
    def z(self) -> Floats:
        """xw + b, for the same class as `probability`."""
        return self.scores.max(axis=1)  # type: ignore[no-any-return]

    @property
    def answers(self) -> tuple[str, ...]:
        return (*self.classes, UNKNOWN, UNSURE)

    @property
    def codes(self) -> Ints:
        """Each review's label, as an index into `answers`."""
        codes = self.winners
        if self.rule.min_confidence:
            sure = self.probabilities.max(axis=1) >= self.rule.min_confidence
            codes = np.where(sure, codes, len(self.classes) + 1)
        return np.where(self.known, codes, len(self.classes))

    @property
    def labels(self) -> Strings:
        """A class, `unknown` or `unsure`."""
        return np.array(self.answers)[self.codes]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Logistic regression on text. It never changes, so threads can share it."""

    classes: tuple[str, ...]
    features: Features
    linear: Linear
    training: dict[str, Any] = field(default_factory=dict)  # how it was trained, as JSON
    seen: BloomFilter | None = None

    def __repr__(self) -> str:
        return f"Model(classes={self.classes}, features={len(self.linear.weights):,})"

    @property
    def weights(self) -> Floats:
        """(n_features,) for two classes, else (n_features, n_classes)."""
        view = self.linear.weights[:, 0 if len(self.classes) == 2 else slice(None)]
        view.flags.writeable = False
        return view

    @property
    def bias(self) -> float | Floats:
        return float(self.linear.bias[0]) if len(self.classes) == 2 else self.linear.bias.copy()

    def judge(self, tokens: Tokenized, x: Matrix, rule: Rule) -> Predictions:
        return Predictions(self.classes, self.linear(x), self.features.recognise(tokens, x), rule)

    def score(self, texts: Texts, rule: Rule) -> Predictions:
        """Predictions for one batch."""
        tokens = Tokenized(texts)
        return self.judge(tokens, self.features.transform(tokens), rule)

    def predict(
        self,
        texts: str | Iterable[Any] | Texts,
        *,
        threshold: float | None = None,
        min_confidence: float = 0,
        jobs: int | None = None,
    ) -> Predictions:
        """Score a review, or any column of them. A missing value is `unknown`."""
        rule = Rule(threshold, min_confidence)
        rule.check(self.classes)
        column, size = as_texts(texts), self.features.batch_bytes
        if len(column.data) <= size:
            return self.score(column, rule)
        batches = column.batches(size)
        return join(list(ordered_map(lambda batch: self.score(batch, rule), batches, jobs)))


def join(parts: list[Predictions]) -> Predictions:
    scores, known = [part.scores for part in parts], [part.known for part in parts]
    return Predictions(parts[0].classes, np.vstack(scores), np.concatenate(known), parts[0].rule)
