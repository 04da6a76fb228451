"""Ordinary files that are easy to misread. Each gives the right rows, or says what decides."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsent.io.read import compression, streams
from revsent.io.read.columns import rating_column
from revsent.io.read.sources import open_table
from revsent.options import Reading


@pytest.fixture
def predict(cli):
    def call(name, data, *flags):
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
        return cli("predict", "-i", name, "-f", "jsonl", *flags)

    return call


def texts(result):
    return [record["text"] for record in result.records]


@pytest.mark.parametrize(
    ("encoding", "named", "reviews"),
    [
        ("mac-roman", "MacRoman", ["We didn’t enjoy it", "It doesn’t work and I can’t return it"]),
        ("cp1252", "1252", ["We didn’t like the café", "“Cheap” at €5"]),
        ("cp1252", "1252", ["È ottimo, qualità top", "Non è così buono"]),
        ("cp1250", "1250", ["Przesyłka dotarła późno", "Słuchawki są świetne i głośne"]),
        ("cp1251", "1251", ["Очень удобный чайник", "Сломался через неделю"]),
        ("gbk", "GB18030", ["房间很干净，服务也很好", "早餐太难吃了"]),
        ("cp932", "932", ["値段が安くて、デザインも気に入っています。", "一週間で故障しました。"]),
        ("utf-16", "UTF-16", ["Très bien 👍"]),
    ],
)
def test_an_encoding_is_found_and_named(predict, encoding, named, reviews):
    result = predict("a.csv", "\r\n".join(["text", *reviews]).encode(encoding))
    assert texts(result) == reviews
    assert named in result.err


def test_an_undefined_byte_does_not_spoil_the_apostrophes(predict):
    data = "text\nIt isn’t good\nTrès déçu du café\n".encode("cp1252") + b"\x90cole ferm\xe9e\n"
    assert texts(predict("a.csv", data))[:2] == ["It isn’t good", "Très déçu du café"]


def test_an_encoding_that_shows_late_is_named_too(predict, monkeypatch):
    monkeypatch.setattr(streams, "BATCH_BYTES", 256)
    result = predict("a.txt", ("Fine\n" * 200 + "The café wasn’t clean\n").encode("cp1252"))
    assert texts(result)[-1] == "The café wasn’t clean"
    assert "1252" in result.err


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.csv", 'id,text\n1,"Bad\nso,so\nok,bye"\n', ["Bad\nso,so\nok,bye"]),
        ("a.csv", "Cheap, yet solid\nSlow, so slow\n", ["Cheap, yet solid", "Slow, so slow"]),
        ("a.csv", "Client,Avis\nAnne,Très bon accueil\n", ["Très bon accueil"]),
        ("a.csv", "Inn,Positive,Negative\nX,A big room,A small bed\n", ["A big room A small bed"]),
        ("a.txt", "Good\rBad\rFine\r", ["Good", "Bad", "Fine"]),
        ("a.txt", "Good\rvery\nBad\n", ["Good\rvery", "Bad"]),
        ("a.csv", 'id,text\r1,"Good\n\n\n\nvery"\r2,Bad', ["Good\n\n\n\nvery", "Bad"]),
        ("a.csv", "id,text\n1,Good\rvery\n2,Bad\n", ["Good\rvery", "Bad"]),
        ("a.csv", '1,"Good\n\nvery"\r2,"Bad\nvery"\r', ["Good\n\nvery", "Bad\nvery"]),
        ("a.csv", "id,text,reply\n1,Good\n2,Bad\n3,Meh,Sorry\n", ["Good", "Bad", "Meh"]),
        ("a.csv", "id,text\n1,Good\n2,Bad\nSaved on Monday\n", ["Good", "Bad", ""]),
        (
            "a.csv",
            "Strengths,Weaknesses\nA big and quiet room,Dear\n",
            ["A big and quiet room Dear"],
        ),
        ("a.csv", "id,text,stars\n1,Good,5\nPage two\n2,Bad,1\n", ["Good", "", "Bad"]),
        ("a.csv", "n,text,by\n5,Good,Al\nNA,Bad\n4,Fine,Jo\n", ["Good", "Bad", "Fine"]),
        ("a.csv", "id,text\r\r\n1,Good\r\r\n", ["Good"]),
        ("a.csv", 'id,text\n1,"A "big" hit"\n2,"Top" it is\n', ['A "big" hit', '"Top" it is']),
        ("a.csv", 'id, text\n1, "Good, very"\n2, "Bad"\n', ["Good, very", "Bad"]),
        ("a.csv", 'id,text\n1,"Say \\"hi\\"\nnow"\n2,Bad\n', ['Say "hi"\nnow', "Bad"]),
        ("a.tsv", 'id\ttext\n1\t"Good\n2\tBad\n3\tOnly 9"\n', ['"Good', "Bad", 'Only 9"']),
        ("a.csv", 'text,n\n"cheap,good\nfast",5\n', ["cheap,good\nfast"]),
        (
            "a.csv",
            'id,text\n1,"Hi,\nso, yes\nwell, no\nbye, all"\n',
            ["Hi,\nso, yes\nwell, no\nbye, all"],
        ),
        (
            "a.csv",
            "text,votes\nGood,Nobody has voted yet\nBad,1\nOK,2\nMeh,7\nWow,3\n",
            "Good Bad OK Meh Wow".split(),
        ),
        (
            "a.csv",
            "Q1,Q2\nHow was it?,Tell us more\n5,It was all very good\n1,It was all very bad\n",
            ["It was all very good", "It was all very bad"],
        ),
        ("a.csv", "id,text\n1,NA\n2,None\n3, n/a \n", ["NA", "None", " n/a "]),
        (
            "a.csv",
            "Pros,Cons\nA quiet room,No Negative\nGood pay,Very long hours\n",
            ["A quiet room", "Good pay Very long hours"],
        ),
        ("a.txt", 'Good __label__1\n"Bad\nvery" __label__0\n', ["Good", "Bad\nvery"]),
        (
            "a.txt",
            '__label__1 "Good\n""very"""\n__label__0 "Bad\n__label__0 Awful\n',
            ['Good\n"very"', '"Bad', "Awful"],
        ),
    ],
)
def test_rows_and_lines(predict, name, data, expected):
    assert texts(predict(name, data)) == expected


