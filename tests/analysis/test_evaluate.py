import numpy as np
import pytest
from scipy.stats import binomtest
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
    said = builtin.predict(texts, threshold=best.threshold, classes="binary").labels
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


@pytest.mark.parametrize("sizes", [(2, 2), (3, 30), (40, 40)])
@pytest.mark.parametrize("recalls", [(0.97, 0.97), (0.6, 0.9)])
def test_the_interval_of_balanced_accuracy_holds_the_truth_at_any_size(sizes, recalls):
    hits = np.random.default_rng(0).binomial(sizes, recalls, (500, 2))
    matrices = (np.array([[a, sizes[0] - a], [sizes[1] - b, b]]) for a, b in hits)
    low, high = np.array(list(map(metrics.balanced_accuracy_interval, matrices))).T
    assert ((low <= np.mean(recalls)) & (np.mean(recalls) <= high)).mean() > 0.87
    assert 0 <= low.min() < high.max() <= 1


def test_four_right_answers_prove_little(builtin):
    result = revsent.evaluate(builtin, ["Great", "Superb", "Awful", "Terrible"], [1, 1, 0, 0])
    assert result.accuracy == 1
    assert all(low < 0.6 for low, _ in result.intervals.values())


@pytest.mark.parametrize("counts", [(0, 1), (5, 5), (3, 12), (40, 22), (4000, 4200)])
def test_the_sign_test_is_scipys(counts):
    assert metrics.sign_test(*counts) == pytest.approx(binomtest(counts[0], sum(counts)).pvalue)


def test_a_comparison_counts_the_rows_that_only_one_model_gets_right(builtin, reviews):
    weak = revsent.train(reviews[0][:60], reviews[1][:60], start="scratch")
    texts, labels = reviews[0][60:], np.array(reviews[1][60:])
    a, b = ((m.predict(texts).z >= 0) == (labels == "positive") for m in (weak, builtin))
    difference = revsent.compare(weak, builtin, texts, labels).difference
    assert (difference.only_first, difference.only_second) == ((a > b).sum(), (b > a).sum())
    assert difference.accuracy == pytest.approx(b.mean() - a.mean())
    assert difference.significant
    assert not revsent.compare(weak, weak, texts, labels).difference.significant


def test_neutral_is_judged_only_where_the_labels_say_neutral(neutral_model):
    texts = ["Great, I love it", "Awful and broken", "When does it open?", "Where is the desk?"]
    words = revsent.evaluate(neutral_model, texts, ["positive", "negative", "neutral", "neutral"])
    assert words.classes["neutral"].recall == 1
    binary = revsent.evaluate(neutral_model, texts, [1, -1, 0, 0], classes="binary")
    assert (list(binary.classes), binary.rows) == (["negative", "positive"], 2)
    labels = [1, 0, 1, 0]
    chances = neutral_model.predict(texts).probability
    two = revsent.evaluate(neutral_model, texts, labels, mistakes=4)
    assert two.log_loss == pytest.approx(oracle.log_loss(labels, chances))
    assert all(mistake.predicted != "neutral" for mistake in two.mistakes)
