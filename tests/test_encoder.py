"""Against the real encoder, which is fetched once into the hub's cache."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import revsent
from revsent.options import DEFAULT_ENCODER

pytest.importorskip("onnxruntime")
hub = pytest.importorskip("huggingface_hub")


@pytest.fixture(scope="module")
def model(reviews):
    return revsent.train(
        reviews[0][:200], reviews[1][:200], features="ngrams,encoder", start="scratch"
    )


def test_it_helps_with_few_rows(model, reviews):
    texts, labels = reviews
    plain = revsent.train(texts[:200], labels[:200], start="scratch")
    scores = [revsent.evaluate(m, texts[200:], labels[200:]).accuracy for m in (model, plain)]
    assert scores[0] > scores[1] + 0.03


def test_a_saved_or_pickled_model_scores_the_same_alone_or_in_a_batch(model, reviews):
    revsent.save(model, "m.json")
    texts = reviews[0][:20]
    for copy in (revsent.load("m.json"), pickle.loads(pickle.dumps(model))):
        alone = [copy.predict(text).z[0] for text in texts]
        assert alone == pytest.approx(model.predict(texts).z, abs=1e-4)


def test_its_share_is_one_line_of_an_explanation(model):
    why = revsent.explain(model, "A lovely hotel")
    assert [term for term, _ in why.contributions if "encoder" in term] == ["(encoder)"]
    assert sum(value for _, value in why.contributions) + why.bias == pytest.approx(why.z)


def test_the_end_of_a_long_review_counts(reviews):
    alone = revsent.train(reviews[0][:100], reviews[1][:100], features="encoder")
    filler = "The parcel came on Tuesday. " * 150
    z = alone.predict(
        [filler + end * 40 for end in ("Superb, I love it. ", "Awful, I hate it. ")]
    ).z
    assert np.diff(z) < -0.1


def test_another_encoder_is_refused(model):
    revsent.save(model, "m.json")
    Path("copy").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        shutil.copy(hub.hf_hub_download(DEFAULT_ENCODER, name), "copy")
    with open("copy/tokenizer.json", "a") as file:
        file.write("\n")
    with pytest.raises(revsent.RevsentError, match="checksum"):
        revsent.load("m.json", encoder="copy")


def test_a_model_file_never_causes_a_fetch(model, monkeypatch):
    revsent.save(model, "m.json")
    document = json.loads(Path("m.json").read_text("utf-8"))
    document["features"][1]["name"] = "someone/something"
    Path("m.json").write_text(json.dumps(document))
    calls = []

    def download(*_, revision, local_files_only):
        calls.append(local_files_only)
        raise FileNotFoundError

    monkeypatch.setattr(hub, "hf_hub_download", download)
    with pytest.raises(revsent.RevsentError, match="Pass encoder"):
        revsent.load("m.json").predict("Great")
    assert set(calls) == {True}
