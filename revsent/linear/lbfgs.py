"""L-BFGS: gradient descent that learns the curvature from its last few steps."""

from collections import deque
from collections.abc import Callable

import numpy as np

from revsent.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]  # a point → its value and gradient
History = deque[tuple[Floats, Floats, float]]  # a step, the gradient's change, 1 / their product

MEMORY = 10
MAX_STEPS = 2000


def dot(a: Floats, b: Floats) -> float:
    """Unlike BLAS, einsum gives the same bits whatever the number of processors."""
    return float(np.einsum("i,i->", a, b))


def _direction(slope: Floats, history: History, curvature: Floats) -> Floats:
    """-H⁻¹ · slope by the two-loop recursion, from a diagonal first guess at H."""
    direction, shares = -slope, []
    for step, change, inverse in reversed(history):
        shares.append(inverse * dot(step, direction))
        direction -= shares[-1] * change
    direction /= curvature
    if history:
        _, change, inverse = history[-1]
        direction /= inverse * dot(change, change / curvature)
    for (step, change, inverse), share in zip(history, reversed(shares), strict=True):
        direction += (share - inverse * dot(change, direction)) * step
    return direction


def soft_threshold(values: Floats, amount: Floats | float) -> Floats:
    """Move toward zero by `amount`, and stop at exactly zero."""
    return values - np.clip(values, -amount, amount)


def minimise(
    objective: Objective,
    point: Floats,
    curvature: Floats,
    l1: Floats | None = None,
    tolerance: float = 1e-9,
    on_step: Callable[[float], None] = lambda _: None,
) -> Floats:
    """The minimum of `objective(point) + Σ l1·|point|`, given a guess at the Hessian's diagonal.

    With L1 this is OWL-QN (Andrew and Gao 2007): |w| is smooth while no sign changes, so a step
    that would cross zero stops there. It ends when five steps gain less than `tolerance` each.
    """

    def evaluate(at: Floats) -> tuple[float, Floats]:
        value, gradient = objective(at)
        return value if l1 is None else value + dot(l1, np.abs(at)), gradient

    history: History = deque(maxlen=MEMORY)
    value, gradient = evaluate(point)
    recent = deque([value], maxlen=6)
    for _ in range(MAX_STEPS):
        slope = gradient
        if l1 is not None:
            slope = np.where(
                point == 0, soft_threshold(gradient, l1), gradient + l1 * np.sign(point)
            )
        direction = _direction(slope, history, curvature)
        if l1 is not None:
            direction[(point == 0) & (direction * slope >= 0)] = 0
        for _ in range(40):  # halve the step until it goes downhill by enough
            trial = point + direction
            if l1 is not None:
                trial[(trial * point < 0) & (l1 > 0)] = 0
            trial_value, trial_gradient = evaluate(trial)
            if trial_value <= value + 1e-4 * min(dot(slope, trial - point), 0):
                break
            direction /= 2
        else:
            break
        step, change = trial - point, trial_gradient - gradient
        if l1 is not None:
            change[step == 0] = 0  # weights resting at zero say nothing of the others' curvature
        product = dot(step, change)
        if product > 1e-30:
            history.append((step, change, 1 / product))
        point, value, gradient = trial, trial_value, trial_gradient
        on_step(value)
        recent.append(value)
        if product == 0 or (len(recent) == 6 and recent[0] - value < 5 * tolerance):
            break
    return point
