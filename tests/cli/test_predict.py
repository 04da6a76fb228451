import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import revsent

HOSTILE = "[bold]x[/bold] \x1b[31mred\x1b]0;title\x07"


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_the_worked_example(cli, root, worked_example):
    matrix = cli("featurize", "-i", worked_example, "--min-word-length", 3).out
    assert matrix.split() == [
        "word_count,positive_words,negative_words",
        "6,2,0",
        "3,0,1",
        "2,1,0",
        "7,1,1",
    ]
    model = root / "data" / "worked-example.json"
    records = cli("predict", "-m", model, "-i", worked_example, "--format", "jsonl").records
    assert [record["z"] for record in records] == [2, -1, 4, -3]
    assert [round(record["probability"], 2) for record in records] == [0.88, 0.27, 0.98, 0.05]
    working = cli("predict", "-m", model, "--explain", "--format", "table", "Great movie").out
    assert "z = xw + b = 4" in working and "0.9820" in working


def test_one_line_out_for_each_line_in(cli):
    out = cli("predict", stdin="Great\r\n\nbad\tand\u2028sad\x0c\nqzxv").out
    rows = [line.split("\t") for line in out.split("\n")[:-1]]
    assert [row[0] for row in rows] == ["positive", "unknown", "negative", "unknown"]
    assert [row[2] for row in rows] == ["Great", "", "bad\\tand\u2028sad\x0c", "qzxv"]
    assert cli("predict", stdin="").out == ""


@settings(max_examples=25)
@given(st.lists(st.text('gO d!,"\n=é:)<>not', max_size=20), min_size=1, max_size=5))
def test_a_review_scores_the_same_however_it_arrives(cli, builtin, texts):
    expected = [builtin.predict(text).z[0] for text in texts]
    with open("a.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    as_cells = cli("predict", "-i", "a.csv", "--format", "jsonl").records
    assert [record["text"] for record in as_cells] == texts
    assert [record["z"] for record in as_cells] == expected
    assert [r["z"] for r in cli("predict", "--format", "jsonl", *texts).records] == expected
    out = rows_of(cli("predict", "-i", "a.csv", "--keep-formulas").out)
    assert [row[1] for row in out[1:]] == texts


def test_a_table_comes_back_with_columns_added(cli):
    table = 'id;predicted;review\n1;x;"Great; loved it"\n2;;\n3;z;Awful and broken\n'
    rows = rows_of(cli("predict", "-i", "-", stdin=table).out, ";")
    assert [row[:3] for row in rows] == rows_of(table, ";")
    assert [row[3] for row in rows] == ["predicted_2", "positive", "unknown", "negative"]
    bare = rows_of(cli("predict", "-i", "-", "--no-text", "--format", "tsv", stdin=table).out, "\t")
    assert bare == [row[:2] + row[3:] for row in rows]


def test_json_lines_keep_their_own_fields(cli):
    own = {"id": 12345678901234567890, "body": "=Great", "tags": [1, {"a": None}], "z": 1.5}
    (record,) = cli("predict", "-i", "-", "--explain", stdin=json.dumps(own)).records
    assert record.items() >= own.items()
    negative, _, positive = record["probabilities"].values()
    assert record["probability"] == pytest.approx(positive / (negative + positive))
    total = record["bias"] + sum(each["value"] for each in record["contributions"])
    assert total == pytest.approx(record["z_2"])


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_formulas_are_neutralised_and_numbers_are_not(cli, format):
    table = 'text,=head\n"=SUM(A1,A2) is good",-5\n@shop is bad,+1.5e3\n- a list item,-2+3\n'
    out = cli("predict", "-i", "-", "--format", format, stdin=table).out
    assert [row[:2] for row in rows_of(out, "," if format == "csv" else "\t")] == [
        ["text", "'=head"],
        ["'=SUM(A1,A2) is good", "-5"],
        ["'@shop is bad", "+1.5e3"],
        ["'- a list item", "'-2+3"],
    ]


def test_threshold_and_confidence(cli):
    def label(*flags):
        return cli("predict", "It was fine", *flags).out.split("\t")[0]

    assert (label("--threshold", 0.01), label("--threshold", 0.999)) == ("positive", "negative")
    assert label("--min-confidence", 0.999) == "unsure"
    assert cli("predict", "x", "--threshold", 50).refused("from 0 to 1")


def test_which_model_is_used(cli, scratch, star_model, monkeypatch):
    assert cli("predict", "x").err == "model: built-in\n"
    revsent.save(scratch, "revsent-model.json")
    assert cli("predict", "x").err == "model: ./revsent-model.json\n"
    revsent.save(star_model, "stars.json")
    monkeypatch.setenv("REVSENT_MODEL", "stars.json")
    assert cli("predict", "Magnificent").out.startswith("5\t")
    assert cli("predict", "-m", "builtin", "-q", "x").err == ""
    Path("stars.json").write_text("{")
    assert cli("predict", "x").refused("stars.json")


def test_a_table_is_never_mistaken_for_reviews(cli, sample):
    assert cli("predict", sample).refused("-i")
    assert cli("predict", stdin=sample.read_bytes()).refused("-i -")
    assert cli("predict", stdin='{"text": "Great"}\n').refused("-i -")
    assert cli("predict", stdin="Great review, thanks\n").out.startswith("positive")


def test_markup_and_escapes_are_shown_and_not_obeyed(cli):
    with open("a.csv", "w", newline="") as file:
        rows = [(f"{HOSTILE} thing {n}", ["[red]a", "\x1b[2Jb"][n % 2], HOSTILE) for n in range(12)]
        csv.writer(file).writerows([("text", "label", HOSTILE), *rows])
    for arguments in (
        ["train", "a.csv"],
        ["inspect"],
        ["eval", "a.csv", "--mistakes", 3],
        ["summarize", "a.csv", "--by", 3],
        ["predict", "-i", "a.csv", "--format", "table"],
        ["predict", "-i", "a.csv", "--format", "table", "--explain"],
    ):
        result = cli(*arguments)
        assert result.status == 0
        assert "\x1b" not in result.out + result.err
        assert "[red]a" in result.out or "\\x1b[2Jb" in result.out
    assert cli("eval", "a.csv", "--text-column", "nope").refused("\\x1b[31m")


@pytest.mark.parametrize("unit", ["a", "ab", "😀", "<", "not ", "@", "1 ", "&", "e\u0301", "a.co"])
def test_a_megabyte_of_one_thing(cli, unit):
    out = cli("predict", "--no-text", stdin=unit * (1_000_000 // len(unit.encode()))).out
    assert 0 <= float(out.split("\t")[1]) <= 1


def test_a_review_over_the_limit_is_refused(cli):
    assert cli("predict", stdin=b"fine\n" + b"a" * (16 << 20) + b"a\n").refused("row 2", "16 MB")
