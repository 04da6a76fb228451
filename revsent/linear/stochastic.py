"""The default solver for terms: stochastic gradient descent, with steps sized by naive Bayes.

The constants were chosen on splits of ten training sets, in three languages and from 100 rows up.
"""

from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Floats
from revsent.linear.logistic import Linear, Problem, activate

SMOOTHING = 1.5  # uses added to every class's count of a term
BIAS_RATE = 0.3
BATCH_ROWS = 128
MIN_BATCHES = 48  # with few rows, smaller batches give enough steps


@dataclass(frozen=True)
class Evidence:
    """What counting alone says of each term."""

    uses: Floats  # (n_terms,)
    ratios: Floats  # (n_terms, k): naive Bayes' log-count ratios
    steps: Floats  # (n_terms,): how fast its weight may move
    kinship: Floats  # (k, k): how much one class learns from another's error
    variety: Floats  # (n_reviews,)


def weigh_evidence(problem: Problem, trust: Floats, variety: Floats) -> Evidence:
    """A term that the classes use unequally gets long steps, and a common one short steps.

    That acts like L2 on columns scaled by their log-count ratios (Wang and Manning 2012).
    `trust` (n_terms,) scales each term's say. `variety` (n_reviews,) scales each review's, so that
    one word pasted a thousand times is not taken for a thousand witnesses.
    """
    x, y = problem.x, problem.y
    members = np.hstack([1 - y, y]) if y.shape[1] == 1 else y
    # Undoing x's scale, whose counts are in halves, gives (n_terms, n_classes) plain counts.
    counted = members * ((problem.importance > 0) * variety / x.scale / 2)[:, None]
    usage = x.T @ counted
    n_classes, uses = usage.shape[1], usage.sum(axis=1)
    class_shares = (usage.sum(axis=0) + 1) / (uses.sum() + n_classes)
    ratios = np.log(usage / (class_shares * n_classes) + SMOOTHING)
    ratios -= ratios.mean(axis=1, keepdims=True)
    if n_classes == 2:
        ratios, kinship = 2 * ratios[:, 1:], np.ones((1, 1))
        telling = np.abs(ratios[:, 0])
    else:
        # Classes that favour the same terms, as four and five stars do, share what they learn.
        kinship = np.einsum("ti,tj->ij", ratios * uses[:, None], ratios) + 1e-9 * np.eye(n_classes)
        kinship *= (n_classes - 1) / 2 / np.trace(kinship)
        shared = 2 * np.einsum("ti,ij->tj", ratios, kinship)
        ratios, telling = shared, 2 * np.sqrt(np.abs((shared * ratios).mean(axis=1)))
    steps = trust * (telling + 0.05) ** 1.5 / np.sqrt(uses + 1)
    steps *= (uses.sum() + 1e-9) / ((steps * uses).sum() + 1e-9)  # 1 for the average use
    return Evidence(uses, np.asfortranarray(ratios * trust[:, None]), steps, kinship, variety)


def descend(
    problem: Problem, evidence: Evidence, rate: float, start: Linear | None = None
) -> Linear:
    """One pass over the rows, in which the rate falls to zero.

    Stopping early keeps weights small, as a penalty does, so each pass is less regularised.
    """
    x, y = problem.x, problem.y
    size = int(np.clip(len(x) // MIN_BATCHES, 1, BATCH_ROWS))
    weights, steps = np.zeros((y.shape[1], x.width), np.float32), evidence.steps.astype(np.float32)
    bias = np.zeros(y.shape[1]) if problem.offset.any() else problem.base_rate()
    if start:
        weights[:], bias = start.weights.T, start.bias
    say = problem.importance * evidence.variety
    fading = (say * np.linspace(1, 0, len(x), endpoint=False))[:, None]
    for first in range(0, len(x), size):
        rows = slice(first, first + size)
        batch = x[rows]
        columns, counts = batch.indices.astype(np.intp), batch.data.astype(np.float32)
        z = replace(batch, indices=columns, data=counts) @ weights.T
        errors = (activate(z + bias + problem.offset[rows]) - y[rows]) * fading[rows]
        bias = bias - errors.sum(axis=0) * (BIAS_RATE / max(size, 8))
        moves = (errors @ evidence.kinship * (-rate * batch.scale[:, None])).astype(np.float32)
        counts *= steps.take(columns, mode="wrap")
        for class_weights, move in zip(weights, moves.T, strict=True):
            np.add.at(class_weights, columns, move.repeat(batch.lengths) * counts)
    return Linear(weights.T.astype(float), bias)