def test_a_missing_review_is_not_scored(predict):
    records = predict("a.csv", "id,text\n1,null\n2,N/A\n").records
    assert [record["predicted"] for record in records] == ["unknown", "unknown"]


@pytest.mark.parametrize("rows", [2, 5, 60_000])
@pytest.mark.parametrize("line", ["{n},Quite good", "Quite good,pos", "a{n:x};Quite good;4"])
def test_a_quote_that_swallows_rows_is_refused(predict, line, rows):
    header = {"{": "id,text", "Q": "text,label", "a": "id;text;stars"}[line[0]]
    lines = [line.format(n=n) for n in range(rows + 1)]
    lines[0] = lines[0].replace("Quite", '"Quite')
    lines[-2] = lines[-2].replace("good", 'good 15"')
    data = "\n".join([header, *lines])
    assert predict("a.csv", data).refused("line 2", "--quotes none", "--quotes standard")
    if rows < 10:
        assert len(predict("a.csv", data, "--quotes", "none").records) == rows + 1
        assert len(predict("a.csv", data, "--quotes", "standard").records) == 2


@pytest.mark.parametrize(
    "rows",
    [
        'Ann,"Good\nBob,Bad\nCy,Only 9"\n',
        '1,"Good\n2,Bad, very\n3,Only 9"\n',
        'Jan van Dam,"A good lamp\nBo,It is only 9"\n',
        'Jan van Dam,"A good lamp\nIt is a title,A bad lamp\nCy,It is only 9"\n',
    ],
)
def test_swallowed_rows_with_names_or_commas(predict, rows):
    assert predict("a.csv", "id,text\n" + rows).refused("line 2", "whole rows")


def test_a_quote_that_swallows_a_table_of_one_column(predict):
    data = 'text\n"Good\n' + "Bad\n" * 100 + 'Only 9"\n'
    assert predict("a.csv", data).refused("line 2", "whole rows")


