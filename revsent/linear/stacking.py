"""Stacking: a second, tiny logistic regression over the scores of several base models.

Fitted on held-out rows, it chooses among the models and calibrates them in one step. A sum of
linear models is linear, so nothing of it is left at prediction time.
"""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Floats
from revsent.linear.lbfgs import minimise
from revsent.linear.logistic import mean_loss

SHARE_PRECISION, BIAS_PRECISION = 2.0, 3.0  # of the priors, when nothing else is known
INFORMATION = 0.15  # about what one row adds to such a precision: ŷ(1 - ŷ)


@dataclass(frozen=True)
class Stack:
    """z = Σ shares[m] · scores[m] + bias."""

    shares: Floats  # (n_models,), never negative
    bias: Floats  # (k,)

    def __call__(self, scores: Floats) -> Floats:
        """(n_reviews, k) from (n_models, n_reviews, k)."""
        z: Floats = np.einsum("m,mnk->nk", self.shares, scores, order="F")
        return z + self.bias


@dataclass(frozen=True)
class Prior:
    """What the stack is when the rows say nothing, and how much it takes to move it."""

    shares: Floats  # (n_models,)
    bias: Floats  # (k,)
    rows: float = 0  # how many rows have already measured the bias and the first model's share


def effective_rows(sample_weight: Floats) -> float:
    """(Σw)² / Σw²: how many equal rows these are worth (Kish 1965)."""
    return float(sample_weight.sum() ** 2 / ((sample_weight**2).sum() or 1))


def fit_stack(scores: Floats, y: Floats, sample_weight: Floats, prior: Prior) -> Stack:
    """The most probable stack, with shares = prior.shares · exp(θ) and bias = prior.bias + shift.

    With Gaussian priors, that minimises the mean cross-entropy + Σ precision · (θ, shift)² / 2n.
    With e = ∂loss/∂z, the gradient is shares[m] · Σ e · scores[m] for θ[m], and Σ e for the shift.
    """
    n_models, k, n_rows = len(prior.shares), y.shape[1], effective_rows(sample_weight)
    if not n_rows:
        return Stack(prior.shares, prior.bias)
    # With each class's scores side by side in memory, sums over the classes are many times quicker.
    scores, y = scores.swapaxes(1, 2).copy().swapaxes(1, 2), np.asfortranarray(y)
    precision = np.repeat([SHARE_PRECISION, BIAS_PRECISION], [n_models, k])
    precision[[0, *range(-k, 0)]] += INFORMATION * prior.rows
    l2 = precision / n_rows

    def unpack(point: Floats) -> Stack:
        theta, shift = point[:n_models], point[n_models:]
        return Stack(prior.shares * np.exp(np.minimum(theta, 20)), prior.bias + shift)

    def objective(point: Floats) -> tuple[float, Floats]:
        stack = unpack(point)
        loss, errors = mean_loss(stack(scores), y, sample_weight)
        by_theta = np.einsum("mnk,nk->m", scores, errors) * stack.shares
        gradient = np.concatenate([by_theta, errors.sum(axis=0)])
        return loss + float((l2 * point**2).sum()) / 2, gradient + l2 * point

    return unpack(minimise(objective, np.zeros(len(l2)), l2 + 0.2, tolerance=1e-6))
