"""All the training texts as word numbers: tokenized once, at four bytes a token."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from revsent.arrays import Bytes, Floats, Ints, Keys, offsets_of, rare, run_starts, runs
from revsent.text.keys import KeyTable
from revsent.text.tokens import Tokenized, Tokens, spelled
from revsent.texts import Texts


@dataclass(frozen=True)
class Part:
    """A batch, with its words numbered as far as they were known."""

    ids: Ints
    missing: Ints  # the positions of the other words, with the uses of each side by side
    keys: Keys  # of each of those words
    letters: Bytes
    uses: Ints
    negated: Ints  # positions
    lengths: Ints  # of each text
    fingerprints: Keys
    variety: Floats


class Numbering:
    """Numbers words as they are met. Python sees only the distinct ones that a table lacks."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._letters: list[Bytes] = []
        self._table = KeyTable(self.keys())

    def keys(self) -> Keys:
        return np.fromiter(self._numbers, np.uint64)

    def letters(self) -> Bytes:
        return np.vstack(self._letters)

    def begin(self, tokens: Tokenized) -> Part:
        """Number the words met so far. It changes nothing, so batches can do it side by side."""
        table = self._table
        ids = table.find(tokens.keys)
        missing = rare(ids == len(table))
        missing = missing.take(tokens.keys.take(missing).argsort())
        firsts = run_starts(tokens.keys.take(missing))
        examples = missing.take(firsts)
        return Part(
            ids=ids.astype(np.int32),
            missing=missing,
            keys=tokens.keys.take(examples),
            letters=tokens.letters(examples),
            uses=np.diff(firsts, append=len(missing)),
            negated=tokens.negated(),
            lengths=np.diff(tokens.offsets),
            fingerprints=tokens.fingerprints(),
            variety=tokens.variety(),
        )

    def finish(self, part: Part) -> Ints:
        """Number the rest, and give every token's id. The table is rebuilt as the words grow."""
        numbers, met = self._numbers, len(self._numbers)
        found = np.array([numbers.setdefault(key, len(numbers)) for key in part.keys.tolist()], int)
        self._letters.append(part.letters[found >= met])
        part.ids[part.missing] = found.repeat(part.uses)
        if len(numbers) > 1.2 * len(self._table):
            self._table = KeyTable(self.keys())
        return part.ids


class Corpus:
    """`ids` index `keys`, `letters` and `words`, which are in the order they were met."""

    def __init__(self, numbering: Numbering, parts: Iterable[Part], most_tokens: int) -> None:
        ids, filled = np.empty(most_tokens, np.int32), 0
        negated, lengths, fingerprints, variety = [], [], [], []
        for part in parts:
            ids[filled : (filled := filled + len(part.ids))] = numbering.finish(part)
            negated.append(part.ids.take(part.negated))
            lengths.append(part.lengths)
            fingerprints.append(part.fingerprints)
            variety.append(part.variety)
        self.ids, self.offsets = ids[:filled], offsets_of(np.concatenate(lengths))
        self.negated: Ints = np.concatenate(negated)  # the ids of the words after negators
        self.fingerprints: Keys = np.concatenate(fingerprints)
        self.variety: Floats = np.concatenate(variety)
        self.keys, self.letters = numbering.keys(), numbering.letters()

    @classmethod
    def of(cls, texts: Texts) -> Self:
        numbering = Numbering()
        parts = (numbering.begin(Tokenized(batch)) for batch in texts.batches())
        return cls(numbering, parts, len(texts.data))

    @cached_property
    def words(self) -> list[str]:
        return spelled(self.letters)

    def tokens(self, rows: Ints) -> Tokens:
        """These texts, in this order."""
        ids = runs(self.ids, self.offsets[rows], self.offsets[rows + 1])
        return Tokens(self.keys.take(ids, mode="wrap"))
