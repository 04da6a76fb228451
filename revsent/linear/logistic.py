"""The model and its loss.

Scores z are (n_reviews, k). Two classes need one column, and more need one each.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.linear.matrix import Matrix

_BOTH_WAYS = np.array([-1.0, 1.0])


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + exp(-z)). Below -700 the answer is 0 to 300 places, and exp would overflow."""
    odds_against: Floats = np.exp(np.minimum(-z, 700))
    return 1 / (1 + odds_against)


def softmax(z: Floats) -> Floats:
    """exp(z) / sum(exp(z)) for each row of (n_reviews, n_classes)."""
    odds = np.exp(z - z.max(axis=1, keepdims=True))  # the shift prevents overflow and cancels out
    return odds / odds.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def activate(z: Floats) -> Floats:
    """ŷ, in the shape of z."""
    return sigmoid(z) if z.shape[1] == 1 else softmax(z)


def probabilities(z: Floats) -> Floats:
    """The chance of every class: (n_reviews, n_classes)."""
    return sigmoid(z * _BOTH_WAYS) if z.shape[1] == 1 else softmax(z)


def targets(labels: Ints, n_classes: int) -> Floats:
    """y, in the shape of z: 1 for a review's class, else 0."""
    return np.asfortranarray(np.eye(n_classes)[labels, int(n_classes == 2) :])


def cross_entropy(z: Floats, y: Floats) -> Floats:
    """-(y log ŷ + (1 - y) log(1 - ŷ)) for each review, or -Σ y log ŷ for more classes.

    Written as log Σ exp(z) - Σ yz, which never takes the logarithm of 0.
    """
    total = np.logaddexp(0, z[:, 0]) if z.shape[1] == 1 else _log_sum_exp(z)
    return total - (y * z).sum(axis=1)  # type: ignore[no-any-return]


def _log_sum_exp(z: Floats) -> Floats:
    top = z.max(axis=1)
    return top + np.log(np.exp(z - top[:, None]).sum(axis=1))  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Linear:
    """z = xw + b."""

    weights: Floats  # (n_features, k)
    bias: Floats  # (k,)

    def __call__(self, x: Matrix) -> Floats:
        return x @ self.weights + self.bias


@dataclass(frozen=True)
class Problem:
    """What a solver fits."""

    x: Matrix
    y: Floats  # (n_reviews, k); values between 0 and 1 are soft labels
    sample_weight: Floats  # (n_reviews,): each review's weight in the mean; 0 leaves it out
    offset: Floats  # (n_reviews, k): the scores of a model to start from, or zeros
    transposed: Matrix | None = None  # xᵀ, if it has been made

    def for_many_steps(self) -> Self:
        """With each cell of x once, and xᵀ sorted, a gradient takes a third less time."""
        x = self.x.canonical()
        return replace(self, x=x, transposed=x.transpose())

    def without(self, held_out: Bools) -> Self:
        return replace(self, sample_weight=self.sample_weight * ~held_out)

    def zeros(self) -> Linear:
        k = self.y.shape[1]
        return Linear(np.zeros((self.x.width, k), order="F"), np.zeros(k))

    def base_rate(self) -> Floats:
        """The best bias for a model with no weights: (k,)."""
        share = (self.sample_weight[:, None] * self.y).sum(axis=0) / self.sample_weight.sum()
        odds = (share + 1e-3) / (1.001 - share if len(share) == 1 else 1)
        return np.asarray(np.log(odds))

    def loss(self, model: Linear) -> tuple[float, Linear]:
        """The mean cross-entropy, and its gradient: (ŷ - y) x for w, and ŷ - y for b."""
        loss, errors = mean_loss(model(self.x) + self.offset, self.y, self.sample_weight)
        transposed = self.transposed or self.x.T
        return loss, Linear(transposed @ errors, errors.sum(axis=0))


def mean_loss(z: Floats, y: Floats, sample_weight: Floats) -> tuple[float, Floats]:
    """The weighted mean cross-entropy, and its gradient by z.

    The slope of log Σ exp(z) is softmax(z), and that of Σ yz is y, so each row's is ŷ - y.
    """
    share = sample_weight / sample_weight.sum()
    return float((cross_entropy(z, y) * share).sum()), (activate(z) - y) * share[:, None]
