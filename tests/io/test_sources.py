"""The same reviews, saved in many ways, read the same."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from revsent import RevsentError
from revsent.io.read import streams
from revsent.io.read.labelled import read_reviews
from revsent.io.read.sources import open_table
from revsent.options import Labelling, Reading

ROWS = [
    ('The 15" screen is sharp, bright and cheap', 1),
    ("Café was cold; the crème brûlée was worse", 0),
    ('"Best ever" is no exaggeration at all', 1),
    ("None", 0),
    ("It does what it says on the tin", 1),
    ("Broke in a week and nobody answers", 0),
] * 2
WORDS, STARS = ("negative", "positive"), (1, 5)


def table(header, row, **dialect):
    buffer = io.StringIO()
    rows = [row(number, text, y) for number, (text, y) in enumerate(ROWS)]
    csv.writer(buffer, **dialect).writerows([*header, *rows])
    return buffer.getvalue()


def records(record):
    return [record(text, y) for text, y in ROWS]


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("export/reviews.csv", data)
        archive.writestr("README.txt", "About this export")
    return buffer.getvalue()


CLEAN = table([["text", "label"]], lambda n, text, y: [text, WORDS[y]])
EUROPE = table(
    [["Export, May", "", ""], [], [" Nr ", " Kommentar ", " Sterne "]],
    lambda n, text, y: [n, text, f"{STARS[y]},0"],
    delimiter=";",
)
EXPORTS = {
    "clean.csv": CLEAN,
    "no-ending": CLEAN,
    "macintosh.csv": CLEAN.replace("\r\n", "\r"),
    "marked.csv": CLEAN.encode("utf-8-sig"),
    "wide.csv": CLEAN.encode("utf-16"),
    "europe.csv": (EUROPE + ";;\r\n;;\r\n").encode("cp1252"),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "a.csv.bz2": bz2.compress(CLEAN.encode()),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    "a.zip": zipped(CLEAN),
    "headless.csv": table([], lambda n, text, y: [y, text]),
    "unquoted.txt": "".join(f"{text}\t{y}\n" for text, y in ROWS),
    "backslash.tsv": "id\tsentiment\treview\n"
    + "".join('7\t{}\t"{}"\n'.format(y, text.replace('"', '\\"')) for text, y in ROWS),
    "fasttext.txt": "".join(f"__label__{WORDS[y]} {text}\n" for text, y in ROWS),
    "indexed.csv": table(
        [["", "airline_sentiment", "sentiment_confidence", "name", "tweet"]],
        lambda n, text, y: [n, WORDS[y], 0.5 + n / 100, f"user{n}", text],
    ),
    "aspects.csv": table(
        [
            [
                "Room rating",
                "Overall rating",
                "Value rating",
                "Review title",
                "Review",
                "Recommended",
            ]
        ],
        lambda n, text, y: [n % 5 + 1, f"{STARS[y]} out of 5 stars", 2, "A title", text, "yes"],
    ),
    "headless-macintosh.csv": table([], lambda n, text, y: [WORDS[y], text], lineterminator="\r"),
    "classes.csv": table(
        [["Review Text", "Rating", "Class Name", "Sentiment Score"]],
        lambda n, text, y: [text, STARS[y], ["Dresses", "Knits"][n % 2], 0.31 + n / 100],
    ),
    "spelled.csv": table([["text", "label", "label_text"]], lambda n, t, y: [t, 2 * y, WORDS[y]]),
    "r.tsv": table([["text", "stars"]], lambda n, text, y: [n + 1, text, STARS[y]], delimiter="\t"),
    "tagged.jsonl": "\n".join(
        map(json.dumps, records(lambda t, y: {"text": t, "label": [WORDS[y]]}))
    ),
    "values.json": json.dumps(records(lambda t, y: [y, t])),
    "replies.csv": table(
        [["Star Rating", "Review Text", "Developer Reply Text"]],
        lambda n, text, y: [STARS[y], text, f"Thank you for writing to us, customer {n}. " * 4],
    ),
    "survey.csv": table(
        [
            ["StartDate", "Finished", "Q1", "Q2"],
            [
                "Start Date",
                "Finished",
                "How would you rate us overall?",
                "Tell us why you gave that answer",
            ],
            [json.dumps({"ImportId": name}) for name in ("startDate", "finished", "QID1", "QID2")],
        ],
        lambda n, text, y: [f"2026-01-{n + 1:02}", True, STARS[y], text],
    ),
    "array.json": json.dumps(records(lambda t, y: {"content": t, "score": STARS[y], "likes": 3})),
    "lines.json": "\n".join(
        map(json.dumps, records(lambda t, y: {"review": t, "voted_up": y > 0}))
    ),
    "wrapped.json": json.dumps(
        {"total": 12, "reviews": records(lambda t, y: {"review": {"body": t}, "rating": STARS[y]})},
        indent=2,
    ),
    "columns.json": json.dumps({"text": [t for t, _ in ROWS], "label": [y for _, y in ROWS]}),
}


def save(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return name


def read(*names, **how):
    tables = (open_table(name, Reading(**how)) for name in names)
    reviews = read_reviews(tables, Reading(**how), Labelling())
    assert reviews.classes == WORDS
    return list(zip(reviews.texts.strings(), reviews.labels.tolist(), strict=True))


@pytest.mark.parametrize("name", EXPORTS)
def test_exports(name):
    assert read(save(name, EXPORTS[name])) == ROWS


def test_folders():
    for number, (text, y) in enumerate(ROWS):
        save(f"all/{WORDS[y][:3]}/{number}.txt", text + "\n")
    save("all/unsup/0.txt", "Not a class")
    assert sorted(read("all")) == sorted(ROWS)


def test_excel():
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["May's reviews"], [], ["Review", "Stars"], *([t, STARS[y]] for t, y in ROWS)]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Exported on Monday"])
    book.save("a.xlsx")
    assert read("a.xlsx") == ROWS


def test_parquet():
    parquet, arrow = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow")
    parquet.write_table(arrow.Table.from_pylist(records(lambda t, y: {"text": t, "label": y})), "a")
    assert read("a") == ROWS


def test_sources_that_label_in_different_ways_are_read_together():
    assert read(*(save(name, EXPORTS[name]) for name in ("clean.csv", "array.json"))) == ROWS * 2


def test_flags_choose_and_join_columns():
    name = save("a.csv", EXPORTS["aspects.csv"])
    found = read(name, text_columns=("review TITLE", "5"), label_column="2")
    assert found == [(f"A title {text}", y) for text, y in ROWS]


def test_text_beyond_ascii_streams_like_any_other():
    name = save("a.txt", ("房间很好" * 100 + "\n") * 5000)
    sizes = [len(rows.column(0).data) for rows in open_table(name, Reading()).batches]
    assert max(sizes) < 1.1 * streams.BATCH_BYTES < sum(sizes)


def test_another_encoding_is_named_by_a_flag():
    name = save("a.csv", "text,label\n很好,1\n很差,0\n".encode("gbk"))
    assert read(name, encoding="gbk") == [("很好", 1), ("很差", 0)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("text,label\n", "header and no rows"),
        ('text,label\ngood,1\n"bad,0\nfine,1\n', "line 3: a quote opens"),
        ('text,label\n"bad,0\nfine,1\n"a, b",0\n', "line 2: a quote opens"),
        ("text,label\ngood,1\nbad,0\nbad, very bad,0\n", "line 4: it has 3 cells"),
        ("text,label\nné,1\n".encode() + b"b\xe9d,0\n", "line 3.*encoding"),
        (bytes(range(256)) * 4, "binary file"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        ('[{"text": "good", "label": 1},\n{"text": oops}]', "line 2: this is not valid JSON"),
        ('[{"text": "good", "label": 1}', "never closed"),
        ('{"text": ' + "[" * 100 + "]" * 100 + "}", "nests deeper"),
        ('{"text": ' + "[" * 100_000, "nests deeper"),
        ("text,label,sentiment\ngood,1,0\nbad,0,0\nfine,1,1\n", "label_column"),
        (table([["Food", "Service", "label"]], lambda n, t, y: [t, t, y]), "text_column"),
        (
            table([["Review", "Summary", "Rate"]], lambda n, t, y: [["Wow", "Meh"][y], t, 5]),
            "text_col",
        ),
    ],
    ids=count(),
)
def test_faults_are_named(data, message):
    with pytest.raises(RevsentError, match=message):
        read(save("a.csv", data))


@pytest.mark.parametrize("start", [b"", b'text,label\n"', b'[{"text": "'])
def test_an_endless_line_is_refused(start):
    with pytest.raises(RevsentError, match="limit of 16 MB"):
        read(save("a.gz", gzip.compress(start + b"a" * (40 << 20), 1)))


cell = st.lists(st.sampled_from([*'a"",;\t\n \\é😀', "\r\n"]), max_size=8).map("".join) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8
)
tables = st.lists(st.tuples(st.integers(0, 99).map(str), cell, cell), min_size=1, max_size=12)


def cells_of(name, block, monkeypatch):
    monkeypatch.setattr(streams, "BATCH_BYTES", block)
    batches = open_table(name, Reading()).batches
    columns = ([rows.column(index).strings() for index in range(3)] for rows in batches)
    return [row for batch in columns for row in zip(*batch, strict=True)]


@example([("1", "a\nb", "c")], "\t", csv.QUOTE_MINIMAL)
@example([("1", "a", "b\n")], "\t", csv.QUOTE_MINIMAL)
@given(tables, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_csv_writes_is_read_back(monkeypatch, rows, delimiter, quoting):
    if delimiter == "\t":  # with tabs too, a cell's lines can be rows of a file with no quoting
        rows = [tuple(c.replace("\t", "") if "\n" in "".join(r) else c for c in r) for r in rows]
    with open("a.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerows([("id", "text", "title"), *rows])
    for block in (32, 1 << 16):
        assert cells_of("a.csv", block, monkeypatch) == rows


@given(tables, st.sampled_from([None, 1]), st.booleans())
def test_what_json_writes_is_read_back(monkeypatch, rows, indent, escaped):
    objects = [dict(zip(("id", "text", "title"), row, strict=True)) for row in rows]
    save("a.json", json.dumps(objects, indent=indent, ensure_ascii=escaped))
    save("a.jsonl", "\n".join(json.dumps(each, ensure_ascii=escaped) for each in objects))
    for name in ("a.json", "a.jsonl"):
        assert cells_of(name, 32, monkeypatch) == rows


@given(
    st.sampled_from(sorted(EXPORTS)), st.integers(0, 900), st.integers(0, 9), st.binary(max_size=4)
)
def test_a_damaged_export_is_read_or_refused(cli, name, place, cut, noise):
    data = Path(save(name, EXPORTS[name])).read_bytes()
    save(name, data[:place] + noise + data[place + cut :])
    for arguments in (["eval", name], ["predict", "-i", name]):
        result = cli(*arguments)
        assert result.status == 0 or result.refused()


@pytest.mark.parametrize("above", ["# exported on Monday", "```json"])
@pytest.mark.parametrize("body", ['{"text": "good"}\n{"text": "bad"}', '[\n{"text": "good"}\n]'])
def test_json_under_a_stray_line_is_not_scored_as_plain_lines(cli, folder, above, body):
    (folder / "reviews.json").write_text(f"{above}\n{body}\n")
    assert cli("predict", "-i", "reviews.json").refused("line 1", "not valid JSON")
