import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from revsent.arrays import offsets_of
from revsent.linear import solvers
from revsent.linear.logistic import Linear, Problem, cross_entropy, probabilities, sigmoid, targets
from revsent.linear.matrix import Matrix

seeds = st.integers(0, 10_000)


def make(seed, n_classes, rows=120, terms=15):
    """A problem with a sparse and a dense block, the same x as a plain array, and its labels."""
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 8, rows)
    columns = random.integers(0, terms, lengths.sum())
    counts = random.integers(0, 3, lengths.sum()).astype(np.uint8)
    scale, dense = random.uniform(0.2, 1, rows), random.normal(size=(rows, 2))
    plain = np.hstack([np.zeros((rows, terms)), dense])
    owners = np.arange(rows).repeat(lengths)
    np.add.at(plain, (owners, columns), counts * scale[owners])
    z = plain @ random.normal(size=(terms + 2, n_classes)) + random.gumbel(size=(rows, n_classes))
    labels = z.argmax(axis=1)
    y = targets(labels, n_classes)
    x = Matrix(counts, columns, offsets_of(lengths), terms, scale)
    x = Matrix.hstack([x, Matrix.from_dense(dense)])
    return Problem(x, y, np.ones(rows), np.zeros_like(y)), plain, labels


def test_extreme_scores_do_not_overflow():
    z = np.array([[-1e6], [-1.0], [0.0], [2.0], [1e6]])
    assert sigmoid(z).ravel() == pytest.approx([0, 0.268941, 0.5, 0.880797, 1], abs=1e-6)
    assert cross_entropy(z, np.ones((5, 1)))[[0, 4]].tolist() == [1e6, 0]
    assert probabilities(np.array([[1e6, 0, -1e6]])).tolist() == [[1, 0, 0]]


@given(seeds, st.sampled_from([2, 4]))
def test_the_gradient_matches_finite_differences(seed, n_classes):
    problem, _, labels = make(seed, n_classes, rows=20)
    random, k = np.random.default_rng(seed), problem.y.shape[1]
    w, dw = random.normal(size=(2, problem.x.width, k))
    b, db = random.normal(size=(2, k))
    loss, gradient = problem.loss(Linear(w, b))
    ahead, behind = (problem.loss(Linear(w + h * dw, b + h * db))[0] for h in (1e-6, -1e-6))
    slope = (gradient.weights * dw).sum() + (gradient.bias * db).sum()
    assert slope == pytest.approx((ahead - behind) / 2e-6, abs=1e-6)
    chances = probabilities(Linear(w, b)(problem.x))
    assert loss == pytest.approx(log_loss(labels, chances, labels=range(n_classes)))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("l1", "l2"), [(0, 1e-2), (0, 1e-4), (2e-2, 0), (2e-3, 0)])
def test_the_optimum_is_scikit_learns(n_classes, l1, l2):
    problem, plain, labels = make(1, n_classes)

    def objective(model):
        w = model.weights
        return problem.loss(model)[0] + l1 * np.abs(w).sum() + l2 * (w**2).sum()

    oracle = LogisticRegression(
        C=1 / len(labels) / (l1 or 2 * l2),
        l1_ratio=float(l1 > 0),
        solver="saga" if l1 else "lbfgs",
        tol=1e-9,
        max_iter=100_000,
        random_state=0,
    ).fit(plain, labels)
    ours, theirs = solvers.fit_lbfgs(problem, l1, l2), Linear(oracle.coef_.T, oracle.intercept_)
    assert objective(ours) == pytest.approx(objective(theirs), abs=1e-6)
    if l1 and n_classes == 2:
        assert ((ours.weights == 0) == (theirs.weights == 0)).all()
    assert (ours.weights == 0).any() == (theirs.weights == 0).any()


def test_gradient_descent_is_the_textbook_rule():
    problem, x, y = make(2, 2)
    w, b = np.zeros(x.shape[1]), 0.0
    for _ in range(5):
        error = 1 / (1 + np.exp(-(x @ w + b))) - y
        w, b = w - 0.3 * (x.T @ error / len(y) + 2 * 0.01 * w), b - 0.3 * error.mean()
    model = solvers.gradient_descent(problem, 0, 0.01, 0.3, 5, lambda _: None)
    assert model.weights[:, 0] == pytest.approx(w)
    assert model.bias[0] == pytest.approx(b)


@given(seeds, st.sampled_from([2, 3]))
def test_the_loss_only_falls_at_the_safe_rate(seed, n_classes):
    problem, losses = make(seed, n_classes, rows=20)[0], []
    solvers.gradient_descent(problem, 0, 0, solvers.safe_rate(problem, 0), 10, losses.append)
    assert losses[0] == pytest.approx(np.log(n_classes))
    assert (np.diff(losses) < 0).all()
