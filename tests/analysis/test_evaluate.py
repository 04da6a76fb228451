import numpy as np
import pytest
from sklearn import metrics as oracle

import revsent
from revsent.linear import metrics


@pytest.fixture(params=["two", "five"])
def case(request, reviews, stars):
    texts, labels = reviews if request.param == "two" else stars
    model = revsent.train(texts[:120], labels[:120], classes="keep", start="scratch")
    return model, texts[120:], list(map(str, labels[120:]))


def test_figures_match_scikit_learn(case):
    model, texts, labels = case
    result, chances = revsent.evaluate(model, texts, labels), model.predict(texts).probabilities
    said = np.array(model.classes)[chances.argmax(axis=1)]
    scores = chances[:, 1] if len(model.classes) == 2 else chances
    assert result.accuracy == pytest.approx(oracle.accuracy_score(labels, said))
    assert result.balanced_accuracy == pytest.approx(oracle.balanced_accuracy_score(labels, said))
    assert result.macro_f1 == pytest.approx(oracle.f1_score(labels, said, average="macro"))
    assert result.log_loss == pytest.approx(oracle.log_loss(labels, chances))
    assert result.auc == pytest.approx(oracle.roc_auc_score(labels, scores, multi_class="ovr"))
    assert result.confusion == oracle.confusion_matrix(labels, said).tolist()
    expected = np.array(
        oracle.precision_recall_fscore_support(labels, said, average=None, zero_division=0)
    ).T
    found = [[s.precision, s.recall, s.f1, s.rows] for s in result.classes.values()]
    assert np.array(found) == pytest.approx(expected)
    for name, (low, high) in result.intervals.items():
        assert low < getattr(result, name) < high
    if len(model.classes) == 5:
        error = oracle.mean_absolute_error(np.array(labels, int), said.astype(int))
        assert result.mean_star_error == pytest.approx(error)


def test_the_best_threshold_gives_the_best_f1(builtin, reviews):
    texts, labels = reviews
    best = revsent.evaluate(builtin, texts, labels).best_threshold
    chances = builtin.predict(texts).probability
    precision, recall, _ = oracle.precision_recall_curve(labels, chances, pos_label="positive")
    assert best.f1 == pytest.approx((2 * precision * recall / (precision + recall)).max())
    said = builtin.predict(texts, threshold=best.threshold).labels
    assert oracle.f1_score(labels, said, pos_label="positive") == pytest.approx(best.f1)


def test_calibration_error_and_interval_by_hand():
    chances = np.array([[0.05, 0.95]] * 4 + [[0.65, 0.35]] * 2)
    gaps = 4 * abs(0.95 - 3 / 4) + 2 * abs(0.65 - 1 / 2)
    assert metrics.calibration_error(np.array([1, 1, 1, 0, 0, 1]), chances) == pytest.approx(
        gaps / 6
    )
    assert metrics.wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_the_most_confident_mistake_is_the_wrong_label(builtin):
    texts = ["", "Awful, a total waste of money", "Good", "It was fine"]
    result = revsent.evaluate(builtin, texts, [1, 1, 1, 0], mistakes=1)
    (mistake,) = result.mistakes
    assert (mistake.row, mistake.label, mistake.predicted) == (2, "positive", "negative")
    assert (result.rows, result.skipped) == (3, 1)


def test_training_rows_are_recognised(case, reviews):
    model, texts, labels = case
    assert revsent.evaluate(model, texts, labels).trained_on == 0
    seen = revsent.evaluate(model, reviews[0][:120], labels[:120])
    assert seen.trained_on == pytest.approx(1)
