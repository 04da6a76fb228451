import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import revsent
from revsent import RevsentError
from revsent.io import model_file
from revsent.texts import Texts

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1"
RELEASED = json.loads((FORMAT_1 / "answers.json").read_text("utf-8"))
TEXTS = ["Great film", "not good :(", "très 好 👍"]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def small():
    texts, labels = ["good fun", "bad mess", "so so"] * 2, ["pos", "neg", "neutral"] * 2
    return model_file.as_json(revsent.train(texts, labels, features="ngrams,counts", solver="gd"))


def places(value):
    """Every (container, key) in a document, but only the start of a long list."""
    keys = value if isinstance(value, dict) else range(min(len(value), 2))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=30)
@given(st.lists(st.text(max_size=40), min_size=2, max_size=6), st.integers(2, 3))
def test_a_saved_model_opens_whole(texts, n_classes):
    texts = [f"{text} word" for text in texts] * 3
    labels = ["abc"[row % n_classes] for row in range(len(texts))]
    revsent.save(model := revsent.train(texts, labels, start="scratch"), "m.json")
    loaded = revsent.load("m.json")
    assert model_file.as_json(loaded) == Path("m.json").read_bytes()
    assert loaded.predict(texts).scores.tolist() == model.predict(texts).scores.tolist()


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_opens_whole_and_is_saved_again_whole(name):
    """Commit 80c22f4 saved these, and gave these answers."""
    original = json.loads((FORMAT_1 / f"{name}.json").read_text("utf-8"))
    revsent.save(revsent.load(FORMAT_1 / f"{name}.json"), "again.json")
    answers, trained_on = RELEASED[name]["answers"], RELEASED[name]["trained_on"]
    for model in map(revsent.load, [FORMAT_1 / f"{name}.json", "again.json"]):
        predictions = model.predict([each["text"] for each in answers])
        assert predictions.labels.tolist() == [each["label"] for each in answers]
        expected = np.array([each["probabilities"] for each in answers])
        assert predictions.probabilities == pytest.approx(expected, abs=1e-12)
        assert model.training == original["training"]
        fingerprints = model.features.tokenize(Texts.of(trained_on)).fingerprints()
        assert model.seen.suspects(fingerprints)[0].all()


def test_format_1_still_opens():
    Path("m.json").write_text(
        '{"format": 1, "classes": ["negative", "positive"], "bias": 0.5, "weights": [2, -4, 6],'
        '"features": [{"kind": "ngrams", "vocabulary": ["good", "not … good", "very good"]}]}',
        "utf-8",
    )
    z = revsent.load("m.json").predict(["is very good", "was never good", "good but good"]).z
    assert z.tolist() == [0.5 + (2 + 6) / 2, 0.5 - 4 / 2, 0.5 + (1 + 2) / 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "newer revsent"),
        ({"format": 2}, '"rules" is missing'),
        ({"format": 2, "rules": {"negators": 3}}, '"negators" is unknown or has the wrong type'),
        ({"format": 2, "rules": {"spellings": {"a": [""]}}}, "empty word"),
        ({"format": "1"}, '"format" has the wrong type'),
        ({"weights": [1, 2]}, '"weights" must hold 3 numbers'),
        ({"weights": [1, "2", 3]}, '"weights" has the wrong type'),
        ({"bias": float("nan")}, "not JSON"),
        ({"classes": ["a", "a"]}, "different names"),
        ({"features": [{"kind": "pickle"}]}, '"features" must be'),
        ({"features": [{"kind": "ngrams", "vocabulary": ["a", "b", "a"]}]}, "twice"),
    ],
)
def test_a_wrong_model_says_what_is_wrong(root, change, message):
    document = json.loads((root / "data" / "worked-example.json").read_text()) | change
    Path("m.json").write_text(json.dumps(document))
    with pytest.raises(RevsentError, match=message):
        revsent.load("m.json")


@given(st.floats(0, 0.999))
def test_a_cut_model_is_refused(small, share):
    Path("m.json").write_bytes(small[: int(len(small) * share)])
    with pytest.raises(RevsentError, match="cut short"):
        revsent.load("m.json")


@given(st.integers(0, 1000), json_values)
def test_a_mistyped_model_works_or_is_refused(cli, small, place, value):
    everywhere = list(places(document := json.loads(small)))
    container, key = everywhere[place % len(everywhere)]
    container[key] = value
    Path("revsent-model.json").write_text(json.dumps(document))
    for arguments in (["inspect"], ["predict", "--explain", *TEXTS]):
        result = cli(*arguments)
        assert result.status == 0 or result.refused("revsent-model.json")


def test_a_huge_model_is_refused():
    with open("m.json", "wb") as file:
        file.truncate(129 << 20)
    with pytest.raises(RevsentError, match="limit of 128 MB"):
        revsent.load("m.json")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_model(small, scratch, monkeypatch, failure):
    def fail(_):
        raise failure

    Path("m.json").write_bytes(small)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((RevsentError, KeyboardInterrupt)):
        revsent.save(scratch, "m.json")
    assert os.listdir() == ["m.json"]
    assert Path("m.json").read_bytes() == small
