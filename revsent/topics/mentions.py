"""Where phrases occur among a batch's tokens."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from revsent.arrays import Ints, offsets_of, ranges
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import followed_by
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.lexicon import word_lists


class Matches(NamedTuple):
    """Phrase `numbers[i]` fills the tokens `starts[i]:ends[i]`."""

    numbers: Ints
    starts: Ints
    ends: Ints

    def select(self, wanted: Ints) -> "Matches":
        return Matches(*(array.take(wanted) for array in self))


class PhraseFinder:
    """A trie of hashes: a match grows by a token for as long as it begins some phrase."""

    def __init__(self, phrases: Sequence[str], rules: Rules) -> None:
        tokens = Tokens(Texts.of([*phrases, ""]), rules)
        starts, sizes = tokens.offsets[:-1], np.diff(tokens.offsets) - 1
        numbers = sizes.nonzero()[0]
        keys, prefixes = np.zeros(len(sizes), np.uint64), []
        for size in range(max(sizes.max(), 1)):
            longer = (sizes > size).nonzero()[0]
            keys[longer] = followed_by(keys[longer], tokens.keys[starts[longer] + size])
            prefixes.append(keys[longer])
        distinct = np.unique(np.concatenate(prefixes))
        self._nodes = KeyTable(distinct)
        self.nodes = self._nodes.find(keys[:-1])  # phrases that read alike share one
        self._ending = numbers[self.nodes[numbers].argsort(kind="stable")]
        self._offsets = offsets_of(np.bincount(self.nodes[numbers], minlength=len(distinct)))

    def find(self, tokens: Tokens) -> Matches:
        """Overlaps included. No phrase holds an end token, so none runs into the next text."""
        keys, starts = tokens.keys, np.arange(len(tokens))
        parts: list[tuple[Ints, Ints, Ints]] = []
        while not parts or len(starts):
            nodes = self._nodes.find(keys)
            alive = (nodes < self._nodes.absent).nonzero()[0]
            nodes, starts = nodes.take(alive), starts.take(alive)
            first, last = self._offsets.take(nodes), self._offsets.take(nodes + 1)
            size = len(parts) + 1
            matched = starts.repeat(last - first)
            parts.append((self._ending.take(ranges(first, last)), matched, matched + size))
            keys = followed_by(keys.take(alive), tokens.keys.take(starts + size))
        return Matches(*map(np.concatenate, zip(*parts, strict=True)))


class TopicFinder:
    """Form i is spelled `forms[i]`, and belongs to topic `owners[i]`."""

    def __init__(self, topics: Sequence[Topic], rules: Rules) -> None:
        lists = word_lists(rules.language)
        by_topic = [topic.forms(lists) for topic in topics]
        if rules.elision:  # then `contrat's` would read as the French `contrat s'`
            by_topic = [[form.removesuffix("'s") for form in forms] for forms in by_topic]
        self.forms = [form for forms in by_topic for form in forms]
        self.owners = np.arange(len(topics)).repeat(list(map(len, by_topic)))
        self._phrases = PhraseFinder(self.forms, rules)
        readings = self._phrases.nodes * len(topics) + self.owners
        self._is_first = np.zeros(len(self.forms), bool)  # of a topic's forms that read alike
        self._is_first[np.unique(readings, return_index=True)[1]] = True

    def find(self, tokens: Tokens) -> Matches:
        matches = self._phrases.find(tokens)
        return matches.select(self._is_first.take(matches.numbers).nonzero()[0])


@lru_cache(32)
def topic_finder(topics: tuple[Topic, ...], rules: Rules) -> TopicFinder:
    return TopicFinder(topics, rules)
