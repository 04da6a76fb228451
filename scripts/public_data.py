"""The public files that the built-in model learns from. docs/model-card.md credits them."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from revsent.io.read.sources import open_table
from revsent.options import Reading

CACHE = Path(__file__).parents[1] / ".cache"
SOURCES = (
    "amazon apps dynasent film_critics games hotels imdb imdb_rewritten instruments metacritic "
    "pros_cons restaurants sst5 sst_phrases tweets"
).split()
# The chance of positive that each label stands for.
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
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+|<br />")


@cache
def read(data: Path, source: str, split: str = "train") -> list[tuple[str, float]]:
    """A source's texts and their chances, in a shuffled order that never changes."""
    table = open_table(str(data / source / f"{split}.csv.gz"), Reading())
    rows = [
        (text, CHANCES[label])
        for batch in table.batches
        for text, label in zip(batch.column(0).strings(), batch.column(1).strings(), strict=True)
    ]
    return sorted(rows, key=lambda row: shuffled(row[0]))


def shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode()), text


def draw(texts: Iterable[str], most: int) -> list[str]:
    return sorted(set(texts), key=shuffled)[:most]


def sentences(text: str) -> list[str]:
    """Those of a size that is quick for the teacher, and like a short review."""
    return [part for part in map(str.strip, _SENTENCE_END.split(text)) if 12 <= len(part) <= 140]
