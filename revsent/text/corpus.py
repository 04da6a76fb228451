"""All the training texts as word ids: tokenized once, at four bytes a token."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from revsent.arrays import Floats, Ints, Keys, offsets_of, run_starts, runs
from revsent.text.grammar import grammar_of
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.texts import Texts


@dataclass(frozen=True)
class Part:
    """A batch, with its words numbered as far as they were known."""

    ids: Ints
    missing: Ints  # the positions of the other words, with the uses of each side by side
    keys: Keys  # of each of those words
    words: list[str]
    uses: Ints
    negated: Ints  # positions
    lengths: Ints  # of each text
    fingerprints: Keys
    variety: Floats


class Numbering:
    """Numbers words as they are met. Python sees only the distinct ones that a table lacks."""

    def __init__(self, rules: Rules) -> None:
        grammar = grammar_of(rules)
        self.rules = rules
        self.words = list(grammar.words)
        self._ids = {key: number for number, key in enumerate(grammar.keys.tolist())}
        self._table = grammar.table

    def keys(self) -> Keys:
        return np.fromiter(self._ids, np.uint64)

    def begin(self, texts: Texts) -> tuple[Tokens, Part]:
        """Number the words met so far. It changes nothing, so batches can do it side by side."""
        table = self._table
        tokens = Tokens(texts, self.rules, table)
        missing = (tokens.ids == table.absent).nonzero()[0]
        missing = missing.take(tokens.keys.take(missing).argsort())
        firsts = run_starts(tokens.keys.take(missing))
        examples = missing.take(firsts)
        return tokens, Part(
            ids=tokens.ids.astype(np.int32),
            missing=missing,
            keys=tokens.keys.take(examples),
            words=tokens.words.spelled(examples),
            uses=np.diff(firsts, append=len(missing)),
            negated=tokens.negated(),
            lengths=np.diff(tokens.offsets),
            fingerprints=tokens.fingerprints(),
            variety=tokens.variety(),
        )

    def finish(self, part: Part) -> Ints:
        """Number the rest, and give every token's id. The table is rebuilt as the words grow."""
        ids = self._ids
        found = np.array([ids.setdefault(key, len(ids)) for key in part.keys.tolist()], int)
        new = (found >= len(self.words)).nonzero()[0]
        self.words += [part.words[number] for number in new.tolist()]
        part.ids[part.missing] = found.repeat(part.uses)
        if len(ids) > 1.2 * self._table.absent:
            self._table = KeyTable(self.keys())
        return part.ids


class Corpus:
    """`ids` index `keys` and `words`: the grammar's, and then the others as they were met."""

    def __init__(self, numbering: Numbering, parts: Iterable[Part], most_tokens: int) -> None:
        ids = np.empty(most_tokens, np.int32)  # room that is not filled costs nothing
        filled = 0
        negated, lengths, fingerprints, variety = [], [], [], []
        for part in parts:
            ids[filled : filled + len(part.ids)] = numbering.finish(part)
            filled += len(part.ids)
            negated.append(part.ids.take(part.negated))
            lengths.append(part.lengths)
            fingerprints.append(part.fingerprints)
            variety.append(part.variety)
        self.ids = ids[:filled]
        self.offsets = offsets_of(np.concatenate(lengths))
        self.negated: Ints = np.concatenate(negated)  # the ids of the words that negators reach
        self.fingerprints: Keys = np.concatenate(fingerprints)
        self.variety: Floats = np.concatenate(variety)
        self.rules, self.keys, self.words = numbering.rules, numbering.keys(), numbering.words

    @classmethod
    def of(cls, texts: Texts, rules: Rules) -> Self:
        numbering = Numbering(rules)
        parts = (numbering.begin(batch)[1] for batch in texts.batches())
        return cls(numbering, parts, len(texts.data))

    def __len__(self) -> int:
        return len(self.fingerprints)

    def ids_of(self, rows: Ints) -> Ints:
        """The words of these texts, in this order."""
        return runs(self.ids, self.offsets[rows], self.offsets[rows + 1])
