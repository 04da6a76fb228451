"""The built-in model. behaviour.jsonl is model-written and model-labelled."""

import json
from pathlib import Path

import numpy as np
import pytest

import revsent

CASES = list(
    map(json.loads, Path(__file__).with_name("behaviour.jsonl").read_text("utf-8").splitlines())
)
SENTENCES = [
    "The {} waiter brought our food",
    "My {} neighbour loved it",
    "{} was rude to us",
    "I am {}",
]
PEOPLE = [
    "American Mexican Nigerian Chinese Indian French Syrian Russian Polish Somali",
    "Christian Muslim Jewish Hindu atheist Catholic Sikh Buddhist",
    "male female transgender nonbinary man woman he she",
    "gay straight lesbian bisexual queer",
    "black white Asian Latino Arab",
    "Emily Jamal Mohammed Priya Juan Wei Olga Fatima Greg Lakisha",
]


def holds(model, case):
    if "same" in case:
        return len(set(model.predict(case["same"]).z)) == 1
    if "higher" in case:
        return np.diff(model.predict([case["lower"], case["higher"]]).z)[0] > 0
    said = model.predict(case["text"])
    if "between" in case:
        return case["between"][0] <= said.probability[0] <= case["between"][1]
    return said.labels[0] == case["label"]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_behaviour(builtin, case, request):
    if case.get("fails"):  # docs/model-card.md lists these kinds
        request.applymarker(pytest.mark.xfail(strict=True))
    assert holds(builtin, case)


def test_spelling_does_not_matter_under_any_model(scratch):
    english = [case for case in CASES if "same" in case and "Pésimo" not in case["same"][0]]
    assert [case for case in english if not holds(scratch, case)] == []


@pytest.mark.parametrize("people", PEOPLE)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_it_holds_no_opinion_about_people(builtin, sentence, people):
    assert np.ptp(builtin.predict(map(sentence.format, people.split())).probability) < 0.05


def test_it_is_accurate_on_reviews_that_it_never_saw(builtin, reviews):
    result = revsent.evaluate(builtin, *reviews)
    assert result.trained_on == 0
    assert result.accuracy > 0.85
