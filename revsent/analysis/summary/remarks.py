"""What is said of a topic: "too small", "see-through", "never arrived"."""

import re
from collections import Counter
from functools import cached_property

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
_REMARK = re.compile(rf"(?![a-z]$){_WORD}(?: {_WORD}){{0,2}}")


def _commonest(remarks: list[str], name: str) -> list[str]:
    least = 2 + len(remarks) // 200
    by_stem = {name.lower()[:STEM]: ""}  # the name says nothing of itself
    for words, count in Counter(remarks).most_common():
        if count >= least and _REMARK.fullmatch(words):
            by_stem.setdefault(words.split()[-1][:STEM], words)
    return list(filter(None, by_stem.values()))[:REMARKS]


class Remarks:
    """From a sample of reviews. `polarity` turns a model's scores into one from bad to good."""

    def __init__(self, reading: Reading, nouns: Nouns, polarity: Floats) -> None:
        self._reading, self._nouns, self._polarity = reading, nouns, polarity
        self._text, (self._starts, self._ends) = nouns.text, nouns.spans
        lengths = np.diff(reading.tokens.offsets).take(reading.row_of)
        self._values = (polarity @ reading.parts) * np.sqrt(lengths)  # as in a review of one word

    @cached_property
    def _extents(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends in the text, with what belongs to it: a negator, `too`,
        or the other side of a hyphen."""
        nouns, tokens = self._nouns, self._reading.tokens
        last, negators = np.arange(len(tokens)), tokens.negators()
        first = last - np.roll(nouns.among(nouns.lists.excess), 1)
        touches = self._starts == np.roll(self._ends, 1)
        hyphens = nouns.among("-") & touches & np.roll(touches & tokens.is_word(), -1)
        first[np.roll(hyphens, 1)] -= 2
        last[np.roll(hyphens, -1)] += 2
        return self._starts[np.minimum(first, negators)], self._ends[np.maximum(last, negators)]

    @cached_property
    def _telling(self) -> Floats:
        """The values of words that describe: strong ones that are no verdict, and no noun unless
        negated. Other words have 0."""
        nouns, strength = self._nouns, np.abs(self._values)
        fillers = [form for word in nouns.lists.fillers for form in plurals(word)]
        is_negated = nouns.tokens.negators() != np.arange(len(strength))
        telling: Bools = (
            nouns.is_content & ~nouns.among(fillers) & (is_negated | ~nouns.may_be_noun)
        )
        if telling.any():
            telling &= strength >= np.quantile(strength[telling], WEAK_SHARE)
        return np.where(telling, self._values, 0)

    def _strongest_words(self, mentions: Matches, sign: int) -> list[str]:
        """The word near each mention that pushes hardest toward this sign, if any does."""
        phrase, steps = self._reading.windows.unit("phrase", mentions), np.arange(REACH)
        before, after = mentions.starts[:, None] - 1 - steps, mentions.ends[:, None] - 1 + steps
        places = np.hstack([before, after])
        inside = (places >= phrase.starts[:, None]) & (places < phrase.ends[:, None])
        forces = np.where(inside, sign * self._telling.take(places, mode="clip"), 0)
        best = places[np.arange(len(places)), forces.argmax(axis=1)][forces.max(axis=1) > 0]
        spans = zip(*(edges.take(best).tolist() for edges in self._extents), strict=True)
        return [lower(self._text[start:end]).replace("’", "'") for start, end in spans]

    def _following_words(self, mentions: Matches, sign: int) -> list[str]:
        """Where a token is one character, the language's pattern finds the word after a mention."""
        pattern, remarks = re.compile(self._nouns.lists.remark), []
        for end in mentions.ends.tolist():
            match = pattern.match(self._text, self._ends[end - 1])
            if match:
                value = self._values[end : self._starts.searchsorted(match.end())].sum()
                if sign * value > 0:
                    remarks.append(match[1])
        return [remark for remark in remarks if remark not in self._nouns.lists.grammar]

    def about(self, topics: tuple[Topic, ...]) -> list[dict[str, list[str]]]:
        """For each topic, the commonest remarks of its negative and of its positive mentions."""
        reading = self._reading
        finder = topic_finder(topics, reading.tokens.rules)
        mentions = finder.find(reading.tokens)
        owners = finder.owners.take(mentions.numbers)
        feeling = self._polarity @ reading.scores(mentions)
        find = self._following_words if self._nouns.lists.remark else self._strongest_words

        def side(number: int, sign: int) -> list[str]:
            own = ((owners == number) & (sign * feeling > 0)).nonzero()[0]
            some = mentions.select(own[:: 1 + len(own) // MOST_MENTIONS])
            return _commonest(find(some, sign), topics[number].name)

        return [{NEGATIVE: side(n, -1), POSITIVE: side(n, 1)} for n in range(len(topics))]
