"""The feeling toward a topic."""

import doctest
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsent
from revsent.text.rules import Rules
from revsent.text.tokens import Tokens
from revsent.texts import Texts
from revsent.topics import plurals
from revsent.topics.mentions import PhraseFinder

MIXED = "Great screen but the battery is terrible"


@pytest.mark.parametrize(
    "text", [MIXED, "Great screen, awful battery", "The screen is great and the battery is awful"]
)
def test_one_review_can_praise_and_complain(builtin, text):
    about = ["screen", "battery", "price", None]
    labels = builtin.predict([text] * 4, about=about).labels.tolist()
    assert labels == ["positive", "negative", "unknown", "unknown"]


def test_no_texts(builtin):
    assert len(builtin.predict([], about="fit")) == 0


def test_a_topic_has_words_and_plurals(builtin):
    texts = ["Terrible fares", "An awful price", "Lovely farewell", "Great batteries"]
    assert builtin.predict(texts, about="price: fare").known.tolist() == [True, True, False, False]
    assert builtin.predict(texts, about="Battery").known.tolist() == [False, False, False, True]


@given(st.text("aehcisxy'", min_size=1, max_size=7))
def test_every_form_has_the_same_forms(word):
    assert all(set(plurals(form)) == set(plurals(word)) for form in plurals(word))


PHRASES = st.lists(st.lists(st.sampled_from("abc"), max_size=4), max_size=5)


@given(PHRASES, PHRASES)
def test_phrases_are_found_as_by_a_plain_search(phrases, texts):
    tokens = Tokens(Texts.of([*map(" ".join, texts), ""]), Rules())
    found = PhraseFinder(list(map(" ".join, phrases)), Rules()).find(tokens)
    words = [word for text in texts for word in [*text, "\n"]]
    expected = [
        (number, start, start + len(phrase))
        for number, phrase in enumerate(phrases)
        for start in range(len(words))
        if phrase and words[start : start + len(phrase)] == phrase
    ]
    assert sorted(zip(*(each.tolist() for each in found), strict=True)) == expected


@pytest.mark.parametrize("name", ["builtin", "scratch", "star_model"])
def test_explanations_add_up_to_the_same_score(request, name):
    model = request.getfixturevalue(name)
    texts = [f"{MIXED}. I love it, though the battery died.", "Good battery", "No topic here"]
    predictions = model.predict(texts, about="battery")
    for text, z, label in zip(texts[:2], predictions.z, predictions.labels, strict=False):
        why = revsent.explain(model, text, about="battery")
        assert why.label == label
        assert why.z == pytest.approx(z)
        assert why.bias + sum(value for _, value in why.contributions) == pytest.approx(z)


def test_a_score_does_not_depend_on_the_batch(builtin, reviews):
    together = builtin.predict(reviews[0], about="it").z
    alone = [builtin.predict(text, about="it").z[0] for text in reviews[0][:40]]
    assert np.count_nonzero(alone) > 3
    assert together[:40] == pytest.approx(alone)


def test_a_column_for_each_topic(cli):
    Path("t.txt").write_text("# parts\nbattery\n\nprice: cost\n")
    table = f"text\n{MIXED}\nA wonderful cost\n"
    arguments = ["predict", "-i", "-", "--about", "screen", "--topics", "t.txt"]
    lines = cli(*arguments, "-f", "csv", "--header", "yes", "--delimiter", ",", stdin=table).out
    cells = [line.split(",")[3:] for line in lines.splitlines()]
    assert cells == [
        ["screen", "battery", "price"],
        ["positive", "negative", ""],
        ["", "", "positive"],
    ]


def test_json_lists_the_topics_mentioned(cli):
    (record,) = cli(
        "predict", MIXED, "--about", "battery", "--about", "price", "-f", "jsonl"
    ).records
    assert list(record["topics"]) == ["battery"]
    assert record["topics"]["battery"]["predicted"] == "negative"
    assert record["topics"]["battery"]["probability"] < 0.5


@pytest.mark.parametrize("flags", [[], ["--explain"]])
def test_the_terminal_shows_each_topic(cli, flags):
    shown = cli("predict", MIXED, "--about", "screen", "-f", "table", *flags).out
    assert any("screen" in line and "positive" in line for line in shown.splitlines())


@pytest.mark.parametrize("topics", [[": cost"], ["price, fit"], ["fit: a", "Fit: b"]])
def test_unclear_topics_are_refused(cli, topics):
    assert cli("predict", MIXED, *(f"--about={topic}" for topic in topics)).refused("topic")


def test_the_python_examples(root):
    results = doctest.testfile(str(root / "docs" / "topics.md"), module_relative=False)
    assert results.attempted
    assert not results.failed
