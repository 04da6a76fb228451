"""The default fit, which needs no tuning.

Its objective is the cross-entropy of rows that were not trained on. The result is a sum of base
models, z = Σ share[m] · (x w[m] + b[m]) + bias, and the shares and the bias minimise that loss on
held-out rows. That one step chooses the regularisation, the pull toward a starting model and the
weight of an encoder, and calibrates.
"""

from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.linear.logistic import Linear, mean_loss
from revsent.linear.stacking import Prior, Stack, effective_rows, fit_stack
from revsent.parallel import ordered_map
from revsent.training.base_models import START, BaseModel, first_epoch, fit_base_models
from revsent.training.dataset import Dataset, Fitted, Progress
from revsent.training.split import FOLDS, LARGE
from revsent.training.start import Start

BESIDE_START = 0.2  # how much of their prior share the other models keep beside a start
LEAST_ROWS = 300  # that a model's evidence counts for, if it must be started from
SHIFT_GAIN = 6  # in summed loss over the rows, to believe that they differ from the start's
LEAST_GAIN = 0.02  # of the held-out loss, for a start to be worth keeping
DOUBT = 20  # in summed loss over the rows
UNSURE = 0.7  # a mean |z|; on reviews taken at random it is above 1.5
LONG_ROW = 200  # entries; with shorter rows, threads wait on each other more than they gain


@dataclass(frozen=True)
class _Trial:
    """A stack of some base models, and how it does on held-out rows."""

    models: list[BaseModel]
    stack: Stack
    scores: Floats
    loss: float


def _cross_fit(
    data: Dataset, start: Start | None, jobs: int | None, progress: Progress
) -> tuple[list[BaseModel], Floats]:
    """The final base models, and their held-out scores: (n_models, n_held_out, k).

    In a large set, the final models begin from the fold's counts and first epoch. That saves a
    third of the fit, and the held-out tenth still shapes the second epoch.
    """
    is_large = len(data) >= LARGE and len(data.folds) == 1 and data.folds[0].mean() < 0.11
    progress("Fitting", 0, None)
    first = first_epoch(data, data.folds[0]) if is_large and data.vocabulary else None

    def fit_without(held_out: Bools) -> tuple[list[BaseModel], Floats]:
        models = list(fit_base_models(data, start, held_out, first))
        blocks = [block[held_out] for block in data.blocks]
        scores = np.array([model.linear(blocks[model.block]) for model in models])
        if start:
            scores[0] += start.scores[held_out]
        return models, scores

    splits = [*data.folds, np.zeros(len(data), bool)]  # the last holds nothing out
    threads = jobs if len(data.blocks[0].data) > LONG_ROW * len(data) else 1
    held_out_scores = []
    for models, scores in ordered_map(fit_without, splits, threads):  # noqa: B007 - the last stay
        held_out_scores.append(scores)
        progress("Fitting", len(held_out_scores) / len(splits), None)
    return models, np.concatenate(held_out_scores, axis=1)


def _try(
    data: Dataset, models: list[BaseModel], prior: Prior, rows: Ints, scores: Floats
) -> _Trial:
    """Stack the models' scores for these rows. Each is judged by a stack fitted without it too."""
    problem = data.problem(data.blocks[0])
    y, sample_weight = problem.y[rows], problem.sample_weight[rows]
    parts, z = data.copy_keys[rows] % np.uint64(FOLDS), np.zeros_like(y)
    for part in range(FOLDS):
        inside = parts == part
        z[inside] = fit_stack(scores, y, sample_weight * ~inside, prior)(scores[:, inside])
    loss = mean_loss(z, y, sample_weight)[0] if len(rows) else 0.0
    return _Trial(models, fit_stack(scores, y, sample_weight, prior), z, loss)


def _start_helps(data: Dataset, start: Start, helped: _Trial, alone: _Trial) -> bool:
    """Whether to keep a start that is only on offer. It must lower the held-out loss, but few rows
    cannot show that, so it has the benefit of the doubt as far as it agrees with the labels."""
    problem = data.problem(data.blocks[0])
    y, sample_weight, base_rate = problem.y, problem.sample_weight, problem.base_rate()
    guessing = mean_loss(base_rate + np.zeros_like(y), y, sample_weight)[0]
    agreement = 1 - mean_loss(base_rate + start.scores / 2, y, sample_weight)[0] / guessing
    doubt = DOUBT * max(agreement, 0) / effective_rows(sample_weight)
    if np.abs(start.scores).mean() < UNSURE:  # rows picked for that cannot show what it knows
        doubt += 3 * LEAST_GAIN
    return helped.loss <= alone.loss * (1 - LEAST_GAIN) + doubt


def _as_one_model(data: Dataset, trial: _Trial) -> Linear:
    bias = trial.stack.bias.copy()
    weights = [np.zeros((block.width, len(bias))) for block in data.blocks]
    for model, share in zip(trial.models, trial.stack.shares, strict=True):
        weights[model.block] += share * model.linear.weights
        bias += share * model.linear.bias
    return Linear(np.vstack(weights), bias)


def _best_trial(
    data: Dataset, start: Start | None, models: list[BaseModel], rows: Ints, scores: Floats
) -> _Trial:
    base_rate = data.problem(data.blocks[0]).base_rate()
    no_bias, shares = np.zeros_like(base_rate), np.array([model.prior_share for model in models])
    if not start:
        return _try(data, models, Prior(shares, no_bias), rows, scores)
    own = np.array([not model.needs_start for model in models])
    beside = np.where(own, BESIDE_START * shares, shares)
    adapted = _try(data, models, Prior(beside, base_rate), rows, scores)
    if not start.origin.required:
        own_models = [model for model in models if not model.needs_start]
        alone = _try(data, own_models, Prior(shares[own], no_bias), rows, scores[own])
        return adapted if _start_helps(data, start, adapted, alone) else alone

    # An update. If the rows are like the start's own, it has already measured the bias and its
    # scale, and the new rows' models count for their share of all the rows.
    old_rows, new_rows = max(start.origin.own_rows, LEAST_ROWS), np.count_nonzero(~start.seen)
    new = new_rows / (new_rows + old_rows)
    pooled = shares * np.where(own, new, np.sqrt(new))
    pooled[0] = 1 - new / 2
    updated = _try(data, models, Prior(pooled, no_bias, old_rows), rows, scores)
    return adapted if (updated.loss - adapted.loss) * len(rows) > SHIFT_GAIN else updated


def fit_stacked(data: Dataset, start: Start | None, jobs: int | None, progress: Progress) -> Fitted:
    rows, unseen = data.held_out, np.ones(len(data.held_out), bool)
    if start:
        unseen = ~start.seen[rows]
    if start and start.origin.required:  # it has counted the rows that it saw
        data = replace(data, sample_weight=data.sample_weight * np.where(start.seen, 1e-6, 1))
    models, scores = _cross_fit(data, start, jobs, progress)
    trial = _best_trial(data, start, models, rows[unseen], scores[:, unseen])
    start_share = float(trial.stack.shares[0]) if trial.models[0].name == START else 0.0
    linear = _as_one_model(data, trial)
    return Fitted(linear, start_share, rows[unseen], trial.scores, {"solver": "auto"})
