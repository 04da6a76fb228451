"""Fitting by the book: the stated loss, on x as `featurize` prints it, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.errors import RevsentError, option
from revsent.linear import solvers
from revsent.linear.logistic import Linear, Problem, mean_loss
from revsent.linear.matrix import Matrix
from revsent.options import Penalty, Solver, Training
from revsent.parallel import ordered_map
from revsent.training.dataset import Dataset, Fitted, Progress
from revsent.training.start import Start

EPOCHS = 200
GD_STRENGTH = 1e-4  # for gradient descent with a penalty and no strength
CURVE_POINTS = 41  # of the loss curve kept in the model file
ROUGH = 1e-5  # a tolerance that is enough for a held-out score
PATH_STEP, PATH_LENGTH = 3, 9  # each strength tried is a third of the last
PATH_GAIN = 0.02  # of the held-out loss; a smaller gain ends the search
STRONG_L2 = 10  # over the number of rows: scikit-learn's C = 0.05


def _l1_l2(penalty: str, strength: float) -> tuple[float, float]:
    return (strength, 0.0) if penalty == Penalty.L1 else (0.0, strength)


@dataclass(frozen=True)
class _Validation:
    """A problem, with the folds on which a fit to it is judged."""

    problem: Problem
    folds: list[Bools]
    progress: Progress

    def fit(self, l1: float, l2: float, starts: Sequence[Linear] = ()) -> list[Linear]:
        """A model for each fold, fitted without it."""

        def on_step(loss: float) -> None:
            self.progress("Checking on held-out rows", None, loss)

        return [
            solvers.fit_lbfgs(self.problem.without(fold), l1, l2, start, ROUGH, on_step)
            for fold, start in zip_longest(self.folds, starts)
        ]

    def scores(self, models: list[Linear]) -> Floats:
        """z for the rows of each fold in turn."""
        x, offset = self.problem.x, self.problem.offset
        pairs = zip(self.folds, models, strict=True)
        return np.vstack([offset[:0], *(model(x[fold]) + offset[fold] for fold, model in pairs)])

    def loss(self, models: list[Linear]) -> float:
        rows = np.concatenate([np.flatnonzero(fold) for fold in self.folds])
        problem = self.problem
        return mean_loss(self.scores(models), problem.y[rows], problem.sample_weight[rows])[0]


def _choose_strength(validation: _Validation, penalty: str) -> tuple[float, list[Linear]]:
    """Weaken the penalty while the held-out loss still falls, each fit starting from the last.

    L1 begins at the steepest slope at zero, which is the least strength that keeps every weight 0.
    """
    problem = validation.problem
    strength = STRONG_L2 / len(problem.x)
    if penalty == Penalty.L1:
        strength = float(np.abs(problem.loss(problem.zeros())[1].weights).max())
    if not validation.folds:
        return strength / 10, []
    models, losses, path = list[Linear](), [], []
    for _ in range(PATH_LENGTH):
        strength = float(f"{strength / PATH_STEP:.2g}")
        models = validation.fit(*_l1_l2(penalty, strength), models)
        losses.append(validation.loss(models))
        path.append((strength, models))
        if len(losses) > 2 and losses[-1] > (1 - PATH_GAIN) * losses[-2]:
            break
    return path[np.argmin(losses)]


def _by_descent(
    validation: _Validation, l1: float, l2: float, options: Training, jobs: int | None
) -> tuple[Linear, list[Linear], dict[str, Any]]:
    """The model, one for each fold, and notes for the model file."""
    problem, losses = validation.problem, list[float]()
    rate = options.learning_rate or solvers.safe_rate(problem, l2)
    epochs = options.epochs or EPOCHS

    def watch(loss: float) -> None:
        validation.progress("Descending", len(losses) / epochs, loss)
        losses.append(loss)

    def fit(rows: Problem) -> Linear:
        on_step = watch if rows is problem else lambda _: None
        return solvers.gradient_descent(rows, l1, l2, rate, epochs, on_step)

    model, *trials = ordered_map(fit, [problem, *map(problem.without, validation.folds)], jobs)
    # A step or two uphill is allowed, since someone may be checking them by hand.
    if not losses[-1] <= losses[0] * (1 + 1e-9 if epochs > 3 else 20):
        raise RevsentError(
            f"Gradient descent diverged: the loss went from {losses[0]:.3g} to "
            f"{np.nan_to_num(losses[-1], nan=np.inf, posinf=np.inf):.3g}. Nothing was saved. "
            f"Lower {option('learning_rate')}; {solvers.safe_rate(problem, l2):g} is safe for "
            "these features."
        )
    shown = np.unique(np.linspace(0, epochs, CURVE_POINTS).astype(int)).tolist()
    curve = [[epoch, round(losses[epoch], 6)] for epoch in shown]
    return model, trials, {"learning_rate": rate, "epochs": epochs, "loss_curve": curve}


def fit_textbook(
    data: Dataset, start: Start | None, options: Training, jobs: int | None, progress: Progress
) -> Fitted:
    problem = data.problem(Matrix.hstack(data.blocks)).for_many_steps()
    if start:
        problem = replace(problem, offset=start.scores)
    validation = _Validation(problem, data.folds, progress)
    penalty = options.penalty or (Penalty.NONE if options.strength is None else Penalty.L2)
    strength, trials = options.strength or 0.0, list[Linear]()
    if options.strength is None and penalty != Penalty.NONE:
        if options.solver == Solver.GD:
            strength = GD_STRENGTH
        else:
            strength, trials = _choose_strength(validation, penalty)
    l1, l2 = _l1_l2(penalty, strength)
    if options.validation == 0:
        data, validation, trials = replace(data, folds=[]), replace(validation, folds=[]), []

    notes = {"solver": str(options.solver), "penalty": str(penalty), "strength": strength}
    if options.solver == Solver.GD:
        model, trials, descent = _by_descent(validation, l1, l2, options, jobs)
        notes |= descent
    else:
        trials = trials or validation.fit(l1, l2)
        near = trials[0] if trials else None
        model = solvers.fit_lbfgs(
            problem, l1, l2, near, on_step=lambda loss: progress("Fitting", None, loss)
        )
    rows, scores = data.held_out, validation.scores(trials)
    unseen = ~start.seen[rows] if start else slice(None)
    return Fitted(model, 1.0 if start else 0.0, rows[unseen], scores[unseen], notes)
