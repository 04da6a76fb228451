"""The cheap models that the default fit blends, from heavily to lightly regularised."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.linear.blend import fit_blend
from revsent.linear.logistic import Linear, Problem
from revsent.linear.matrix import Matrix
from revsent.linear.solvers import converge
from revsent.linear.stochastic import Evidence, descend, weigh_evidence
from revsent.training.dataset import Dataset
from revsent.training.start import Start

RIDGE = 0.25  # L2 on a dense block, for each of its columns, over the number of rows
FIRST_RATE, SECOND_RATE, CORRECTION_RATE = 3.0, 10.0, 1.0
START = "start"

FirstPass = tuple[Evidence, Linear]


@dataclass(frozen=True)
class Member:
    name: str
    usual: float  # its share of the blend when the held-out rows say nothing
    linear: Linear  # over the columns from `first` on
    first: int = 0
    needs_start: bool = False

    def widened(self, width: int) -> Linear:
        """The model over every column."""
        weights = np.zeros((width, len(self.linear.bias)), order="F")
        weights[self.first : self.first + len(self.linear.weights)] = self.linear.weights
        return Linear(weights, self.linear.bias)


def _fit_dense(problem: Problem, block: Floats) -> Linear:
    """L2 on standardised columns, with the standardising folded back into the weights."""
    mean, spread = block.mean(axis=0), block.std(axis=0)
    spread[spread < 1e-9] = 1
    standard = replace(problem, x=Matrix.from_dense((block - mean) / spread))
    l2 = max(1, RIDGE * block.shape[1]) / problem.importance.sum()
    fitted = converge(standard, l2=l2, tolerance=1e-5)
    weights = fitted.weights / spread[:, None]
    return Linear(weights, fitted.bias - (weights * mean[:, None]).sum(axis=0))


def first_pass(data: Dataset, held_out: Bools) -> FirstPass | None:
    if not data.vocabulary:
        return None
    problem = replace(data.problem.without(held_out), x=data.terms)
    evidence = weigh_evidence(problem, data.vocabulary.trust(), data.variety)
    return evidence, descend(problem, evidence, FIRST_RATE)


def fit_members(
    data: Dataset, start: Start | None, held_out: Bools, begun: FirstPass | None
) -> Iterator[Member]:
    """Every candidate, fitted without the held-out rows."""
    problem = replace(data.problem.without(held_out), x=data.terms)
    x, k = problem.x, problem.y.shape[1]
    if start:  # its scores are added to those of this empty model
        yield Member(START, 1.0, Linear(np.zeros((0, k)), problem.base_rate()), needs_start=True)
    if begun:
        evidence, light = begun
        yield Member("naive Bayes", 0.3, Linear(evidence.ratios, np.zeros(k)))
        yield Member("one pass", 0.2, light)
        yield Member("two passes", 0.7, descend(problem, evidence, SECOND_RATE, light))
        if start:
            scores = start.scores[None] + problem.base_rate()
            calibrate = fit_blend(scores, problem.y, problem.importance * ~start.seen, np.ones(1))
            given = replace(problem, offset=calibrate(scores))
            corrections = descend(given, evidence, CORRECTION_RATE)
            yield Member("corrections", 0.5, corrections, needs_start=True)
    first = x.width
    for features in data.dense:
        block = data.block[:, first - x.width :][:, : len(features.names)]
        yield Member(features.kind, 0.5 if first else 1.0, _fit_dense(problem, block), first)
        first += len(features.names)
