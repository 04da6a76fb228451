"""The public files that the built-in models learn from. docs/model-card.md credits them."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
CACHE = ROOT / ".cache"

# Sources whose neutral means that a text gives no opinion. In the others it is a middling rating.
WITH_NEUTRAL = (
    "brand_tweets developer_comments dynasent editorials goemotions review_sentences "
    "spot_sentences stackoverflow tweets"
).split()
RATED = (
    "amazon apps beauty doctors employers fast_food film_critics fine_food flipkart games "
    "grocery_delivery hotels ice_cream imdb imdb_rewritten instruments metacritic pet_insurance "
    "phone_india play_store professors pros_cons restaurants sst5 sst_phrases threads_app zomato"
).split()
ASPECTS = (
    "acos_laptops aware_apps dmaste_beauty dmaste_electronics dmaste_fashion dmaste_home "
    "mabsa_phones mams oats_courses oats_hotels televisions"
).split()
CHANCES = {
    "negative": 0,
    "neutral": 0.5,
    "positive": 1,
    "1": 0,
    "2": 0.1,
    "3": 0.5,
    "4": 0.9,
    "5": 1,
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+|<br />")

_CLAUSE_END = re.compile(r"(?i)(?<=[.!?;])\s+|\b(?:but|however|although|though|while|except|yet)\b")


class Review(NamedTuple):
    text: str
    chance: float  # of positive, that its label stands for


def sources_of(data: Path, language: str) -> list[str]:
    if language == "en":
        return sorted(RATED + WITH_NEUTRAL) + [f"aspects/{name}" for name in ASPECTS]
    found = sorted(data.glob(f"languages/{language}_*/train.csv.gz"))
    sources = [f"languages/{path.parent.name}" for path in found]
    return [*sources, "hotels_zh"] if language == "zh" else sources


def has_neutral(source: str) -> bool:
    return source in WITH_NEUTRAL or source.endswith(("_tweets", "id_mixed"))


def _clauses(records: list[dict[str, str]]) -> list[dict[str, str]]:
    """The clause round each aspect, where all of that clause's aspects have one polarity."""
    labels: dict[str, set[str]] = {}
    for record in records:
        clauses = map(str.strip, _CLAUSE_END.split(record["text"]))
        holding = [clause for clause in clauses if record["aspect"].lower() in clause.lower()]
        if holding:
            labels.setdefault(holding[0], set()).add(record["label"])
    polar = ({"negative"}, {"positive"})
    return [{"text": text, "label": min(own)} for text, own in labels.items() if own in polar]


@cache
def read(data: Path, source: str) -> list[Review]:
    """A source's `train` file, in a shuffled order that never changes. No other file is read."""
    csv.field_size_limit(1 << 24)
    with gzip.open(data / source / "train.csv.gz", "rt", encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file))
    if "aspect" in records[0]:
        records = _clauses(records)
    rows = [Review(record["text"], CHANCES[record["label"]]) for record in records]
    return sorted(rows, key=lambda row: shuffled(row.text))


def shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode()), text


def draw(texts: Iterable[str], most: int) -> list[str]:
    return sorted(set(texts), key=shuffled)[:most]


def sentences(text: str) -> list[str]:
    """Those of a size that is quick for the teacher, and like a short review."""
    return [part for part in map(str.strip, _SENTENCE_END.split(text)) if 12 <= len(part) <= 140]
