"""What a model says of some reviews, and the rule by which its scores become labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from revsent.arrays import Bools, Floats, Ints, Strings
from revsent.classes import NEGATIVE, POLARITIES, POSITIVE
from revsent.errors import RevsentError, option
from revsent.linear.logistic import probabilities, sigmoid

UNKNOWN, UNSURE = "unknown", "unsure"


def has_one_score(classes: tuple[str, ...]) -> bool:
    """Whether one z sets the last class against the first: with two, or with neutral between."""
    return len(classes) == 2 or classes == POLARITIES


@dataclass(frozen=True)
class Rule:
    """How probabilities become a label."""

    threshold: float | None = None  # the `probability` from which the last class beats the first
    min_confidence: float = 0  # below this chance, the winner is `unsure`
    binary: bool = False  # never answer neutral

    @classmethod
    def of(cls, threshold: float | None, min_confidence: float, classes: str) -> Rule:
        if classes not in ("auto", "binary"):
            raise RevsentError(f"{option('classes')} must be auto or binary.")
        return cls(threshold, min_confidence, classes == "binary")

    def check(self, classes: tuple[str, ...]) -> None:
        if not (0 <= (self.threshold or 0) <= 1 and 0 <= self.min_confidence <= 1):
            raise RevsentError(
                f"{option('threshold')} and {option('min_confidence')} are probabilities, "
                "from 0 to 1."
            )
        if (self.threshold is not None or self.binary) and not has_one_score(classes):
            given = option("classes", "binary") if self.binary else option("threshold")
            raise RevsentError(
                f"{given} needs a model of negative and positive, and this one has "
                f"{len(classes)} other classes. Leave it out, or use {option('min_confidence')}."
            )

    def classes_of(self, classes: tuple[str, ...]) -> tuple[str, ...]:
        """The classes that a model with these can answer."""
        return (NEGATIVE, POSITIVE) if self.binary and classes == POLARITIES else classes


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """One entry a review in each array, in the order of the input."""

    classes: tuple[str, ...]
    scores: Floats  # (n_reviews, k)
    known: Bools  # whether the model recognised anything in the review
    languages: Strings  # of the model that read each review; empty for one of no language
    rule: Rule = field(default_factory=Rule)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Predictions(labels={self.labels!r}, probability={self.probability!r})"

    def __getitem__(self, rows: Ints | Bools) -> Predictions:
        arrays = self.scores[rows], self.known[rows], self.languages[rows]
        return Predictions(self.classes, *arrays, self.rule)

    def binary(self) -> Predictions:
        """The same predictions with no neutral class: positive against negative, by z."""
        if self.classes != POLARITIES:
            return self
        return replace(self, classes=(NEGATIVE, POSITIVE), scores=self.z[:, None])

    def under(self, rule: Rule) -> Predictions:
        """The same scores, answered by this rule."""
        predictions = self if rule is self.rule else replace(self, rule=rule)
        return predictions.binary() if rule.binary else predictions

    @cached_property
    def probabilities(self) -> Floats:
        """(n_reviews, n_classes), with columns in the order of `classes`."""
        return probabilities(self.scores)

    @cached_property
    def z(self) -> Floats:
        """xw + b: positive's less negative's, or the second of two classes', or the winner's."""
        scores = self.scores
        z: Floats = (
            scores[:, 2] - scores[:, 0] if self.classes == POLARITIES else scores.max(axis=1)
        )
        return z

    @cached_property
    def probability(self) -> Floats:
        """ŷ = σ(z), or the winner's chance where there is no one z."""
        return sigmoid(self.z) if has_one_score(self.classes) else self.probabilities.max(axis=1)

    @property
    def winners(self) -> Ints:
        """The number of each review's class, whether or not it is known or sure."""
        scores, threshold = self.scores, self.rule.threshold
        if not has_one_score(self.classes):
            best: Ints = scores.argmax(axis=1)
            return best
        is_last = self.z >= 0 if threshold is None else self.probability >= threshold
        winners = is_last.astype(np.intp)
        if self.classes == POLARITIES:
            winners += winners
            winners[scores[:, 1] > np.maximum(scores[:, 0], scores[:, 2])] = 1
        return winners

    @property
    def answers(self) -> tuple[str, ...]:
        return (*self.classes, UNKNOWN, UNSURE)

    @property
    def codes(self) -> Ints:
        """Each review's label, as an index into `answers`."""
        codes = self.winners
        if self.rule.min_confidence:
            codes[self.probabilities.max(axis=1) < self.rule.min_confidence] = len(self.classes) + 1
        codes[~self.known] = len(self.classes)
        return codes

    @property
    def labels(self) -> Strings:
        """A class, `unknown` or `unsure`."""
        return np.array(self.answers)[self.codes]

    @property
    def language(self) -> NDArray[Any]:
        """Each review's ISO 639-1 code, or None if it is unknown or the model names no language."""
        codes = self.languages.astype(object)
        codes[~self.known | (self.languages == "")] = None
        return codes

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """Columns for a data frame, as in `frame.assign(**predictions.to_dict())`."""
        columns: dict[str, NDArray[Any]] = {"predicted": self.labels}
        columns["probability"] = self.probability
        if len(self.classes) > 2:
            names = [f"probability_{name}" for name in self.classes]
            columns |= dict(zip(names, self.probabilities.T, strict=True))
        return columns

    def to_pandas(self, index: Any = None) -> Any:
        return import_module("pandas").DataFrame(self.to_dict(), index=index)

    def to_polars(self) -> Any:
        return import_module("polars").DataFrame(self.to_dict())


def join(parts: Sequence[Predictions]) -> Predictions:
    """One batch after another."""
    if len(parts) == 1:
        return parts[0]
    return replace(
        parts[0],
        scores=np.vstack([part.scores for part in parts]),
        known=np.concatenate([part.known for part in parts]),
        languages=np.concatenate([part.languages for part in parts]),
    )


def merge(rows: Sequence[Ints], parts: Sequence[Predictions]) -> Predictions:
    """The parts of one batch, which hold these rows of it, back in its order."""
    if len(parts) == 1:
        return parts[0]
    places = np.concatenate(rows)
    order = np.empty_like(places)
    order[places] = np.arange(len(places))
    return join(parts)[order]
