"""The default fit, which needs no tuning.

Held-out scores decide how much of each member goes into the result. That one step chooses the
regularisation, the pull toward a starting model and the weight of an encoder, and calibrates.
"""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.linear.blend import Blend, effective_rows, fit_blend
from revsent.linear.logistic import Linear, mean_loss
from revsent.parallel import ordered_map
from revsent.training.dataset import FOLDS, Dataset, Progress
from revsent.training.fit import Fit
from revsent.training.members import START, Member, first_pass, fit_members
from revsent.training.start import Start

BESIDE_START = 0.2  # how much of their usual share the other members keep beside a starting model
LEAST_GAIN = 0.02  # of the held-out loss, for a start to be worth keeping
DOUBT = 20  # in summed loss over the rows
LONG_ROW = 200  # entries; with shorter rows, threads wait on each other more than they gain


@dataclass(frozen=True)
class _Trial:
    blend: Blend
    scores: Floats
    loss: float


def _try(data: Dataset, rows: Ints, scores: Floats, usual: Floats) -> _Trial:
    """Blend the members' scores for these rows. Each is judged by a blend fitted without it too."""
    y, importance = data.problem.y[rows], data.problem.importance[rows]
    parts, z = data.fingerprints[rows] % np.uint64(FOLDS), np.zeros_like(y)
    for mine in parts == np.arange(FOLDS, dtype=np.uint64)[:, None]:
        z[mine] = fit_blend(scores, y, importance * ~mine, usual)(scores[:, mine])
    loss = mean_loss(z, y, importance)[0] if len(rows) else 0.0
    return _Trial(fit_blend(scores, y, importance, usual), z, loss)


def _is_worth_it(data: Dataset, start: Start, helped: _Trial, alone: _Trial) -> bool:
    """Whether to keep a start that is only on offer. It must lower the held-out loss, but few rows
    cannot show that, so it has the benefit of the doubt as far as it agrees with the labels."""
    y, importance, base = data.problem.y, data.problem.importance, data.problem.base_rate()
    guessing = mean_loss(base + 0 * y, y, importance)[0]
    agreement = max(1 - mean_loss(base + start.scores / 2, y, importance)[0] / guessing, 0)
    doubt = DOUBT * agreement / effective_rows(importance)
    return helped.loss <= alone.loss * (1 - LEAST_GAIN) + doubt


def fit_tuned(data: Dataset, start: Start | None, jobs: int | None, progress: Progress) -> Fit:
    x = data.problem.x
    # When only a tenth is held out, the final fit can begin where the trial does.
    nearly_all = len(data.folds) == 1 and data.folds[0].mean() < 0.11 and len(x) > 20_000
    progress("Fitting", 0, None)
    shared = first_pass(data, data.folds[0]) if nearly_all else None

    def run(held_out: Bools) -> tuple[list[Member], Floats]:
        members = list(fit_members(data, start, held_out, shared or first_pass(data, held_out)))
        unseen = x[held_out]
        scores = np.array([member.widened(x.width)(unseen) for member in members])
        if start:
            scores[0] += start.scores[held_out]
        return members, scores

    splits, held = [*data.folds, np.zeros(len(x), bool)], []  # the last holds nothing out
    threads = jobs if len(x.indices) > LONG_ROW * len(x) else 1
    for members, scores in ordered_map(run, splits, threads):  # noqa: B007 - the last are kept
        held.append(scores)
        progress("Fitting", len(held) / len(splits), None)

    rows, scores = data.held_out, np.concatenate(held, axis=1)
    if start:
        rows, scores = rows[fair := ~start.seen[rows]], scores[:, fair]
    usual = np.array([member.usual for member in members])
    own = np.array([not member.needs_start for member in members])
    trial = _try(data, rows, scores[own], usual[own])
    helped = start and _try(data, rows, scores, np.where(own, usual * BESIDE_START, usual))
    if start and helped and (start.required or _is_worth_it(data, start, helped, trial)):
        trial = helped
    else:
        members = [member for member in members if not member.needs_start]

    weights, bias = np.zeros((x.width, len(trial.blend.bias)), order="F"), trial.blend.bias
    shares = {member.name: float(trial.blend.shares[n]) for n, member in enumerate(members)}
    for member in members:
        weights += shares[member.name] * member.widened(x.width).weights
        bias = bias + shares[member.name] * member.linear.bias
    notes = {"solver": "auto", "blend": {name: round(share, 3) for name, share in shares.items()}}
    return Fit(Linear(weights, bias), shares.get(START, 0), rows, trial.scores, notes)
