"""A second, tiny logistic regression over the scores of several linear models.

Fitted on held-out rows, it chooses among the models and calibrates them in one step. A sum of
linear models is linear, so nothing of it is left at prediction time.
"""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Floats
from revsent.linear.lbfgs import minimise
from revsent.linear.logistic import mean_loss

# The priors' precisions: how many rows' worth of evidence it takes to move a share, and the bias.
SHARE_PRIOR, BIAS_PRIOR = 2.0, 3.0


@dataclass(frozen=True)
class Blend:
    shares: Floats  # (n_models,), never negative
    bias: Floats  # (k,)

    def __call__(self, scores: Floats) -> Floats:
        """(n_reviews, k) from (n_models, n_reviews, k)."""
        z: Floats = np.einsum("m,mnk->nk", self.shares, scores, order="F")
        return z + self.bias


def effective_rows(importance: Floats) -> float:
    """How many equal rows these are worth. Five rows weighed like ninety-five are worth few."""
    return float(importance.sum() ** 2 / ((importance**2).sum() or 1))


def fit_blend(scores: Floats, y: Floats, importance: Floats, usual: Floats) -> Blend:
    """Shares are `usual · exp(θ)`, with a Gaussian prior on θ, so few rows leave them as usual."""
    n_models, rows = len(usual), effective_rows(importance)
    if not rows:
        return Blend(usual, np.zeros(y.shape[1]))
    # With each class's scores side by side in memory, sums over the classes are many times quicker.
    scores, y = scores.swapaxes(1, 2).copy().swapaxes(1, 2), np.asfortranarray(y)
    pull = np.concatenate([np.full(n_models, SHARE_PRIOR), np.full(y.shape[1], BIAS_PRIOR)]) / rows

    def unpack(point: Floats) -> Blend:
        return Blend(usual * np.exp(np.minimum(point[:n_models], 20)), point[n_models:])

    def objective(point: Floats) -> tuple[float, Floats]:
        blend = unpack(point)
        loss, errors = mean_loss(blend(scores), y, importance)
        by_share = np.einsum("mnk,nk->m", scores, errors) * blend.shares
        slope = np.concatenate([by_share, errors.sum(axis=0)])
        return loss + float((pull * point**2).sum()) / 2, slope + pull * point

    return unpack(minimise(objective, np.zeros(len(pull)), pull + 0.2, tolerance=1e-6))
