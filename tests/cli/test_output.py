"""What `predict` writes, and where."""

import csv
import io
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl"])
def test_a_file_gets_the_format_of_its_ending(cli, sample, format):
    assert cli("predict", "-i", sample, "-o", f"out.{format}").out == ""
    assert (
        Path(f"out.{format}").read_text("utf-8") == cli("predict", "-i", sample, "-f", format).out
    )


def test_a_failure_leaves_the_old_file(cli, sample):
    Path("out.csv").write_text("old")
    assert cli("predict", "-i", sample, "-i", "nope.csv", "-o", "out.csv").refused("nope.csv")
    assert (os.listdir(), Path("out.csv").read_text()) == (["out.csv"], "old")


def test_an_input_is_never_replaced(cli):
    Path("a.csv").write_text("text\nGood\n")
    assert cli("predict", "-i", "*.csv", "-o", "./a.csv").refused("one of the inputs")


def test_a_byte_order_mark_is_kept_once(cli):
    Path("a.csv").write_text("text\nTrès bien\n", "utf-8-sig")
    out = cli("predict", "-i", "a.csv", "-i", "a.csv").out
    assert out.startswith("\ufefftext,") and out.count("\ufeff") == 1
    assert "\ufeff" not in cli("predict", "-i", "a.csv", "-f", "jsonl").out


def test_the_commas_of_a_lone_column_are_quoted(cli):
    out = cli("predict", "-i", "-", stdin="review\nGood, very\nBad\nFine\n").out
    assert [row[0] for row in rows_of(out)] == ["review", "Good, very", "Bad", "Fine"]


@pytest.mark.parametrize("start", ["\n=", " " * 200 + "=", "＝", "＋", "－", "＠", "\u3000+", "\t"])
def test_a_hidden_formula_is_guarded(cli, start):
    csv.writer(buffer := io.StringIO()).writerows([("id", "text"), (1, f"{start}SUM(A1)")])
    assert (
        rows_of(cli("predict", "-i", "-", stdin=buffer.getvalue()).out)[1][1] == f"'{start}SUM(A1)"
    )


@settings(max_examples=40)
@given(
    st.lists(st.tuples(*[st.text('a1=,;"\n\r é', max_size=6)] * 2), min_size=1, max_size=5),
    st.sampled_from(",;"),
)
def test_cells_come_back_unchanged_but_for_the_guard(cli, rows, delimiter):
    with open("a.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("text", "title"), *rows])
    result = cli("predict", "-i", "a.csv", "--quotes", "standard", "--explain")
    found = rows_of(result.out, delimiter)[1:]
    assert {len(row) for row in found} == {5}
    assert [(row[0].removeprefix("'"), row[1].removeprefix("'")) for row in found] == rows
    assert not any(cell.lstrip().startswith("=") for row in found for cell in row)


def test_json_lines_are_json(cli):
    lines = (
        '{"text": "NaN", "a": NaN, "b": [-Infinity]}\n{"text": "Good", "c": 0.10000000000000000001}'
    )
    out = cli("predict", "-i", "-", stdin=lines).out
    first = json.loads(out.splitlines()[0], parse_constant=pytest.fail)
    assert (first["text"], first["a"], first["b"]) == ("NaN", None, [None])
    assert "0.10000000000000000001" in out


def test_no_text_leaves_the_rest_of_an_object(cli):
    line = '{"review": {"body": "Good", "stars": 5}}'
    (record,) = cli("predict", "-i", "-", "--no-text", stdin=line).records
    assert record["review"] == {"stars": 5} and "text" not in record
