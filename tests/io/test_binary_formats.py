"""Workbooks and Parquet, in and out."""

import base64
import csv
import io
import os
from datetime import datetime
from pathlib import Path
from subprocess import run

import pytest

from revsent import RevsentError
from revsent.io.write import workbook

openpyxl = pytest.importorskip("openpyxl")
arrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
pytest.importorskip("python_calamine")
pytest.importorskip("xlsxwriter")

SURVEY = [
    ["id", "How was your stay?"],
    [1, "The room was very clean"],
    [2, "The bed was far too hard"],
]
NOTES = [["date", "comment"], ["May", "Checked by the night desk"]]


def save_book(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return book


def ids(result):
    return [record["id"] for record in result.records]


def test_a_sheet_is_chosen_only_if_no_other_could_be(cli):
    command = ("predict", "-i", "a.xlsx", "-f", "jsonl")
    save_book(Notes=NOTES, Stays=SURVEY)
    assert cli(*command).refused('"Notes", "Stays"', "--sheet")
    assert cli(*command, "--sheet", "nope").refused('"Stays"')
    assert ids(cli(*command, "--sheet", "stays")) == [1, 2]
    save_book(hidden=["Notes"], Stays=SURVEY, Notes=NOTES, Sums=[["n", "mean"], [2, 3.5]])
    assert ids(cli(*command)) == [1, 2]


def test_a_far_cell_adds_no_rows(cli):
    book = save_book(Stays=SURVEY)
    book["Stays"]["F20000"] = " "
    book.save("a.xlsx")
    assert ids(cli("predict", "-i", "a.xlsx", "-f", "jsonl")) == [1, 2]


def test_a_workbook_on_a_pipe(command):
    save_book(Stays=SURVEY)
    done = run(
        [*command, "predict", "-i", "-"], input=Path("a.xlsx").read_bytes(), capture_output=True
    )
    assert done.stdout.count(b"\n") == 3


def test_parquet_cells_come_out_as_they_went_in(cli):
    columns = {
        "review": arrow.array([{"body": "Good lamp", "stars": 5}, None]),
        "share": arrow.array([0.1, None], arrow.float32()),
        "shares": arrow.array([[0.1, 0.7], None], arrow.list_(arrow.float32())),
        "key": arrow.array([b"\xff\x00", b"ab"]),
        "fine": arrow.array([1_000_000_001, None], arrow.timestamp("ns", "Nowhere/Else")),
        "shop": arrow.array(["x", "y"]).dictionary_encode(),
    }
    parquet.write_table(arrow.table(columns), "a.parquet")
    first, second = cli("predict", "-i", "a.parquet", "-f", "jsonl").records
    assert (first["text"], first["review.stars"], first["shop"]) == ("Good lamp", 5, "x")
    assert (first["share"], first["shares"], second["shares"]) == (0.1, [0.1, 0.7], None)
    assert [base64.b64decode(each["key"]) for each in (first, second)] == [b"\xff\x00", b"ab"]
    assert (first["fine"], second["fine"]) == ("1970-01-01 00:00:01.000000001+00:00", None)


def test_objects_are_never_scored_as_text(cli):
    parquet.write_table(arrow.table({"reviews": [[{"body": "Good", "stars": 5}]]}), "a.parquet")
    assert cli("predict", "-i", "a.parquet").refused("holds objects")


def test_a_folder_of_parquet_parts(cli):
    Path("all/year=2026").mkdir(parents=True)
    Path("all/_SUCCESS").touch()
    for number in (10, 9):
        table = arrow.table({"id": [number], "text": ["Good"]})
        parquet.write_table(table, f"all/year=2026/part.{number}.parquet")
    records = cli("predict", "-i", "all", "-f", "jsonl").records
    assert [(record["id"], record["year"]) for record in records] == [(9, "2026"), (10, "2026")]


def test_in_a_workbook_text_stays_text(cli):
    rows = [["=1+1", "007", "5"], ["12", "4.10", "3.5"], ["http://a.example", "{=A1}", ""]]
    csv.writer(buffer := io.StringIO()).writerows([["text", "code", "stars"], *rows])
    assert cli("predict", "-i", "-", "-o", "out.xlsx", stdin=buffer.getvalue()).out == ""
    header, *cells = openpyxl.load_workbook("out.xlsx").active.iter_rows()
    assert [cell.value for cell in header] == ["text", "code", "stars", "predicted", "probability"]
    assert [[cell.value for cell in row[:2]] for row in cells] == [row[:2] for row in rows]
    assert {cell.data_type for row in cells for cell in row[:2]} == {"s"}
    assert [row[2].value for row in cells] == [5, 3.5, None]
    assert all(0 <= row[4].value <= 1 for row in cells)


def test_a_workbook_loses_no_digit():
    row = [12345678901234567890, 0.25, True, datetime(2026, 5, 1, 8), [1], float("inf")]
    with workbook.open_workbook("out.xlsx") as book:
        book.add_sheet("A").add_rows([row])
    (found,) = openpyxl.load_workbook("out.xlsx").active.values
    assert list(found) == ["12345678901234567890", *row[1:4], "[1]", "inf"]


@pytest.mark.parametrize(
    ("rows", "limit"), [([["a"]] * 4, "3 rows"), ([["😀" * 17_000]], "32,767")]
)
def test_what_excel_cannot_hold_is_refused(monkeypatch, rows, limit):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with pytest.raises(RevsentError, match=limit), workbook.open_workbook("out.xlsx") as book:
        book.add_sheet("A").add_rows(rows)
    assert os.listdir() == []
