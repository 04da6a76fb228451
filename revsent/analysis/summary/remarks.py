"""What is said of a topic: "too small", "see-through", "never arrived"."""

import re
from collections import Counter

import numpy as np

from revsent.analysis.summary.nouns import Nouns, lower
from revsent.arrays import Bools, Floats, Ints
from revsent.classes import NEGATIVE, POSITIVE
from revsent.topics import Topic, plurals
from revsent.topics.feeling import Reading
from revsent.topics.mentions import Matches, topic_finder

REMARKS = 4  # for each side of a topic
MOST_MENTIONS = 400  # of one side that are looked at
REACH = 6  # tokens from the mention
STEM = 4  # letters; `crashes` and `crashing` are one remark
WEAK_SHARE = 0.6  # of the words, which move a score too little to be a remark
_WORD = r"(?:[^\W\d]|['-]){1,20}"
_REMARK = re.compile(rf"(?=..){_WORD}(?: {_WORD}){{0,2}}")


def _strongest_words(reading: Reading, mentions: Matches, force: Floats) -> Ints:
    """The token near each mention with the most force, for those that have one above zero."""
    phrase = reading.windows.unit("phrase", mentions)
    steps = np.arange(REACH)
    places = np.hstack([mentions.starts[:, None] - 1 - steps, mentions.ends[:, None] - 1 + steps])
    inside = (places >= phrase.starts[:, None]) & (places < phrase.ends[:, None])
    forces = np.where(inside, force.take(places, mode="clip"), 0)
    best: Ints = places[np.arange(len(places)), forces.argmax(axis=1)]
    return np.where(forces.max(axis=1) > 0, best, -1)


class Remarks:
    """From a sample of reviews. `polarity` turns a model's scores into one from bad to good."""

    def __init__(self, reading: Reading, polarity: Floats) -> None:
        self._reading, self._nouns, self._polarity = reading, Nouns(reading.tokens), polarity
        tokens = reading.tokens
        lengths = np.diff(tokens.offsets).take(reading.row_of)
        self._values = (polarity @ reading.parts) * np.sqrt(lengths)  # as in a review of one word
        self._text, (self._starts, self._ends) = tokens.texts.data.decode(), tokens.spans()
        self._first, self._last = self._extents()

    def _extents(self) -> tuple[Ints, Ints]:
        """Each word with what belongs to it: a negator, `too`, or the other side of a hyphen."""
        nouns, tokens = self._nouns, self._reading.tokens
        own, negators = np.arange(len(tokens)), tokens.negators()
        first = own - np.roll(nouns.among(nouns.lists.excess), 1)
        last = own.copy()
        touches = self._starts == np.roll(self._ends, 1)
        if nouns.lists.nouns:  # a token is a character, and most words have two
            force = np.where(nouns.is_content, np.abs(self._values), 0)
            joins_next = np.roll(force * touches, -1) > np.roll(force, 1) * touches
            first = own - (~joins_next & touches & np.roll(nouns.is_content, 1))
            last = own + joins_next
        hyphens = nouns.among("-") & touches & np.roll(touches & tokens.is_word(), -1)
        first[np.roll(hyphens, 1)] -= 2
        last[np.roll(hyphens, -1)] += 2
        return np.minimum(first, negators), np.maximum(last, negators)

    def _telling(self) -> Bools:
        """Words that describe: strong ones that are no verdict, and no noun unless negated."""
        nouns, strength = self._nouns, np.abs(self._values)
        fillers = [form for word in nouns.lists.fillers for form in plurals(word)]
        is_negated = nouns.tokens.negators() != np.arange(len(strength))
        telling: Bools = nouns.is_content & ~nouns.among(fillers) & (is_negated | ~nouns.is_noun)
        if telling.any():
            telling &= strength >= np.quantile(strength[telling], WEAK_SHARE)
        return telling

    def _commonest(self, places: Ints, name: str) -> list[str]:
        least = 2 + len(places) // 200
        places = places[places >= 0]
        spans = zip(self._starts[self._first[places]], self._ends[self._last[places]], strict=True)
        counts = Counter(lower(self._text[start:end]).replace("’", "'") for start, end in spans)
        by_stem: dict[str, str] = {name.lower()[:STEM]: ""}  # the name says nothing of itself
        for words, count in counts.most_common():
            if count >= least and _REMARK.fullmatch(words):
                by_stem.setdefault(words.split()[-1][:STEM], words)
        return list(filter(None, by_stem.values()))[:REMARKS]

    def about(self, topics: tuple[Topic, ...]) -> list[dict[str, list[str]]]:
        """For each topic, the commonest remarks of its negative and of its positive mentions."""
        reading = self._reading
        finder = topic_finder(topics, reading.tokens.rules)
        mentions = finder.find(reading.tokens)
        owners = finder.owners.take(mentions.numbers)
        scores = reading.linear(reading.x)[reading.row_of.take(mentions.starts)]
        feeling = self._polarity @ (scores.T + reading.shifts(mentions))
        telling = self._telling()
        remarks: list[dict[str, list[str]]] = [{} for _ in topics]
        for tone, sign in ((NEGATIVE, -1), (POSITIVE, 1)):
            force = sign * self._values * telling
            places = _strongest_words(reading, mentions, force)
            for number, (topic, found) in enumerate(zip(topics, remarks, strict=True)):
                own = ((owners == number) & (sign * feeling > 0)).nonzero()[0]
                some = places[own[:: 1 + len(own) // MOST_MENTIONS]]
                found[tone] = self._commonest(some, topic.name)
        return remarks
