"""The three hand-made features: words, positive words and negative words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from revsent.arrays import Floats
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

    def matches(self, tokens: Tokens) -> Floats:
        """1 for each token at which an entry begins."""
        found = np.zeros(len(tokens))
        for phrases in phrase_keys(tokens.keys, self.longest):
            found[: len(phrases)][self.table.find(phrases) < self.table.absent] = 1
        return found


@dataclass(frozen=True)
class Counts:
    positive: Sequence[str]
    negative: Sequence[str]
    min_word_length: int = 1

    kind: ClassVar = "counts"
    names: ClassVar = ("word_count", "positive_words", "negative_words")

    def settings(self) -> dict[str, Any]:
        lists = {"positive": list(self.positive), "negative": list(self.negative)}
        return {"min_word_length": self.min_word_length, **lists}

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
        return np.array([counted, *(words.matches(tokens) for words in self._lists[rules])])

    def transform(self, tokens: Tokens) -> Floats:
        return np.add.reduceat(self.by_token(tokens), tokens.offsets[:-1], axis=1).T
