"""The three hand-made features: words, positive words and negative words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from revsent.arrays import Floats
from revsent.text.keys import KeyTable, phrase_keys
from revsent.text.tokens import Tokenized
from revsent.texts import Texts

LONGEST_ENTRY = 4  # words


class WordList:
    """Entries go through the tokenizer, so `Well-made` matches `well made`."""

    def __init__(self, entries: Sequence[str]) -> None:
        tokens = Tokenized(Texts.of(entries))
        starts, sizes = tokens.offsets[:-1], np.diff(tokens.offsets) - 1
        self.longest = min(int(sizes.max(initial=1)), LONGEST_ENTRY)
        phrases = phrase_keys(tokens.keys, self.longest)
        keys = {
            key for n, of_n in enumerate(phrases, 1) for key in of_n[starts[sizes == n]].tolist()
        }
        self.size, self.table = len(keys), KeyTable(np.fromiter(keys, np.uint64))

    def matches(self, tokens: Tokenized) -> Floats:
        """1 for each token at which an entry begins."""
        found = np.zeros(len(tokens))
        for phrases in phrase_keys(tokens.keys, self.longest):
            found[: len(phrases)][self.table.find(phrases) < self.size] = 1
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
    def _lists(self) -> tuple[WordList, WordList]:
        return WordList(self.positive), WordList(self.negative)

    def by_token(self, tokens: Tokenized) -> Floats:
        """What each token adds to the three columns: (3, n_tokens)."""
        counted = tokens.is_word()
        if self.min_word_length > 1:
            counted &= tokens.characters() >= self.min_word_length
        return np.array([counted, *(words.matches(tokens) for words in self._lists)])

    def transform(self, tokens: Tokenized) -> Floats:
        return np.add.reduceat(self.by_token(tokens), tokens.offsets[:-1], axis=1).T
