"""The three hand-made features: words, positive words and negative words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import phrase_keys
from revsent.texts import Texts

LONGEST_ENTRY = 4  # words


class WordList:
    """Entries go through the tokenizer, so `Well-made` matches `well made`."""

    def __init__(self, entries: Sequence[str], rules: Rules) -> None:
        tokens = Tokens(Texts.of(entries), rules)
        starts, sizes = tokens.offsets[:-1], np.diff(tokens.offsets) - 1
        self.longest = min(int(sizes.max(initial=1)), LONGEST_ENTRY)
        keys: set[int] = set()
        for size, phrases in enumerate(phrase_keys(tokens.keys, self.longest), 1):
            keys.update(phrases[starts[sizes == size]].tolist())
        self.table = KeyTable(np.fromiter(keys, np.uint64))

    def matches(self, tokens: Tokens) -> Ints:
        """For each token, the size of the longest entry that begins at it, or 0."""
        sizes = np.zeros(len(tokens), np.intp)
        for size, phrases in enumerate(phrase_keys(tokens.keys, self.longest), 1):
            sizes[: len(phrases)][self.table.find(phrases) < self.table.absent] = size
        return sizes


def _outermost(sizes: Ints) -> Bools:
    """Which of the lists' matches, (n_lists, n_tokens), lie inside no longer one."""
    longest = sizes.max(axis=0)
    ends = np.arange(len(longest)) + longest
    is_inside = np.append(False, ends[1:] <= np.maximum.accumulate(ends)[:-1])
    outermost: Bools = (sizes > 0) & (sizes == longest) & ~is_inside
    return outermost


@dataclass(frozen=True)
class Counts:
    positive: Sequence[str]
    negative: Sequence[str]
    min_word_length: int = 1
    longest_match: bool = False  # whether `not good` hides the `good` in it

    kind: ClassVar = "counts"
    names: ClassVar = ("word_count", "positive_words", "negative_words")

    def settings(self) -> dict[str, Any]:
        lists = {"positive": list(self.positive), "negative": list(self.negative)}
        rules = {"min_word_length": self.min_word_length, "longest_match": self.longest_match}
        return rules | lists

    @cached_property
    def _lists(self) -> dict[Rules, list[WordList]]:
        """Filled in for the rules of the tokens that are counted."""
        return {}

    def by_token(self, tokens: Tokens) -> Floats:
        """What each token adds to the three columns: (3, n_tokens)."""
        counted = tokens.is_word()
        if self.min_word_length > 1:
            counted &= tokens.characters() >= self.min_word_length
        rules = tokens.rules
        if rules not in self._lists:
            self._lists[rules] = [WordList(self.positive, rules), WordList(self.negative, rules)]
        sizes = np.array([words.matches(tokens) for words in self._lists[rules]])
        found = _outermost(sizes) if self.longest_match else sizes > 0
        return np.array([counted, *found], float)

    def transform(self, tokens: Tokens) -> Floats:
        return np.add.reduceat(self.by_token(tokens), tokens.offsets[:-1], axis=1).T
