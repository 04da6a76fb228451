"""All the training texts as word numbers: tokenized once, at four bytes a token."""

from collections.abc import Iterable

import numpy as np

from revsent.arrays import Floats, Ints, Keys, offsets_of, ranges
from revsent.text.keys import KeyTable
from revsent.text.tokens import Tokenized, Tokens


class Corpus:
    """`ids` index `words` and `keys`, which are numbered in the order they were met."""

    def __init__(self, batches: Iterable[Tokenized], most_tokens: int) -> None:
        self.words: list[str] = []
        self._numbers: dict[int, int] = {}
        self._index()
        ids, filled = np.empty(most_tokens, np.int32), 0
        negated, lengths, fingerprints, variety = [], [], [], []
        for tokens in batches:
            ids[filled : (filled := filled + len(tokens))] = self._number(tokens)
            negated.append(ids[tokens.negated() + (filled - len(tokens))])
            lengths.append(np.diff(tokens.offsets))
            fingerprints.append(tokens.fingerprints())
            variety.append(tokens.variety())
        self.ids, self.offsets = ids[:filled], offsets_of(np.concatenate(lengths))
        self.negated: Ints = np.concatenate(negated)  # the ids of the words after negators
        self.fingerprints: Keys = np.concatenate(fingerprints)
        self.variety: Floats = np.concatenate(variety)
        self.keys: Keys = np.fromiter(self._numbers, np.uint64)

    def _index(self) -> None:
        self._table = KeyTable(np.fromiter(self._numbers, np.uint64))
        self._indexed = len(self._numbers)

    def _number(self, tokens: Tokenized) -> Ints:
        """Python sees only the distinct words that the table lacks. It is rebuilt as they grow."""
        ids = self._table.find(tokens.keys)
        missing = (ids == self._indexed).nonzero()[0]
        keys, first, inverse = np.unique(
            tokens.keys[missing], return_index=True, return_inverse=True
        )
        numbers = self._numbers
        found = np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], np.intp)
        self.words += tokens.spell(missing[first[found >= len(self.words)]])
        ids[missing] = found[inverse]
        if len(numbers) > 1.2 * self._indexed:
            self._index()
        return ids

    def tokens(self, rows: Ints) -> Tokens:
        """These texts, in this order."""
        positions = ranges(self.offsets[rows], self.offsets[rows + 1])
        return Tokens(self.keys.take(self.ids.take(positions)))