@pytest.mark.parametrize(
    "data",
    [
        "id,text,stars\n1,Good,5\n2,Fine at first\nbut it broke,1\n",
        "id\tstars\ttext\n1\t5\tGood\n2\t1\tFine at first\nbut it broke\n3\t5\tNice\n",
        "name,text,stars\nAnn,A good lamp,5\nBob,Fine at first\nbut it broke,1\n",
    ],
)
def test_a_line_break_outside_quotes_is_refused(predict, data):
    assert predict("a.csv", data).refused("line 4", "rest of the row above", "--quotes standard")
    assert predict("a.csv", data, "--quotes", "standard").status == 0


def test_a_paragraph_break_outside_quotes_is_refused(predict):
    data = "id,text,stars\n1,Good,5\n2,Fine at first\n\nand then\nit broke,1\n"
    assert predict("a.csv", data).refused("line 6", "rest of the row above")


def test_a_first_row_that_could_be_either(predict):
    data = "Dana,Nice lamp\nEli,It flickers all the time\nFay,Bright enough to read by\n"
    assert predict("a.csv", data).refused("--header yes", "--header no")
    assert len(predict("a.csv", data, "--header", "no").records) == 3
    assert len(predict("a.csv", data, "--header", "yes").records) == 2


def test_a_first_review_with_an_odd_rating_is_not_a_header(predict):
    data = "The lamp is bright enough to read by,{}\nIt flickers a lot,2\nA nice warm light,5\n"
    assert len(predict("a.csv", data.format("NA")).records) == 3
    assert predict("a.csv", data.format("unrated")).refused("--header no")


def test_two_columns_with_one_name(predict):
    data = "review,Review\nA good lamp,A bad lamp\n"
    assert predict("a.csv", data).refused("one name", "--text-column")
    assert texts(predict("a.csv", data, "--text-column", 2)) == ["A bad lamp"]


A, B, C = ({"text": text} for text in ("Good", "Bad", "Fine"))


@pytest.mark.parametrize(
    "values",
    [
        [{"uk": [A, B], "us": [C]}],
        [{"message": "OK", "data": {"items": [A, B, C]}, "stars": [{"n": n} for n in range(5)]}],
        [{"page": 1, "reviews": [A, B]}, {"page": 2, "reviews": []}, {"page": 3, "reviews": [C]}],
        [{"message": "OK", "data": [A, B]}, {"message": "OK", "data": [C]}],
        [[{"title": "Is it any good?", "comments": [A, B]}, {"title": "And?", "comments": [C]}]],
        [{"shops": [{"name": "x", "reviews": [A]}, {"name": "y", "reviews": [B, C]}]}],
        [{"product": "Lamp", "reviews": ["Good", "Bad", "Fine"]}],
        [[A, B], [], [C]],
        [[[A, B], [C]]],
        [{"r1": A, "r2": B, "r3": C}],
        [{"text": {"0": "Good", "1": "Bad", "2": "Fine"}}],
        [{"result": {"text": ["Good", "Bad", "Fine"], "id": [1, 2, 3]}}],
        [each | {"entities": {"hashtags": [{"text": "lamp"}]}} for each in (A, B, C)],
        [{"notes": ["This holds the last thirty days"], "reviews": [A, B, C]}],
        [each | {"replies": [{"text": "Thank you for writing"}]} for each in (A, B, C)],
    ],
)
def test_every_review_in_json_is_found(predict, values):
    assert texts(predict("a.json", "\n".join(map(json.dumps, values)))) == ["Good", "Bad", "Fine"]


def test_unlike_lists_are_named(predict):
    data = json.dumps({"reviews": [A, B], "questions": [{"body": "Is it bright?"}]})
    assert predict("a.json", data).refused('"reviews", "questions"', "--sheet")
    assert texts(predict("a.json", data, "--sheet", "reviews")) == ["Good", "Bad"]


def test_a_list_of_prose_under_an_odd_key_is_not_dropped(predict):
    data = json.dumps({"web": [A], "phone": [{"q1": "It rang for an hour"}]})
    assert predict("a.json", data).refused('"web", "phone"')


def test_pages_of_prose_under_an_odd_key(predict):
    said = ["It rang for an hour", "They were kind to me"]
    pages = [{"cursor": "x", "results": [{"q1": text}]} for text in said]
    assert texts(predict("a.jsonl", "\n".join(map(json.dumps, pages)))) == said
    described = [page | {"about": "A lamp with a long arm"} for page in pages]
    assert predict("a.json", json.dumps(described)).refused("--sheet results")


