"""Corrections to a model, and updates of it."""

import numpy as np
import pytest

import revsent
from revsent.io.model_file import as_json

FIXES = ["The plot is insanely good, it killed me", "Sick beat", "The price is perfectly criminal"]


@pytest.fixture(params=["builtin", "neutral_model", "star_model"])
def start(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("size", [1, 3])
def test_corrections_hold_with_any_one_label_and_move_little_else(start, reviews, size):
    before = start.predict(reviews[0])
    for label in start.classes:
        model = revsent.train(FIXES[:size], [label] * size, start=start)
        assert model.classes == start.classes
        assert model.predict(FIXES[:size]).labels.tolist() == [label] * size
        assert np.abs(model.predict(reviews[0]).probabilities - before.probabilities).mean() < 0.01


def test_a_correction_keeps_neutral_answers(neutral_model):
    model = revsent.train(FIXES, ["positive", "positive", "negative"], start=neutral_model)
    assert model.predict("Where is the shop?").labels.tolist() == ["neutral"]


def test_a_row_of_one_word_teaches_it(builtin):
    model = revsent.train(["zorky", "quuxish"], ["positive", "negative"], start=builtin)
    labels = model.predict(["The soup was zorky", "I found the hotel quuxish"]).labels
    assert labels.tolist() == ["positive", "negative"]


def test_many_rows_that_are_all_mistakes_are_corrections(builtin, reviews):
    texts, labels = reviews
    flipped = [label == "negative" for label in labels[:80]]
    model = revsent.train(texts[:80], flipped, start=builtin)
    assert model.training["corrected"] == 80
    scores = [revsent.evaluate(m, texts[80:], labels[80:]).accuracy for m in (builtin, model)]
    assert scores[1] > scores[0] - 0.03


def test_corrections_that_contradict_are_counted_and_order_does_not_matter(builtin):
    texts, labels = ["Sick beat", "Sick beat", "Meh"], ["positive", "negative", "negative"]
    model = revsent.train(texts, labels, start=builtin)
    assert model.training["corrected"] == 2
    assert as_json(revsent.train(texts[::-1], labels[::-1], start=builtin)) == as_json(model)


def test_an_update_helps_and_scores_only_new_rows(reviews):
    texts, labels = reviews
    first = revsent.train(texts[:120], labels[:120], start="scratch")
    second = revsent.train(texts[:260], labels[:260], start=first)
    assert 120 < second.training["held_out"]["rows"] <= 140
    assert set(first.features.names) < set(second.features.names)
    assert revsent.evaluate(second, texts[:120], labels[:120]).trained_on == pytest.approx(1)
    losses = [revsent.evaluate(m, texts[260:], labels[260:]).log_loss for m in (first, second)]
    assert losses[1] < losses[0]


def test_rows_that_the_start_has_seen_change_nothing(scratch, reviews):
    again = revsent.train(*reviews, start=scratch)
    assert again.predict(FIXES).z == pytest.approx(scratch.predict(FIXES).z, abs=1e-3)


def test_two_labels_start_from_the_z_of_a_model_with_neutral(neutral_model, reviews):
    model = revsent.train(*reviews, start=neutral_model)
    assert model.classes == ("negative", "positive")
    assert model.predict(FIXES).z == pytest.approx(neutral_model.predict(FIXES).z, abs=1e-3)


def test_the_least_sure_rows_still_start_from_the_built_in_model(builtin, reviews):
    """The built-in model is no help on rows that were picked because it is unsure of them."""
    texts = [f"{a} {b}" for a in reviews[0][:40] for b in reviews[0][40:60]]
    unsure = [texts[row] for row in np.abs(builtin.predict(texts).z).argsort()[:80]]
    assert revsent.train(unsure, [0, 1] * 40).training["from"] == "builtin"


def test_a_star_model_keeps_its_stars_unless_told_otherwise(star_model, reviews):
    assert revsent.train(["Sick beat"], [1], start=star_model).predict("Sick beat").labels[0] == "1"
    assert len(revsent.train(*reviews, start=star_model, positive="positive").classes) == 2


@pytest.mark.parametrize("text", ["AB12CD", "~"])
def test_a_row_with_no_usable_word_cannot_be_corrected(builtin, text):
    assert revsent.train([text], ["positive"], start=builtin).training["corrected"] == 0
