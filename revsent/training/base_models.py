"""The cheap models that the default fit stacks, from heavily to lightly regularised."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.linear.logistic import Linear, Problem
from revsent.linear.matrix import Matrix
from revsent.linear.naive_bayes import TermStatistics, term_statistics
from revsent.linear.sgd import row_reach, sgd_epoch
from revsent.linear.solvers import fit_lbfgs
from revsent.linear.stacking import Prior, fit_stack
from revsent.training.dataset import Dataset
from revsent.training.start import Start

RIDGE = 0.25  # L2 on a dense block, for each of its columns, over the number of rows
FIRST_RATE, SECOND_RATE, RESIDUAL_RATE = 1.0, 3.0, 1.0
START, RESIDUAL = "start", "residual"


@dataclass(frozen=True)
class BaseModel:
    name: str
    prior_share: float  # its share of the stack when the held-out rows say nothing
    linear: Linear
    block: int = 0  # which block of x it reads

    @property
    def needs_start(self) -> bool:
        return self.name in (START, RESIDUAL)


@dataclass(frozen=True)
class FirstEpoch:
    statistics: TermStatistics
    reach: Floats
    linear: Linear


def _term_problem(data: Dataset, held_out: Bools) -> Problem:
    """One word pasted a thousand times is one witness, not a thousand."""
    problem = data.problem(data.blocks[0]).without(held_out)
    return replace(problem, sample_weight=problem.sample_weight * data.variety)


def _pace(data: Dataset) -> float:
    """A factor for the rates. A long review's step is shared by many terms, so it can be longer."""
    return data.pace * float(data.lengths.mean() / 20) ** 0.4  # type: ignore[no-any-return]


def first_epoch(data: Dataset, held_out: Bools) -> FirstEpoch:
    """Count the terms, and take one pass of SGD, without the held-out rows."""
    problem = _term_problem(data, held_out)
    # x holds counts over √length. Naive Bayes balances the classes by itself.
    row_weights = data.sample_weight * data.variety * np.sqrt(data.lengths) * ~held_out
    statistics = term_statistics(problem.x.T @ (data.y * row_weights[:, None]), data.term_scale)
    baseline = replace(problem.zeros(), bias=problem.base_rate())
    reach = row_reach(problem.x, statistics.step_sizes)
    linear = sgd_epoch(problem, statistics, reach, FIRST_RATE * _pace(data), baseline)
    return FirstEpoch(statistics, reach, linear)


def _fit_residual(problem: Problem, first: FirstEpoch, start: Start) -> Linear:
    """What is left to learn, once the starting model's scores are calibrated to these rows."""
    scores, unseen = start.scores[None], problem.sample_weight * ~start.seen
    calibrated = fit_stack(scores, problem.y, unseen, Prior(np.ones(1), problem.base_rate()))
    offset = calibrated(scores)
    given = replace(problem, offset=offset)
    return sgd_epoch(given, first.statistics, first.reach, RESIDUAL_RATE, problem.zeros())


def _fit_dense(problem: Problem) -> Linear:
    """L2 on standardised columns, with the standardising folded back into the weights."""
    x = problem.x.toarray()
    mean, deviation = x.mean(axis=0), x.std(axis=0)
    deviation[deviation < 1e-9] = 1
    standard = replace(problem, x=Matrix.from_dense((x - mean) / deviation))
    l2 = max(1, RIDGE * x.shape[1]) / problem.sample_weight.sum()
    fitted = fit_lbfgs(standard, l2=l2, tolerance=1e-5)
    weights = fitted.weights / deviation[:, None]
    return Linear(weights, fitted.bias - (weights * mean[:, None]).sum(axis=0))


def fit_base_models(
    data: Dataset, start: Start | None, held_out: Bools, first: FirstEpoch | None
) -> Iterator[BaseModel]:
    """Every base model, fitted without the held-out rows. `first` may be a first epoch to reuse."""
    problem = _term_problem(data, held_out)
    empty = problem.zeros()
    if start:  # its scores are added to those of this model
        yield BaseModel(START, 1.0, empty)
    if data.vocabulary:
        first = first or first_epoch(data, held_out)
        statistics = first.statistics
        yield BaseModel("naive Bayes", 0.3, replace(empty, weights=statistics.weights))
        yield BaseModel("one pass", 0.2, first.linear)
        second = sgd_epoch(
            problem, statistics, first.reach, SECOND_RATE * _pace(data), first.linear
        )
        yield BaseModel("two passes", 0.7, second)
        if start:
            yield BaseModel(RESIDUAL, 0.5, _fit_residual(problem, first, start))
    for block in range(1 if data.vocabulary else 0, len(data.blocks)):
        linear = _fit_dense(data.problem(data.blocks[block]).without(held_out))
        yield BaseModel(f"block {block}", 0.5 if block else 1.0, linear, block)
