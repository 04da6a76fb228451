"""The files that speed.py reads, written to the current folder from the data sets."""

import csv
import gzip
import json
import os
import random
import re
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path

from common import read

SCRIPTS = ("emoji", "accented", "cyrillic", "chinese")
ENDINGS = ("csv", "csv.gz", "jsonl", "json", "parquet", "xlsx")
SMALL = 200  # rows
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CYRILLIC = "абцдефгхийклмнопярстувшжыз"


def _texts(data: Path, *names: str) -> list[str]:
    return [" ".join(text.split()) for name in names for text in read(data / f"{name}.csv.gz")[0]]


def _lines(name: str, lines: Iterable[str], times: int = 1) -> None:
    Path(name).write_bytes("".join(line + "\n" for line in lines).encode() * times)


def _table(name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def _tokenised(text: str) -> str:
    """As the peers need it: in lower case, with spaces between the tokens."""
    return " ".join(re.findall(r"[\w']+|[!?]", text.replace("<br />", " ").lower()))


def for_peers(data: Path) -> None:
    if os.path.exists("many.csv"):
        return
    long = _texts(data, "imdb/test")
    short = _texts(data, "tweets/test", "airline_tweets/test", "gadgets/test", "dynasent/test")
    for name, texts, times in (("long", long, 10), ("short", short, 30)):
        tokenised = list(map(_tokenised, texts))
        _lines(f"{name}.txt", texts, times)
        _lines(f"{name}.ft", tokenised, times)
        _lines(f"{name}.vw", (f"| {text}" for text in tokenised), times)
        _table(f"{name}.csv", "id text", enumerate(texts * times))

    draw, cyrillic = (
        random.Random(0),
        str.maketrans(_LATIN + _LATIN.upper(), _CYRILLIC + _CYRILLIC.upper()),
    )
    scripts = {
        "english": long,
        "emoji": [re.sub(r"[.,!]|$", lambda _: draw.choice("😍😡👍🙄🔥"), text) for text in short],
        "accented": _texts(data, "games_de/train"),
        "cyrillic": [text.replace("<br />", " ").translate(cyrillic) for text in long],
        "chinese": _texts(data, "hotels_zh/train"),
    }
    for name, texts in scripts.items():
        _lines(f"{name}.txt", texts, round(100e6 / len("".join(texts).encode())))

    rows = list(zip(*read(data / "imdb" / "train.csv.gz"), strict=True))
    draw.shuffle(rows)
    _lines("train.ft", (f"__label__{label} {_tokenised(text)}" for text, label in rows))
    _lines("train.vw", (f"{1 if y == 'positive' else -1} | {_tokenised(text)}" for text, y in rows))
    _table("one.csv", "text label", rows)
    # Each copy starts at another word, so that no two rows are duplicates.
    turned = ((text.split(" "), label, turn) for turn in range(10) for text, label in rows)
    _table("ten.csv", "text label", ((" ".join(w[n:] + w[:n]), label) for w, label, n in turned))
    sources = ("film_critics", "pros_cons", "tweets")
    rows = [
        row for name in sources for row in zip(*read(data / name / "train.csv.gz"), strict=True)
    ]
    _table("many.csv", "text label", ((f"{n}. {text}", y) for n in range(5) for text, y in rows))


def in_all_languages(data: Path) -> None:
    """100 MB of shuffled reviews, with as many in each of the 15 languages."""
    if os.path.exists("languages.txt"):
        return
    draw, by_language = random.Random(0), {"en": _texts(data, "speakers/test", "medicines/test")}
    for path in sorted(data.glob("languages/*/train.csv.gz")):
        name = path.parent.name
        by_language.setdefault(name[:2], []).extend(_texts(data, f"languages/{name}/train"))
    texts = [text for own in by_language.values() for text in draw.sample(own, 4000)]
    draw.shuffle(texts)
    _lines("languages.txt", texts, round(100e6 / len("".join(texts).encode())))
    _lines("small-languages.txt", texts[:SMALL])
    _lines("mixed-languages.txt", texts[:24_000])


def for_features(data: Path) -> None:
    """Reviews of every length, with stars and dates, in each format."""
    import openpyxl
    import pyarrow
    import pyarrow.parquet

    if os.path.exists("mixed.xlsx"):
        return
    sources = (
        "instruments/train",
        "apps/train",
        "metacritic/train",
        "medicines/test",
        "speakers/test",
    )
    pairs = [pair for name in sources for pair in zip(*read(data / f"{name}.csv.gz"), strict=True)]
    pairs = [(text, stars) for text, stars in pairs if stars.isdigit()]
    random.Random(0).shuffle(pairs)
    days = cycle(str(date(2026, 1, 1) + timedelta(n)) for n in range(365))
    records = [{"date": next(days), "text": text, "stars": int(stars)} for text, stars in pairs]
    for name, rows in (("small", list(islice(records, SMALL))), ("mixed", records)):
        _lines(f"{name}.txt", (" ".join(row["text"].split()) for row in rows))
        _table(f"{name}.csv", "date text stars", (row.values() for row in rows))
        Path(f"{name}.csv.gz").write_bytes(gzip.compress(Path(f"{name}.csv").read_bytes()))
        _lines(f"{name}.jsonl", map(json.dumps, rows))
        _lines(f"{name}.json", [json.dumps(rows, indent=2)])
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), f"{name}.parquet")
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        sheet.append(list(rows[0]))
        for row in rows:
            sheet.append([row["date"], re.sub(r"[\0-\x1f]|^=", " ", row["text"]), row["stars"]])
        book.save(f"{name}.xlsx")
