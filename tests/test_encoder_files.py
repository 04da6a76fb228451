"""Encoders of other shapes than the default's, as tiny networks that only look a vector up."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import revsent
from revsent.features.encoder import Encoder

pytest.importorskip("onnxruntime")
onnx, hub = pytest.importorskip("onnx"), pytest.importorskip("huggingface_hub")

WORDS = ["[UNK]", "a", "good", "bad", "film", "query", ":"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 64)).astype(np.float32)


def make(folder, table=TABLE, **settings):
    """An encoder with its weights in a file of their own, and no special tokens."""
    Path(folder, "onnx").mkdir(parents=True)
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "encoder",
        [onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])],
        [onnx.helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, [None, None, 64])],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    network = onnx.helper.make_model(graph, ir_version=8, opset_imports=opsets)
    onnx.save(
        network, f"{folder}/onnx/model.onnx", save_as_external_data=True, location="model.onnx_data"
    )
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    Path(folder, "1_Pooling").mkdir()
    for path, content in (
        ("tokenizer.json", tokenizer),
        ("1_Pooling/config.json", settings.get("pooling", {})),
        ("config_sentence_transformers.json", settings.get("prompts", {})),
    ):
        Path(folder, path).write_text(json.dumps(content))


def train(encoder):
    return revsent.train(["good film", "bad film"], [1, 0], features="encoder", encoder=encoder)


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-6)


def test_other_weights_beside_the_same_network_are_refused():
    make("first")
    make("second", -TABLE)
    revsent.save(train("first"), "m.json")
    with pytest.raises(revsent.RevsentError, match="checksum"):
        revsent.load("m.json", encoder="second")


def test_with_no_special_tokens_every_word_counts_and_a_blank_line_is_unknown():
    make("plain")
    model = train("plain")
    assert model.predict(["", "good", " "]).labels.tolist() == ["unknown", "positive", "unknown"]
    assert revsent.featurize("good film", model).toarray()[0] == unit(TABLE[2] + TABLE[4])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pooling": {"pooling_mode_cls_token": True, "pooling_mode_max_tokens": False}}, TABLE[2]),
        ({"pooling": {"pooling_mode": "lasttoken"}}, TABLE[4]),
        ({"pooling": {"pooling_mode_max_tokens": True}}, np.maximum(TABLE[2], TABLE[4])),
        (
            {"prompts": {"prompts": {"q": "query: "}, "default_prompt_name": "q"}},
            TABLE[[2, 4, 5, 6]].sum(axis=0),
        ),
    ],
)
def test_the_stated_pooling_and_prefix_are_used_and_saved(settings, expected):
    make("stated", **settings)
    revsent.save(train("stated"), "m.json")
    assert revsent.featurize("good film", revsent.load("m.json")).toarray()[0] == unit(expected)


def test_an_unknown_pooling_is_refused():
    make("odd", pooling={"pooling_mode_weightedmean_tokens": True})
    with pytest.raises(revsent.RevsentError, match="weightedmean"):
        train("odd")


def test_weights_are_fetched_from_the_commit_of_their_network(monkeypatch):
    make("remote")
    snapshot, asked = Path("cache/snapshots/abc123").absolute(), {}

    def download(name, path, revision, local_files_only):
        if not local_files_only:
            asked[path] = revision
            (snapshot / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path("remote", path), snapshot / path)
        return (snapshot / path).resolve(strict=True)

    monkeypatch.setattr(hub, "hf_hub_download", download)
    assert Encoder.fetch("someone/tiny").settings()["revision"] == "abc123"
    assert asked["onnx/model.onnx_data"] == "abc123"