@pytest.mark.parametrize(
    ("late", "cause"),
    [({"body": "Bad"}, '"body"'), ({"reviews": [B]}, '"reviews"'), ({"text": B}, "objects")],
)
def test_reviews_that_move_late_in_json_are_not_lost(predict, monkeypatch, late, cause):
    monkeypatch.setattr(streams, "BATCH_BYTES", 256)
    assert predict("a.jsonl", "\n".join(map(json.dumps, [A] * 40 + [late]))).refused(cause)


def test_a_review_that_is_a_list_of_sentences_is_joined(cli):
    data = "\n".join([json.dumps({"text": ["It isn't good.", "No."], "stars": 1})] * 2)
    result = cli("featurize", "-i", "-", "-f", "jsonl", stdin=data)
    assert texts(result) == ["It isn't good. No."] * 2


def test_phrases_marked_in_a_review_stay_in_its_row(predict):
    record = {"text": "It is very easy to fold", "aspects": [{"opinion": "very easy to fold"}]}
    assert texts(predict("a.json", json.dumps([record] * 2))) == [record["text"]] * 2


def test_a_feed_that_wraps_each_value(predict):
    said = ["It is a good app", "It is slow now"]
    entries = [{"id": 1, "content": {"label": text}} for text in said]
    data = json.dumps({"feed": {"entry": entries, "link": [{"href": "x"}]}})
    assert texts(predict("a.json", data)) == said


def test_prose_in_a_list_and_in_its_items_lists_is_refused(predict):
    row = {"q1": "It rang for an hour", "photos": [{"caption": "A photo of the phone"}]}
    assert predict("a.json", json.dumps({"data": [row]})).refused('"data", "data.photos"')


def test_posts_or_their_comments(predict):
    data = json.dumps([{"text": "What do you think?", "comments": [A, B]}])
    assert predict("a.json", data).refused("--text-column text", "--sheet comments")
    assert texts(predict("a.json", data, "--sheet", "comments")) == ["Good", "Bad"]
    assert texts(predict("a.json", data, "--text-column", "text")) == ["What do you think?"]


def test_a_key_that_holds_text_or_an_object_loses_neither(cli):
    data = json.dumps([A | {"reply": "Thanks"}, B | {"reply": {"by": "Sam"}}])
    rows = list(csv.DictReader(io.StringIO(cli("predict", "-i", "-", "-f", "csv", stdin=data).out)))
    assert (rows[0]["reply"], rows[1]["reply.by"]) == ("Thanks", "Sam")


def test_a_nested_key_that_comes_late_is_refused_in_a_table(cli, monkeypatch):
    monkeypatch.setattr(streams, "BATCH_BYTES", 256)
    records = [A | {"user": {"id": 1}}] * 40 + [B | {"user": {"id": 2, "town": "Ayr"}}]
    result = cli("predict", "-i", "-", "-f", "csv", stdin=json.dumps(records))
    assert result.refused('"user.town"', "--format jsonl")


def test_a_key_named_labels_does_not_outrank_the_rating():
    records = [A | {"rating": n, "labels": {"checks": {"isReal": True}}} for n in (1, 5)]
    Path("a.json").write_text(json.dumps(records))
    table = open_table("a.json", Reading())
    assert table.names[rating_column(table, None, [0])] == "rating"


@given(
    st.lists(st.binary(max_size=300), min_size=1, max_size=4),
    st.sampled_from([gzip, bz2, lzma]),
    st.sampled_from([0, 4]),
)
def test_every_stream_of_a_compressed_file_is_read(monkeypatch, parts, library, padding):
    monkeypatch.setattr(compression, "BATCH_BYTES", 50)
    data = b"".join(library.compress(part) + bytes(padding) for part in parts)
    blocks = (data[start : start + 17] for start in range(0, len(data), 17))
    assert b"".join(compression.decompressed("a", data, blocks)) == b"".join(parts)


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_damaged_later_stream_is_refused(predict, library):
    stream = library.compress(b"Good\n")
    result = predict("a.txt.z", stream + b"?" + stream[1:])
    assert result.refused("damaged") and result.out == ""


def test_a_zip_reads_as_its_member_would(predict):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("notes.txt", "Good,very\nBad,very\n")
    assert texts(predict("a.zip", buffer.getvalue())) == ["Good,very", "Bad,very"]
