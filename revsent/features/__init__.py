"""Feature sets. Each turns tokens into columns of x; a model holds one or more side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.features.ngrams import Ngrams
from revsent.linear.matrix import Matrix
from revsent.options import BATCH_BYTES
from revsent.text.rules import Rules
from revsent.text.tokens import Tokens
from revsent.texts import Texts


class DenseSet(Protocol):
    """A fixed number of columns, each with a value for every review."""

    @property
    def kind(self) -> str: ...

    @property
    def names(self) -> Sequence[str]: ...

    def transform(self, tokens: Tokens) -> Floats: ...

    def settings(self) -> dict[str, Any]:
        """What a model file records, as JSON."""


@dataclass(frozen=True)
class Features:
    rules: Rules
    ngrams: Ngrams | None = None  # under the same rules
    dense: tuple[DenseSet, ...] = ()

    @property
    def sets(self) -> tuple[Ngrams | DenseSet, ...]:
        return (self.ngrams, *self.dense) if self.ngrams else self.dense

    @property
    def names(self) -> list[str]:
        return [name for features in self.sets for name in features.names]

    @property
    def batch_bytes(self) -> int:
        """An encoder is slow enough to want small batches, so that progress shows."""
        slow = any(each.kind == "encoder" for each in self.dense)
        return BATCH_BYTES // 48 if slow else BATCH_BYTES

    @property
    def width(self) -> int:
        return sum(len(features.names) for features in self.sets)

    def columns(self) -> dict[str, slice]:
        """Which columns each kind of set fills."""
        spans, start = {}, 0
        for features in self.sets:
            spans[features.kind] = slice(start, start + len(features.names))
            start += len(features.names)
        return spans

    def tokenize(self, texts: Texts) -> Tokens:
        return self.ngrams.tokenize(texts) if self.ngrams else Tokens(texts, self.rules)

    def blocks(self, tokens: Tokens) -> dict[str, Matrix]:
        """Each set's columns, by its kind."""
        blocks = {self.ngrams.kind: self.ngrams.transform(tokens)} if self.ngrams else {}
        for features in self.dense:
            blocks[features.kind] = Matrix.from_dense(features.transform(tokens))
        return blocks

    def transform(self, tokens: Tokens) -> Matrix:
        """x, from the tokens that `tokenize` gives."""
        return Matrix.hstack(list(self.blocks(tokens).values()))

    def recognise(self, tokens: Tokens, x: Matrix) -> Bools:
        """Which reviews hold anything that these features can judge."""
        if self.ngrams:
            return self.ngrams.recognise(x)
        return np.diff(tokens.offsets) > 1
