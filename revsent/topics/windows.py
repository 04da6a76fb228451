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
    def __init__(self, tokens: Tokens) -> None:
        begins = np.zeros(len(tokens) + 1, bool)
        begins[0] = True
        self._edges: dict[str, Ints] = {}
        units = {"review": TEXT_END, "sentence": SENTENCE_END, "clause": CONTRAST, "phrase": PAUSE}
        for name, role in units.items():  # whatever ends one unit ends the smaller ones too
            begins[tokens.marks[tokens.roles == role] + 1] = True
            if role == CONTRAST:
                begins[_clause_starts(tokens)] = True
            self._edges[name] = begins.nonzero()[0]

    def unit(self, name: str, mentions: Matches) -> Span:
        """The review, sentence, clause or phrase of each mention."""
        edges = self._edges[name]
        first = edges.searchsorted(mentions.starts, "right") - 1
        return Span(edges.take(first), edges.take(edges.searchsorted(mentions.ends)))

    def around(self, mentions: Matches) -> dict[str, Span]:
        windows = {name: self.unit(name, mentions) for name in self._edges}
        starts, ends = windows["phrase"]
        near = np.maximum(starts, mentions.starts - NEAR), np.minimum(ends, mentions.ends + NEAR)
        return windows | {"near": Span(*near)}
