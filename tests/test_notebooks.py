"""scikit-learn, data frames and notebooks, against the real ones."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

import revsent
from revsent import SentimentClassifier


def test_it_works_in_scikit_learns_tools(reviews):
    texts, labels = reviews
    estimator = SentimentClassifier(start="scratch", seed=3)
    assert is_classifier(estimator)
    assert clone(estimator).get_params() == estimator.get_params()
    assert cross_val_score(estimator, texts, labels, cv=3, scoring="roc_auc").mean() > 0.65
    steps = [("strip", FunctionTransformer(np.char.strip)), ("model", estimator)]
    search = GridSearchCV(Pipeline(steps), {"model__strength": np.array([100, 1e-3])}, cv=3)
    search.set_params(scoring="neg_log_loss", error_score="raise").fit(texts, labels)
    assert search.best_params_ == {"model__strength": 1e-3}
    assert pickle.loads(pickle.dumps(search)).predict(["Great"]).tolist() == ["positive"]
    assert CalibratedClassifierCV(estimator, cv=2).fit(texts, labels).score(texts, labels) > 0.8


@pytest.mark.parametrize(
    "pair",
    [(0, 1), (False, True), (1.5, 4.0), ("bad", "Good"), ("z", "a"), ("n/a", "N/A"), (2, 10)],
)
def test_labels_come_back_as_they_were_given(reviews, pair):
    y = np.array([pair[label == "positive"] for label in reviews[1]])
    fitted = SentimentClassifier().fit(reviews[0], y)
    texts = ["Awful, a waste of money", "Wonderful, I love it", ""]
    predictions, chances = fitted.predict(texts), fitted.predict_proba(texts)
    assert (predictions[:2].tolist(), predictions.dtype) == (list(pair), y.dtype)
    assert fitted.classes_.tolist() == sorted(pair)
    assert fitted.classes_[chances.argmax(axis=1)].tolist() == predictions.tolist()
    assert fitted.decision_function(texts) == pytest.approx(np.log(chances[:, 1] / chances[:, 0]))


def test_it_is_the_same_fit_as_train(stars):
    fitted, model = SentimentClassifier().fit(*stars), revsent.train(*stars, classes="keep")
    assert fitted.predict_proba(stars[0]) == pytest.approx(model.predict(stars[0]).probabilities)


def test_sample_weights_decide_a_tie(reviews):
    texts, y = [*reviews[0], "zork", "zork"], [*reviews[1], "negative", "positive"]
    for extra, label in (([9, 1], "negative"), ([1, 9], "positive")):
        fitted = SentimentClassifier(start="scratch").fit(texts, y, [1] * 360 + extra)
        assert fitted.predict(["zork"]).tolist() == [label]


def test_misuse_names_the_keyword(reviews):
    with pytest.raises(revsent.RevsentError, match="not fitted"):
        SentimentClassifier().predict(["Great"])
    with pytest.raises(revsent.RevsentError, match='epochs need solver="gd"'):
        SentimentClassifier(epochs=3).fit(*reviews)
    with pytest.raises(revsent.RevsentError, match="a label for each"):
        SentimentClassifier().fit(["a", "b"], [1.0, np.nan])


def test_it_needs_no_scikit_learn():
    code = (
        "import sys; sys.modules['sklearn'] = sys.modules['scipy'] = None; import revsent; "
        "revsent.SentimentClassifier().fit(['good', 'bad'], [1, 0]).predict(['good'])"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_predictions_become_a_frame(neutral_model, library):
    pytest.importorskip(library)
    predictions = neutral_model.predict(["Great", None])
    frame = getattr(predictions, f"to_{library}")()
    assert list(frame["predicted"]) == ["positive", "unknown"]
    assert list(frame["probability_neutral"]) == predictions.probabilities[:, 1].tolist()


def test_featurize_gives_the_x_that_the_weights_apply_to(star_model, reviews):
    x = revsent.featurize(reviews[0], star_model)
    sparse = csr_array((x.data, x.indices, x.indptr), x.shape)
    scores = sparse @ star_model.weights + star_model.bias
    assert scores == pytest.approx(star_model.predict(reviews[0]).scores)
    counts = revsent.featurize(["That was terrible", "A great movie"], min_word_length=3)
    assert np.array(counts).tolist() == [[3, 0, 1], [2, 1, 0]]


def test_an_explanation_draws_itself_and_its_text_stays_text(builtin):
    page = revsent.explain(builtin, "Great <script>alert(1)</script> film")._repr_html_()
    assert "<script" not in page
    assert ">Great</span>" in page


def test_a_lexicons_affixes_are_left_out_and_its_phrases_hide_their_words():
    Path("scores.txt").write_text("anti-\t-1\ngood\t3\nnot good\t-2\nno\t-1\nno problem\t2\n")
    texts = ["anti slip", "not good", "good, not good", "no problem", "no good"]
    counts = revsent.featurize(texts, lexicon="scores.txt").toarray()[:, 1:]
    assert counts.tolist() == [[0, 0], [0, 1], [1, 1], [1, 0], [1, 1]]
