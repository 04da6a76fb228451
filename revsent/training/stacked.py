"""The default fit, which needs no tuning.

Its objective is the cross-entropy of rows that were not trained on. The result is a sum of base
models, z = Σ share[m] · (x w[m] + b[m]) + bias, and the shares and the bias minimise that loss on
held-out rows. That one step chooses the regularisation, the pull toward a starting model and the
weight of an encoder, and calibrates.
"""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.linear.logistic import Linear, mean_loss
from revsent.linear.stacking import (
    BIAS_PRECISION,
    SHARE_PRECISION,
    Prior,
    Stack,
    effective_rows,
    fit_stack,
)
from revsent.parallel import ordered_map
from revsent.training.base_models import START, BaseModel, first_epoch, fit_base_models
from revsent.training.dataset import Dataset, Fitted, Progress
from revsent.training.split import FOLDS, LARGE
from revsent.training.start import Start

BESIDE_START = 0.2  # how much of their prior share the other models keep beside a general start
INFORMATION = 0.15  # about what one row tells of a bias: ŷ(1 - ŷ)
LEAST_GAIN = 0.02  # of the held-out loss, for a start to be worth keeping
DOUBT = 20  # in summed loss over the rows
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


def _prior(models: list[BaseModel], start: Start | None, n_rows: float) -> Prior:
    """An earlier model of the same reviews has already measured its own scale and bias, so those
    are as firm as its rows made them, and the new rows' models count for their share of all rows.
    """
    shares = np.array([model.prior_share for model in models])
    if not start:
        return Prior(shares)
    alone = np.array([not model.needs_start for model in models])
    shares[alone] *= BESIDE_START
    if not start.rows:
        return Prior(shares)
    shares[1:] *= n_rows / (n_rows + start.rows)
    precision = np.full(len(models), SHARE_PRECISION)
    precision[0] += INFORMATION * start.rows
    return Prior(shares, precision, BIAS_PRECISION + INFORMATION * start.rows)


def _try(
    data: Dataset, start: Start | None, models: list[BaseModel], rows: Ints, scores: Floats
) -> _Trial:
    """Stack the models' scores for these rows. Each is judged by a stack fitted without it too."""
    problem = data.problem(data.blocks[0])
    y, sample_weight = problem.y[rows], problem.sample_weight[rows]
    prior = _prior(models, start, effective_rows(data.sample_weight))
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
    return helped.loss <= alone.loss * (1 - LEAST_GAIN) + doubt


def _as_one_model(data: Dataset, trial: _Trial) -> Linear:
    bias = trial.stack.bias.copy()
    weights = [np.zeros((block.width, len(bias))) for block in data.blocks]
    for model, share in zip(trial.models, trial.stack.shares, strict=True):
        weights[model.block] += share * model.linear.weights
        bias += share * model.linear.bias
    return Linear(np.vstack(weights), bias)


def fit_stacked(data: Dataset, start: Start | None, jobs: int | None, progress: Progress) -> Fitted:
    models, scores = _cross_fit(data, start, jobs, progress)
    rows = data.held_out
    if start:
        unseen = ~start.seen[rows]
        rows, scores = rows[unseen], scores[:, unseen]
    trial = _try(data, start, models, rows, scores)
    if start and not start.required:
        own = [number for number, model in enumerate(models) if not model.needs_start]
        alone = _try(data, None, [models[number] for number in own], rows, scores[own])
        if not _start_helps(data, start, trial, alone):
            trial = alone
    start_share = float(trial.stack.shares[0]) if trial.models[0].name == START else 0.0
    return Fitted(_as_one_model(data, trial), start_share, rows, trial.scores, {"solver": "auto"})
