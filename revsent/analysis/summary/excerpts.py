"""A review cut to the sentence that shows its feeling toward a topic."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from revsent.analysis.masking import masked
from revsent.arrays import Floats, offsets_of
from revsent.model import Model
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.feeling import Reading
from revsent.topics.mentions import topic_finder

WIDTH = 200  # characters
SHORTEST = 40  # characters; a shorter sentence comes with the rest of the review


class Place(NamedTuple):
    """A sentence and the mention in it, in characters from the start of their review."""

    start: int
    end: int
    mention: int


def _excerpt(text: str, place: Place | None) -> str:
    """Cut between words to WIDTH round the mention, and with no contact details."""
    start, end, mention = place or Place(0, len(text), 0)
    if len(text) <= WIDTH or end - start < SHORTEST:
        start, end = 0, len(text)
    left = max(start, min(mention - WIDTH // 2, end - WIDTH))
    right = min(end, left + WIDTH)
    margin = min(left, WIDTH)  # so that an address that the cut goes through is still seen
    passage = masked(text[left - margin : right + WIDTH])[margin : margin + right - left]
    if left > start:
        passage = "…" + re.sub(r"^\S{0,20}\s+", "", passage)
    if right < min(end, len(text)):
        passage = re.sub(r"\s+\S{0,20}$", "", passage) + "…"
    return " ".join(re.sub(r"<br ?/?>", " ", html.unescape(passage)).split())


def _places(reading: Reading, topics: list[Topic], polarity: Floats) -> Iterator[tuple[int, Place]]:
    """Where each review mentions its own topic. Its clearest mention comes last."""
    numbers = {topic: number for number, topic in enumerate(dict.fromkeys(topics))}
    finder = topic_finder(tuple(numbers), reading.tokens.rules)
    mentions = finder.find(reading.tokens)
    wanted = np.array([numbers[topic] for topic in topics])
    is_own = finder.owners[mentions.numbers] == wanted[reading.row_of[mentions.starts]]
    mentions = mentions.select(np.flatnonzero(is_own))

    rows = reading.row_of[mentions.starts]
    feeling = polarity @ reading.scores(mentions)
    agreement = feeling * np.bincount(rows, feeling)[rows]

    starts, ends = reading.tokens.spans()
    sentence = reading.windows.unit("sentence", mentions)
    origins = offsets_of(np.array([len(text) + 1 for text in reading.tokens.texts.strings()]))
    places = np.array([starts[sentence.starts], ends[sentence.ends - 1], starts[mentions.starts]])
    places -= origins[rows]
    for mention in agreement.argsort(kind="stable"):
        yield rows[mention], Place(*places[:, mention].tolist())


def excerpts(
    model: Model, reviews: Sequence[tuple[str, Topic | None]], polarity: Floats
) -> dict[tuple[str, Topic | None], str]:
    """For each text and topic, the passage about that topic. With no topic, it is the opening."""
    long = [(text, topic) for text, topic in reviews if topic and len(text) > WIDTH]
    places: dict[tuple[str, Topic | None], Place] = {}
    for rows, texts, own_model in model.route(Texts.of([text for text, _ in long])) if long else ():
        reading = Reading(own_model.features, own_model.linear, texts)
        for row, place in _places(reading, [long[row][1] for row in rows], polarity):
            places[long[rows[row]]] = place
    return {(text, topic): _excerpt(text, places.get((text, topic))) for text, topic in reviews}
