"""Fitting by the book: the stated loss, on x as `featurize` prints it, and nothing else."""

from dataclasses import replace
from typing import Any

import numpy as np

from revsent.arrays import Floats
from revsent.errors import RevsentError
from revsent.linear import solvers
from revsent.linear.logistic import Linear, Problem, mean_loss
from revsent.options import Penalty, Solver, Training
from revsent.parallel import ordered_map
from revsent.training.dataset import Dataset, Progress
from revsent.training.fit import Fit
from revsent.training.start import Start

EPOCHS = 200
GD_STRENGTH = 1e-4  # for `--solver gd` with a penalty and no strength
CURVE_POINTS = 41  # of the loss curve kept in the model file
ROUGH = 1e-5  # a tolerance that is enough for a held-out score
LASSO_STEP, LASSO_TRIES = 3, 7


def _held_out_scores(problem: Problem, data: Dataset, models: list[Linear]) -> Floats:
    pairs = zip(data.folds, models, strict=True)
    return np.vstack(
        [problem.y[:0], *(m(problem.x[fold]) + problem.offset[fold] for fold, m in pairs)]
    )


def _by_descent(
    problem: Problem,
    data: Dataset,
    l1: float,
    l2: float,
    options: Training,
    jobs: int | None,
    progress: Progress,
) -> tuple[Linear, list[Linear], dict[str, Any]]:
    rate, epochs = options.learning_rate or solvers.safe_rate(problem, l2), options.epochs or EPOCHS
    losses: list[float] = []

    def watch(loss: float) -> None:
        progress("Descending", len(losses) / epochs, loss)
        losses.append(loss)

    def descend(rows: Problem) -> Linear:
        on_step = watch if rows is problem else lambda _: None
        return solvers.gradient_descent(rows, l1, l2, rate, epochs, on_step)

    model, *trials = ordered_map(descend, [problem, *map(problem.without, data.folds)], jobs)
    # A step or two uphill is allowed, since someone may be checking them by hand.
    if not losses[-1] <= losses[0] * (1 + 1e-9 if epochs > 3 else 20):
        raise RevsentError(
            f"Gradient descent diverged: the loss went from {losses[0]:.3g} to "
            f"{np.nan_to_num(losses[-1], nan=np.inf, posinf=np.inf):.3g}. Nothing was saved. "
            f"Lower --learning-rate; {solvers.safe_rate(problem, l2):g} is safe for these features."
        )
    shown = np.unique(np.linspace(0, epochs, CURVE_POINTS).astype(int)).tolist()
    curve = [[epoch, round(losses[epoch], 6)] for epoch in shown]
    return model, trials, {"learning_rate": rate, "epochs": epochs, "loss_curve": curve}


def _trials(
    problem: Problem, data: Dataset, l1: float, l2: float, starts: list[Linear], progress: Progress
) -> list[Linear]:
    def on_step(loss: float) -> None:
        progress("Checking on held-out rows", None, loss)

    pairs = zip(data.folds, starts, strict=True)
    return [
        solvers.converge(problem.without(f), l1, l2, start, ROUGH, on_step) for f, start in pairs
    ]


def _choose_lasso(
    problem: Problem, data: Dataset, progress: Progress
) -> tuple[float, list[Linear]]:
    """Weaken L1, from where it keeps every weight at zero, while the held-out loss still falls."""
    models = [solvers.zeros(problem)] * len(data.folds)
    strength = float(np.abs(problem.loss(solvers.zeros(problem))[1].weights).max())
    rows, tried = data.held_out, []
    for _ in range(LASSO_TRIES if data.folds else 0):
        strength = float(f"{strength / LASSO_STEP:.2g}")
        models = _trials(problem, data, strength, 0, models, progress)
        scores = _held_out_scores(problem, data, models)
        tried.append(
            (mean_loss(scores, problem.y[rows], problem.importance[rows])[0], strength, models)
        )
        if len(tried) > 2 and tried[-1][0] > 0.97 * tried[-2][0]:
            break
    return min(tried, key=lambda attempt: attempt[0])[1:] if tried else (strength / 10, models)


def fit_textbook(
    data: Dataset, start: Start | None, options: Training, jobs: int | None, progress: Progress
) -> Fit:
    problem = replace(data.problem, offset=start.scores) if start else data.problem
    penalty = options.penalty or (Penalty.NONE if options.strength is None else Penalty.L2)
    strength, trials = 0.0 if penalty == Penalty.NONE else options.strength, None
    if strength is None and options.solver == Solver.AUTO:
        strength, trials = _choose_lasso(problem, data, progress)
    strength = GD_STRENGTH if strength is None else strength
    l1, l2 = (strength, 0.0) if penalty == Penalty.L1 else (0.0, strength)
    if options.validation == 0:
        data, trials = replace(data, folds=[]), []

    notes: dict[str, Any] = {}
    if options.solver == Solver.GD:
        model, trials, notes = _by_descent(problem, data, l1, l2, options, jobs, progress)
    else:
        zeros = [solvers.zeros(problem)] * len(data.folds)
        trials = trials or _trials(problem, data, l1, l2, zeros, progress)
        model = solvers.converge(
            problem,
            l1,
            l2,
            next(iter(trials), None),
            on_step=lambda loss: progress("Fitting", None, loss),
        )
    notes = {"solver": str(options.solver), "penalty": str(penalty), "strength": strength, **notes}
    rows, scores = data.held_out, _held_out_scores(problem, data, trials)
    fair = ~start.seen[rows] if start else slice(None)
    return Fit(model, 1.0 if start else 0.0, rows[fair], scores[fair], notes)
