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


class Review(NamedTuple):
    text: str
    chance: float  # of positive, that its label stands for


def sources_of(data: Path, language: str) -> list[str]:
    if language == "en":
        return sorted(RATED + WITH_NEUTRAL)
    found = sorted(data.glob(f"languages/{language}_*/train.csv.gz"))
    sources = [f"languages/{path.parent.name}" for path in found]
    return [*sources, "hotels_zh"] if language == "zh" else sources


def has_neutral(source: str) -> bool:
    return source in WITH_NEUTRAL or source.endswith(("_tweets", "id_mixed"))


@cache
def read(data: Path, source: str) -> list[Review]:
    """A source's `train` file, in a shuffled order that never changes. No other file is read."""
    csv.field_size_limit(1 << 24)
    with gzip.open(data / source / "train.csv.gz", "rt", encoding="utf-8", newline="") as file:
        rows = [Review(row["text"], CHANCES[row["label"]]) for row in csv.DictReader(file)]
    return sorted(rows, key=lambda row: shuffled(row.text))


def shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode()), text


def draw(texts: Iterable[str], most: int) -> list[str]:
    return sorted(set(texts), key=shuffled)[:most]


def sentences(text: str) -> list[str]:
    """Those of a size that is quick for the teacher, and like a short review."""
    return [part for part in map(str.strip, _SENTENCE_END.split(text)) if 12 <= len(part) <= 140]
