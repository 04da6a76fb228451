"""The stretches of a review that lie round a mention, from the whole of it to a few words.

Sleek, but the screen is dim, and far too small for films. Shame.
sentence··················································
           clause·········································
           phrase············
           near··············
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from revsent.arrays import Ints
from revsent.text.grammar import CONTRAST, PAUSE, SENTENCE_END, TEXT_END
from revsent.text.rules import Rules
from revsent.text.tokens import Tokens
from revsent.topics.lexicon import word_lists
from revsent.topics.mentions import Matches, PhraseFinder

NEAR = 3  # tokens on each side
COPULA_REACH = 4  # tokens
_ENDED_BY = {"review": TEXT_END, "sentence": SENTENCE_END, "clause": CONTRAST, "phrase": PAUSE}


class Span(NamedTuple):
    starts: Ints
    ends: Ints


@lru_cache(32)
def _joiners(rules: Rules) -> tuple[PhraseFinder, Ints]:
    """Finds contrasts, conjunctions and copulas. The array says which of the three each is."""
    lists = word_lists(rules.language)
    kinds = lists.contrasts, (",", *lists.conjunctions), lists.copulas
    finder = PhraseFinder([word for words in kinds for word in words], rules)
    return finder, np.arange(len(kinds)).repeat(list(map(len, kinds)))


def _clause_starts(tokens: Tokens) -> Ints:
    """After a contrast, and after a conjunction between copulas: "X is good and Y is bad"."""
    finder, kinds = _joiners(tokens.rules)
    found = finder.find(tokens)
    kind = kinds.take(found.numbers)
    contrasts, conjunctions, copulas = (found.ends[kind == number] for number in range(3))
    copulas.sort()
    rows = tokens.offsets.searchsorted(conjunctions)
    low = np.maximum(conjunctions - COPULA_REACH, tokens.offsets.take(rows - 1))
    high = np.minimum(conjunctions + COPULA_REACH + 1, tokens.offsets.take(rows))
    before, at, after = copulas.searchsorted([low, conjunctions, high])
    return np.append(contrasts, conjunctions[(before < at) & (at < after)])


class Windows:
    """Whatever ends one unit ends the smaller ones too, so each is a run of whole phrases."""

    def __init__(self, tokens: Tokens) -> None:
        begins = np.zeros(len(tokens) + 1, bool)
        begins[0] = True
        edges: dict[str, Ints] = {}
        for name, role in _ENDED_BY.items():
            begins[tokens.marks.compress(tokens.roles == role) + 1] = True
            if role == CONTRAST:
                begins[_clause_starts(tokens)] = True
            edges[name] = begins.nonzero()[0]
        phrases = edges["phrase"]
        self._phrase_of = np.arange(len(phrases) - 1, dtype=np.int32).repeat(np.diff(phrases))
        self._units: dict[str, Span] = {}  # of each phrase
        for name, own in edges.items():
            n_phrases = np.diff(self._phrase_of.take(own[:-1]), append=len(phrases) - 1)
            self._units[name] = Span(own[:-1].repeat(n_phrases), own[1:].repeat(n_phrases))

    def unit(self, name: str, mentions: Matches) -> Span:
        """The review, sentence, clause or phrase of each mention."""
        first, last = self._phrase_of.take(mentions.starts), self._phrase_of.take(mentions.ends - 1)
        starts, ends = self._units[name]
        return Span(starts.take(first), ends.take(last))

    def around(self, mentions: Matches) -> dict[str, Span]:
        windows = {name: self.unit(name, mentions) for name in self._units}
        starts, ends = windows["phrase"]
        near = np.maximum(starts, mentions.starts - NEAR), np.minimum(ends, mentions.ends + NEAR)
        return windows | {"near": Span(*near)}
