"""The one `fit`, and the parts of the default fit, against independent truths."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from revsent.errors import RevsentError
from revsent.linear import naive_bayes, sgd, solvers
from revsent.linear.logistic import Problem, sigmoid
from revsent.linear.matrix import Matrix
from revsent.linear.stacking import Prior, fit_stack
from revsent.options import Training
from revsent.texts import Texts
from revsent.training import fit, split, stacked

CLASSES = ("no", "yes")
WORDS = np.array([f"{a}{b}q" for a in "bcdfghjklm" for b in "aeiouy"])


def made_up(rows, seed=0):
    """Texts of ten made-up words, and the true chance that each is a yes."""
    picks = np.random.default_rng(seed).integers(0, len(WORDS), (rows, 10))
    z = np.linspace(-1.2, 1.2, len(WORDS))[picks].sum(axis=1)
    return Texts.of([" ".join(words) for words in WORDS[picks]]), sigmoid(z)


def weights_of(model):
    return dict(zip(model.features.names, model.weights, strict=True))


def test_log_count_ratios_are_naive_bayes_weights():
    counts = np.random.default_rng(0).multinomial(500, np.ones(20) / 20, 3).T.astype(float)
    logs = MultinomialNB(alpha=naive_bayes.SMOOTHING).fit(counts.T, [0, 1, 2]).feature_log_prob_
    assert naive_bayes.log_count_ratios(counts) == pytest.approx((logs - logs.mean(axis=0)).T)


def test_one_batch_of_sgd_is_the_textbook_step_times_the_step_sizes(monkeypatch):
    monkeypatch.setattr(sgd, "MIN_BATCHES", 1)
    random = np.random.default_rng(0)
    x, y = Matrix.from_dense(random.normal(size=(20, 4))), random.random((20, 1))
    problem, steps = Problem(x, y, np.ones(20), np.zeros((20, 1))), random.random(4)
    statistics = naive_bayes.TermStatistics(np.zeros((4, 1)), steps, np.ones((1, 1)))
    ours = sgd.sgd_epoch(problem, statistics, np.zeros(20), 0.1, problem.zeros())
    decay = np.linspace(1, 0, 20, endpoint=False)
    decayed = Problem(x, y, decay, problem.offset)
    textbook = solvers.gradient_descent(decayed, 0, 0, 0.1 * decay.sum(), 1, lambda _: None)
    assert ours.weights == pytest.approx(textbook.weights * steps[:, None], rel=1e-4)


def test_with_many_rows_the_stack_is_a_logistic_regression_on_the_scores():
    random = np.random.default_rng(0)
    scores = random.normal(size=(2, 20_000, 1))
    y = random.random((20_000, 1)) < sigmoid(2 * scores[0] + 0.5 * scores[1] - 1)
    stack = fit_stack(scores, y.astype(float), np.ones(20_000), Prior(np.ones(2), np.zeros(1)))
    oracle = LogisticRegression(C=1e6).fit(scores[:, :, 0].T, y[:, 0])
    assert stack.shares == pytest.approx(oracle.coef_[0], abs=0.02)
    assert stack.bias == pytest.approx(oracle.intercept_, abs=0.02)


def test_soft_labels_are_learned():
    (texts, truth), (others, expected) = made_up(3000), made_up(500, seed=1)
    model = fit(texts, np.column_stack([1 - truth, truth]), classes=CLASSES)
    assert np.abs(model.predict(others).probability - expected).mean() < 0.03


def test_the_path_for_large_data_is_calibrated_and_reads_the_held_out_rows(monkeypatch):
    monkeypatch.setattr(split, "LARGE", 1000)
    monkeypatch.setattr(stacked, "LARGE", 1000)
    monkeypatch.setattr(split, "ENOUGH_HELD_OUT", 100)
    (texts, truth), (others, expected) = made_up(6000), made_up(500, seed=1)
    labels = (np.random.default_rng(2).random(6000) < truth).astype(int)
    marks = ["".join("bcdfghjklm"[int(d)] + "a" for d in f"{n // 2:04}") for n in range(6000)]
    marked = Texts.of([f"{text} {mark}" for text, mark in zip(texts.strings(), marks, strict=True)])
    model = fit(marked, labels, classes=CLASSES)
    assert model.training["held_out"]["rows"] == pytest.approx(600, abs=20)
    assert np.abs(model.predict(others).probability - expected).mean() < 0.08
    weights = weights_of(model)  # about 30 marks occur only in held-out rows
    assert sum(weights[mark] == 0 for mark in set(marks)) < 15


def test_weights_count_and_a_weight_of_zero_leaves_a_row_out():
    texts, truth = made_up(400)
    strings = [*texts.strings(), *(f"zork {word}" for word in WORDS[20:40]), "quux"]
    labels = [*(truth > 0.5).astype(int), *[0, 1] * 10, 1]
    for extra, sign in (([1, 5], 1), ([5, 1], -1)):
        model = fit(Texts.of(strings), labels, [1] * 400 + extra * 10 + [0], classes=CLASSES)
        assert sign * weights_of(model)["zork"] > 0.5
        assert "quux" not in model.features.names


def test_a_term_of_one_group_fades_beside_one_of_all():
    texts, truth = made_up(900)
    labels, groups, strings = (truth > 0.5).astype(int), np.arange(900) % 9, texts.strings()
    positive = np.flatnonzero(labels)
    for word, rows in (("topic", positive[groups[positive] == 0][:40]), ("general", positive[:40])):
        for row in rows:
            strings[row] += f" {word}"
    plain, faded = (
        weights_of(fit(Texts.of(strings), labels, classes=CLASSES, groups=given))
        for given in (None, groups)
    )
    assert faded["topic"] / faded["general"] < 0.7 * plain["topic"] / plain["general"]


def test_the_vocabulary_can_be_limited():
    texts, truth = made_up(3000)
    options, labels = Training(max_ngram=2, max_terms=200), (truth > 0.5).astype(int)
    model = fit(texts, labels, classes=CLASSES, options=options, allowed=lambda word: word != "baq")
    terms = [name.split() for name in model.features.names]
    assert (len(terms), max(map(len, terms))) == (200, 2)
    assert not any("baq" in term for term in terms)


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], [1, np.inf]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(RevsentError, match="sample_weight"):
        fit(Texts.of(["a", "b"]), [0, 1], weights, classes=CLASSES)
