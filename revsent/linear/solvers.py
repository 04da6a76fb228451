"""Two ways to minimise the mean cross-entropy + l2·Σw² + l1·Σ|w|. The bias is not penalised."""

from collections.abc import Callable

import numpy as np

from revsent.arrays import Floats
from revsent.linear.lbfgs import dot, minimise, soft_threshold
from revsent.linear.logistic import Linear, Problem

OnStep = Callable[[float], None]  # is told the loss

SLOPE = 0.005  # ŷ(1 - ŷ) near the optimum, where most training rows are fitted well


def gradient_descent(
    problem: Problem, l1: float, l2: float, rate: float, epochs: int, on_step: OnStep
) -> Linear:
    """w ← w - α ∂L/∂w, from zero, on all rows at once.

    `on_step` hears the loss before the first step and after each one. |w| has no slope at zero, so
    L1's part of a step stops there and does not overshoot.
    """
    model = problem.zeros()
    with np.errstate(all="ignore"):  # a rate that diverges shows in the loss
        for epoch in range(epochs + 1):
            w = model.weights
            loss, gradient = problem.loss(model)
            loss += float(l2 * (w * w).sum() + l1 * np.abs(w).sum())
            on_step(loss)
            if epoch == epochs or not np.isfinite(loss):
                break
            w = soft_threshold(w - rate * (gradient.weights + 2 * l2 * w), rate * l1)
            model = Linear(w, model.bias - rate * gradient.bias)
    return model


def safe_rate(problem: Problem, l2: float) -> float:
    """A learning rate at which the loss cannot rise: 1 / its greatest curvature, found by
    power iteration on xᵀx."""
    share = problem.sample_weight[:, None] / problem.sample_weight.sum()
    direction: Floats = np.ones((problem.x.width, 1))
    for _ in range(8):
        direction = problem.x.T @ (share * (problem.x @ direction))
        stretch = float(np.sqrt((direction**2).sum()))
        direction /= stretch or 1
    steepest = 0.25 if problem.y.shape[1] == 1 else 0.5  # of the sigmoid, or of softmax
    return float(f"{1 / (steepest * (stretch + 1) + 2 * l2):.2g}")


def fit_lbfgs(
    problem: Problem,
    l1: float = 0,
    l2: float = 0,
    start: Linear | None = None,
    tolerance: float = 1e-9,
    on_step: OnStep = lambda _: None,
    fit_bias: bool = True,
) -> Linear:
    """The exact minimum, by L-BFGS over the weights and then the bias in one flat array."""
    k = problem.y.shape[1]

    def pack(model: Linear) -> Floats:
        return np.concatenate([model.weights.ravel("F"), model.bias])

    def unpack(point: Floats) -> Linear:
        return Linear(point[:-k].reshape((-1, k), order="F"), point[-k:])

    def objective(point: Floats) -> tuple[float, Floats]:
        loss, gradient = problem.loss(unpack(point))
        slope = pack(gradient)
        slope[:-k] += 2 * l2 * point[:-k]
        if not fit_bias:
            slope[-k:] = 0
        return loss + l2 * dot(point[:-k], point[:-k]), slope

    # The curvature along each weight: the mean of ŷ(1 - ŷ) x², with SLOPE for ŷ(1 - ŷ).
    share = problem.sample_weight[:, None] / problem.sample_weight.sum()
    squares = (problem.x.squared().T @ (SLOPE * share)).repeat(k, axis=1)
    curvature = pack(Linear(squares + 2 * l2 + 1e-12, np.full(k, SLOPE)))
    lasso = pack(Linear(np.full_like(squares, l1), np.zeros(k))) if l1 else None
    first = pack(start or problem.zeros())
    return unpack(minimise(objective, first, curvature, lasso, tolerance, on_step))
