"""train, and the commands that look at what it made."""

import csv
import io
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import revsent

BY_HAND = "--features counts --min-word-length 3 --solver gd --validation 0".split()


def saved():
    return json.loads(Path("revsent-model.json").read_text("utf-8"))


def test_train_says_what_it_chose_and_how_it_did(cli, sample):
    result = cli("train", sample)
    assert 'text from "text", labels from "label"' in result.err
    for fact in ("Held-out score", "Majority baseline", "built-in model", "revsent-model.json"):
        assert fact in result.out
    assert cli("inspect", "--json").json["training"] == saved()["training"]
    assert "was trained on these reviews" in cli("eval", sample).err


def test_one_step_can_be_checked_by_hand(cli, worked_example):
    result = cli("train", worked_example, *BY_HAND, "--learning-rate", 0.1, "--epochs", 1)
    assert "0.6931" in result.out
    x, y = np.array([[6, 2, 0], [3, 0, 1], [2, 1, 0], [7, 1, 1]]), np.array([1, 0, 1, 0])
    assert saved()["weights"] == pytest.approx(-0.1 * (0.5 - y) @ x / 4)
    assert saved()["bias"] == 0


def test_a_rate_that_diverges_saves_nothing(cli, sample):
    for rate in (50, 1e300):
        result = cli("train", sample, *BY_HAND, "--learning-rate", rate)
        assert result.refused("diverged", "--learning-rate")
    assert os.listdir() == []


@pytest.mark.parametrize("features", ["ngrams", "counts", "ngrams,counts"])
def test_the_saved_weights_apply_to_what_featurize_prints(cli, sample, reviews, features):
    cli("train", sample, "--features", features, "--from", "scratch")
    weights, bias, flags = (
        saved()["weights"],
        saved()["bias"],
        ["-i", sample, "-m", "revsent-model.json"],
    )
    z = [record["z"] for record in cli("predict", *flags, "--format", "jsonl").records]
    dense = np.loadtxt(io.StringIO(cli("featurize", *flags).out), delimiter=",", skiprows=1)
    assert dense @ weights + bias == pytest.approx(z)
    sparse = cli("featurize", *flags, "--format", "svmlight").out.encode()
    x, y = load_svmlight_file(io.BytesIO(sparse), n_features=len(weights), zero_based=False)
    assert (x.toarray() == dense).all()
    assert y.tolist() == [label == "positive" for label in reviews[1]]
    named = cli("featurize", *flags, "--format", "jsonl").records[0]["features"]
    by_name = dict(zip(revsent.load("revsent-model.json").features.names, weights, strict=True))
    assert sum(by_name[name] * value for name, value in named.items()) + bias == pytest.approx(z[0])


def test_a_users_lexicon(cli):
    Path("scores.txt").write_text(
        "zesty\t2.5\t0.4\t[2, 3]\nwet blanket\t−2\ncafe\u0301\t1", "utf-8"
    )
    out = cli("featurize", "--lexicon", "scores.txt", "Zesty, great wet blanket café").out
    assert out.splitlines()[1] == "5\t2\t1"


def test_skipped_rows_are_counted_by_reason(cli):
    Path("a.csv").write_text("review,stars\nGreat,5\nFine,3\n,4\nAwful,1\nHmm,\nSo so,3\n")
    result = cli("eval", "a.csv", "--json")
    assert (result.json["rows"], result.json["skipped"]) == (2, 4)
    for note in ("2 rows: middle rating (rows 2, 6)", "no text (row 3)", "no label (row 5)"):
        assert note in result.err


def test_fail_under(cli, sample):
    assert [cli("eval", sample, "--fail-under", bar).status for bar in (0.6, 1, 90)] == [0, 1, 2]


def test_nothing_but_a_model_is_replaced(cli, sample):
    shutil.copy(sample, "in.html")
    os.link("in.html", "link.html")
    Path("notes.json").write_text('{"format": 1}')
    assert cli("train", "in.html", "-o", "link.html").refused("one of the inputs")
    assert cli("eval", "in.html", "--report", "./in.html").refused("one of the inputs")
    assert cli("train", "in.html", "-o", "notes.json").refused("not a model")
    assert cli("summarize", "in.html", "--report", "notes.json").refused("--report")
    assert Path("in.html").read_bytes() == sample.read_bytes()
    assert Path("notes.json").read_text() == '{"format": 1}'
    assert [cli("train", sample, "-q").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.csv"], "no such file"),
        (["."], "directory"),
        (["one.csv"], "at least two classes"),
        (["one.csv", "--label-column", "stars"], 'no column "stars"'),
        (["one.csv", "--encoding", "klingon"], "--encoding"),
        (["one.csv", "--epochs", 5], "--solver gd"),
        (["one.csv", "--features", "magic"], "--features"),
        (["one.csv", "-o", "nowhere/m.json"], "folder does not exist"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, words):
    Path("one.csv").write_text("text,label\nGood,pos\nGreat,pos\n")
    assert cli("train", *arguments).refused(words)
    assert os.listdir() == ["one.csv"]


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    Path("a.parquet").write_bytes(b"PAR1")
    assert cli("train", "a.parquet").refused('pip install ".[parquet]"')


def test_two_models_are_compared(cli, sample, scratch, star_model):
    revsent.save(scratch, "a.json")
    revsent.save(star_model, "stars.json")
    both = ("eval", sample, "-m", "builtin", "-m", "a.json")
    found = cli(*both, "--json").json
    assert found["models"][1] == cli("eval", sample, "-m", "a.json", "--json").json
    assert found["difference"]["significant"]
    shown = cli(*both)
    assert "a.json is more accurate, by more than chance" in shown.out
    assert "a.json: the model was trained on these reviews" in shown.err
    assert cli(*both, "-m", "a.json").refused("two models")
    assert cli(*both, "--fail-under", 0.5).refused("one model")
    assert cli("eval", sample, "-m", "a.json", "-m", "stars.json").refused("classes")


def test_a_word_is_looked_up(cli, scratch):
    revsent.save(scratch, "a.json")
    weights = dict(zip(scratch.features.names, scratch.weights, strict=True))
    great, absent = cli("inspect", "GREAT", "zork", "-m", "a.json", "--json").json["words"]
    assert great["weight"] == weights["great"]
    assert great["phrases"]
    assert all("great" in t.split() and w == weights[t] for t, w in great["phrases"].items())
    assert absent == {"word": "zork", "weight": None, "phrases": {}}
    assert f"{weights['great']:+.2f}" in cli("inspect", "great", "-m", "a.json").out


@pytest.mark.parametrize(
    ("case", "step"), [("skewed", "--balance"), ("noise", "Label more"), ("fine", "revsent eval")]
)
def test_training_ends_with_the_step_that_its_figures_call_for(cli, reviews, case, step):
    rows = list(zip(*reviews, strict=True))
    if case == "skewed":
        rows = [row for n, row in enumerate(rows) if row[1] == "positive" or n % 6 == 0]
    if case == "noise":
        rows = [(text, len(text) % 2) for text, _ in rows]
    with open("rows.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    assert step in cli("train", "rows.csv", "--from", "scratch").out.splitlines()[-1]


def test_one_row_corrects_the_built_in_model(cli):
    Path("fix.csv").write_text("text,label\nThis beat is sick,positive\n")
    assert "Every correction holds" in cli("train", "fix.csv", "--from", "builtin").out
    assert cli("predict", "This beat is sick").out.startswith("positive")
