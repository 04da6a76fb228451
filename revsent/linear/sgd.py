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


def row_reach(x: Matrix, step_sizes: Floats) -> Floats:
    """Σ step size · x² for each row: how far a step of 1 on that row moves its own z."""
    single = step_sizes.astype(np.float32)
    return np.concatenate([chunk.squared() @ single for _, chunk in x.chunks()])


def sgd_epoch(
    problem: Problem, statistics: TermStatistics, reach: Floats, rate: float, model: Linear
) -> Linear:
    """One pass over the rows from `model`, in which the rate α falls in a line to zero.

    For each batch, the textbook step with two preconditioners: w ← w - α D xᵀ(ŷ - y) S, where D is
    the terms' step sizes and S the classes' similarity. There is no penalty: stopping early keeps
    the weights small, as L2 does, so each further pass is less regularised.

    Taking a row's error after its step, not before (implicit SGD), divides the step by
    1 + α · reach · ŷ(1 - ŷ). That keeps a heavy row, or one of rare terms, from overshooting.
    """
    x, y = problem.x, problem.y
    size = int(np.clip(len(x) // MIN_BATCHES, 1, BATCH_ROWS))
    # Single precision keeps twice as many weights in the cache.
    weights, bias = model.weights.astype(np.float32, order="F"), model.bias
    step_sizes = statistics.step_sizes.astype(np.float32)
    decayed = problem.sample_weight * np.linspace(1, 0, len(x), endpoint=False)
    row_weights = decayed / (1 + SLOPE * rate * decayed * reach)
    for first in range(0, len(x), size):
        rows = slice(first, first + size)
        batch = x[rows].astype(np.float32)
        z = batch @ weights + bias + problem.offset[rows]
        errors = (activate(z) - y[rows]) * row_weights[rows, None]
        bias = bias - errors.sum(axis=0) * (BIAS_RATE / max(size, 8))
        scaled = replace(batch, data=batch.data * step_sizes.take(batch.indices, mode="wrap"))
        scaled.T.add_product(-rate * errors @ statistics.class_similarity, out=weights)
    return Linear(weights.astype(float), bias)
