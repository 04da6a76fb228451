"""The reviews that best show a feeling toward a topic, cut to the sentence that does."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from revsent.analysis.masking import masked
from revsent.arrays import Floats, Ints
from revsent.model import Model
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.feeling import Reading
from revsent.topics.mentions import topic_finder

WIDTH = 200  # characters
IDEAL_BYTES = 120  # a review that says something, and can be quoted whole
_SHORTEST = 40  # characters; a shorter sentence comes with the rest of the review
_SURE = 0.97  # beyond this chance, a more extreme review is no better an example


class Candidate(NamedTuple):
    merit: float
    source: str
    row: int
    text: str
    predicted: str


def merits(confidence: Floats, lengths: Ints) -> Floats:
    """Clear reviews of a middling length come first."""
    distance = np.abs(np.log((lengths + 1) / IDEAL_BYTES))
    merit: Floats = np.minimum(confidence, _SURE) - 0.05 * distance
    return merit.astype(np.float32)


class Shortlist:
    """The best few candidates so far, no two with the same text."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.best: list[Candidate] = []

    def contenders(self, entries: Ints, merit: Floats) -> list[int]:
        """Those of these entries that could join."""
        if len(self.best) == self.size:
            entries = entries[merit.take(entries) > self.best[-1].merit]
        order = np.argsort(-merit.take(entries), kind="stable")
        return list(map(int, entries.take(order[: 3 * self.size])))

    def add(self, candidates: list[Candidate]) -> None:
        distinct: dict[str, Candidate] = {}
        for candidate in sorted(self.best + candidates, key=lambda each: -each.merit):
            distinct.setdefault(candidate.text, candidate)
        self.best = list(distinct.values())[: self.size]


def _excerpt(text: str, start: int, end: int, middle: int) -> str:
    """`text[start:end]`, cut between words to WIDTH round `middle`, with no contact details."""
    if len(text) <= WIDTH or end - start < _SHORTEST:
        start, end = 0, len(text)
    left = max(start, min(middle - WIDTH // 2, end - WIDTH))
    right = min(end, left + WIDTH)
    margin = min(left, WIDTH)  # so that an address that the cut goes through is still seen
    passage = masked(text[left - margin : right + WIDTH])[margin : margin + right - left]
    if left > start:
        passage = "…" + re.sub(r"^\S{0,20}\s+", "", passage)
    if right < end:
        passage = re.sub(r"\s+\S{0,20}$", "", passage) + "…"
    return " ".join(re.sub(r"<br ?/?>", " ", html.unescape(passage)).split())


def excerpts(
    model: Model, texts: Sequence[str], topics: Sequence[Topic | None], polarity: Floats
) -> list[str]:
    """Of each text, the passage that shows its feeling toward its topic, or else its opening."""
    places = [(0, len(text), 0) for text in texts]
    named = tuple(dict.fromkeys(filter(None, topics)))
    wanted = np.array([named.index(topic) if topic else -1 for topic in topics])
    for rows, own_texts, own_model in model.route(Texts.of(texts)) if named else ():
        reading = Reading(own_model.features, own_model.linear, own_texts)
        finder = topic_finder(named, reading.tokens.rules)
        mentions = finder.find(reading.tokens)
        is_own = finder.owners[mentions.numbers] == wanted[rows[reading.row_of[mentions.starts]]]
        mentions = mentions.select(is_own.nonzero()[0])
        local = reading.row_of.take(mentions.starts)
        feeling = polarity @ reading.scores(mentions)
        agreement = feeling * np.bincount(local, feeling).take(local)

        starts, ends = reading.tokens.spans()
        origins = np.append(0, np.cumsum([len(texts[row]) + 1 for row in rows]))
        sentence = reading.windows.unit("sentence", mentions)
        spans = np.array(
            [starts[sentence.starts], ends[sentence.ends - 1], starts[mentions.starts]]
        )
        for best in agreement.argsort(kind="stable").tolist():  # the clearest is written last
            start, end, middle = (spans[:, best] - origins[local[best]]).tolist()
            places[rows[local[best]]] = start, min(end, len(texts[rows[local[best]]])), middle
    return [_excerpt(text, *place) for text, place in zip(texts, places, strict=True)]
