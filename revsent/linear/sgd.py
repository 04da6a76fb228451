"""Stochastic gradient descent on the cross-entropy, with a step size for each term."""

from dataclasses import replace

import numpy as np

from revsent.arrays import Floats
from revsent.linear.logistic import Linear, Problem, activate
from revsent.linear.matrix import Matrix
from revsent.linear.naive_bayes import TermStatistics

BIAS_RATE = 0.3
SLOPE = 0.1  # a typical ŷ(1 - ŷ)
BATCH_ROWS = 128
MIN_BATCHES = 48  # with few rows, smaller batches give enough steps


def _damped(row_weights: Floats, x: Matrix, step_sizes: Floats) -> Floats:
    """The rows' weights, lowered so that no row's own step overshoots (implicit SGD).

    A step moves the row's own z by reach · (y - ŷ), where reach = weight · Σ step size · x². Taking
    the error after the step, not before it, divides the step by 1 + reach · ŷ(1 - ŷ).
    """
    reach = row_weights * np.concatenate([chunk.squared() @ step_sizes for _, chunk in x.chunks()])
    return row_weights / (1 + SLOPE * reach)  # type: ignore[no-any-return]


def sgd_epoch(problem: Problem, statistics: TermStatistics, rate: float, model: Linear) -> Linear:
    """One pass over the rows from `model`, in which the rate α falls in a line to zero.

    For each batch, the textbook step with two preconditioners: w ← w - α D xᵀ(ŷ - y) S, where D is
    the terms' step sizes and S the classes' similarity. There is no penalty: stopping early keeps
    the weights small, as L2 does, so each further pass is less regularised.
    """
    x, y = problem.x, problem.y
    size = int(np.clip(len(x) // MIN_BATCHES, 1, BATCH_ROWS))
    # Single precision keeps twice as many weights in the cache.
    weights, bias = model.weights.astype(np.float32, order="F"), model.bias
    step_sizes = statistics.step_sizes.astype(np.float32)
    decayed = problem.sample_weight * np.linspace(1, 0, len(x), endpoint=False)
    row_weights = _damped(decayed, x, rate * step_sizes)
    for first in range(0, len(x), size):
        rows = slice(first, first + size)
        batch = x[rows].astype(np.float32)
        z = batch @ weights + bias + problem.offset[rows]
        errors = (activate(z) - y[rows]) * row_weights[rows, None]
        bias = bias - errors.sum(axis=0) * (BIAS_RATE / max(size, 8))
        scaled = replace(batch, data=batch.data * step_sizes.take(batch.indices, mode="wrap"))
        scaled.T.add_product(-rate * errors @ statistics.class_similarity, out=weights)
    return Linear(weights.astype(float), bias)
