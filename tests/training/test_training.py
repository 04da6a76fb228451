import random

import numpy as np
import pytest

import revsent
from revsent.io.model_file import as_json
from revsent.training.split import make_folds


def synthetic(rows, share=0.5, seed=0):
    """Reviews whose made-up words each say a little about the label."""
    draw = np.random.default_rng(seed)
    words = np.array([f"{a}{b}q" for a in "bcdfghjklm" for b in "aeiouy"])
    lean = np.linspace(-0.6, 0.6, len(words))
    labels = draw.random(rows) < share
    chances = [np.exp(sign * lean) / np.exp(sign * lean).sum() for sign in (-1, 1)]
    return [" ".join(draw.choice(words, 10, p=chances[int(y)])) for y in labels], labels


def test_the_model_depends_on_neither_row_order_nor_jobs(reviews, scratch):
    rows = list(zip(*reviews, strict=True))
    random.Random(1).shuffle(rows)
    again = revsent.train(*zip(*rows, strict=True), start="scratch", jobs=1)
    assert as_json(again) == as_json(scratch)
    assert as_json(revsent.train(*reviews, start="scratch", seed=1)) != as_json(scratch)


@pytest.mark.parametrize("validation", [None, 0.3])
def test_copies_of_a_text_share_a_side_of_the_split(validation):
    fingerprints = np.arange(100, dtype=np.uint64).repeat(3)
    folds = make_folds(fingerprints, (fingerprints % 2).astype(int), validation)
    assert folds
    for fold in folds:
        assert not set(fingerprints[fold]) & set(fingerprints[~fold])


def test_duplicates_do_not_flatter_the_held_out_score(reviews):
    texts, labels = reviews[0], random.Random(0).choices(["ham", "spam"], k=len(reviews[0]))
    model = revsent.train(texts + [text.upper() for text in texts] * 3, labels * 4)
    assert model.training["held_out"]["accuracy"] < 0.6


@pytest.mark.parametrize("rows", [200, 3000])
def test_probabilities_are_calibrated_and_the_held_out_score_is_honest(rows):
    model = revsent.train(*synthetic(rows))
    result = revsent.evaluate(model, *synthetic(3000, seed=1))
    assert result.ece < (0.07 if rows < 1000 else 0.03)
    assert result.accuracy > 0.75
    assert model.training["held_out"]["accuracy"] == pytest.approx(result.accuracy, abs=0.06)


def test_balance_finds_the_rare_class():
    skewed, even = synthetic(2000, share=0.08), synthetic(2000, seed=1)
    usual, balanced = (revsent.train(*skewed, balance=flag) for flag in (False, True))
    assert usual.predict(skewed[0]).probability.mean() == pytest.approx(0.08, abs=0.02)
    recall = [revsent.evaluate(m, *even).classes["positive"].recall for m in (usual, balanced)]
    assert recall[1] > recall[0] + 0.2


@pytest.mark.parametrize("options", [{}, {"penalty": "l1"}, {"solver": "gd"}, {"strength": 0.01}])
def test_two_rows_are_enough(options):
    model = revsent.train(["zorq blyp", "quux flarn"], [1, 0], **options)
    assert model.predict(["zorq blyp", "quux flarn"]).labels.tolist() == ["positive", "negative"]


def test_l2_with_no_strength_is_ridge_at_a_chosen_strength(reviews):
    chosen = revsent.train(*reviews, penalty="l2")
    strength = chosen.training["strength"]
    assert (chosen.training["penalty"], strength > 0) == ("l2", True)
    stated = revsent.train(*reviews, strength=strength)
    assert chosen.weights == pytest.approx(stated.weights, abs=0.01)


def test_a_pasted_word_does_not_outweigh_real_ones(reviews):
    texts, labels = reviews
    model = revsent.train([*texts, "meow " * 2000], [*labels, "positive"], start="scratch")
    weights = dict(zip(model.features.names, model.weights, strict=True))
    assert 0 < weights["meow"] < weights["great"]


def test_l1_gives_exact_zeros(reviews):
    weak, strong = (revsent.train(*reviews, penalty="l1", strength=s) for s in (1e-3, 3e-3))
    assert 0 < np.count_nonzero(strong.weights) < np.count_nonzero(weak.weights) < 300


def test_contact_details_stay_out_of_the_model(reviews):
    secret = " Write to jo.bloggs@example.com, @jobloggs, 07700 900123 or www.jobloggs.net/me"
    model = revsent.train([text + secret for text in reviews[0]], reviews[1], start="scratch")
    names = " ".join(model.features.names)
    assert "<email>" in names
    assert not any(part in names for part in ("bloggs", "example", "07700", "900123"))


def test_few_rows_start_from_the_built_in_model(reviews):
    texts, labels = reviews
    started, alone = (revsent.train(texts[:40], labels[:40], start=s) for s in (None, "scratch"))
    assert started.training["from"] == "builtin"
    scores = [revsent.evaluate(m, texts[40:], labels[40:]).accuracy for m in (started, alone)]
    assert scores[0] > scores[1] + 0.15


def test_a_star_model_starts_from_it_too(star_model):
    assert star_model.training["from"] == "builtin"
    assert star_model.predict(["Appalling", "Magnificent"]).labels.tolist() == ["1", "5"]


@pytest.mark.parametrize("case", ["topics", "language", "reversed"])
def test_the_built_in_model_is_left_out_where_it_cannot_help(reviews, case):
    texts, labels = synthetic(300) if case == "language" else reviews
    if case == "topics":
        labels = ["long" if len(text) > 80 else "short" for text in texts]
    if case == "reversed":
        labels = [label == "negative" for label in labels]
    model = revsent.train(texts, labels)
    assert model.training["from"] == "scratch"
    assert model.weights.tolist() == revsent.train(texts, labels, start="scratch").weights.tolist()


def test_a_starting_model_must_fit_the_classes(reviews):
    with pytest.raises(revsent.RevsentError, match='start="scratch"'):
        revsent.train(reviews[0], ["a", "b"] * 180, start="builtin")
