"""Why a review got its score. The model is linear, so its parts add up to z exactly."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from revsent.arrays import Floats, Ints, offsets_of, ranges, run_starts
from revsent.features.counts import Counts
from revsent.linear.matrix import Matrix
from revsent.model import Model, Predictions, Rule
from revsent.text.keys import followed_by
from revsent.text.tokens import Tokenized
from revsent.text.written import Written
from revsent.texts import Texts


class Contribution(NamedTuple):
    term: str
    value: float


class Word(NamedTuple):
    """`text[start:end]`, and its share of the terms that it is part of."""

    start: int
    end: int
    value: float


class Product(NamedTuple):
    """One line of the working for a hand-made feature."""

    name: str
    x: float
    w: float


@dataclass(frozen=True)
class Explanation:
    text: str
    label: str
    probability: float
    z: float
    bias: float
    scores: list[float]  # z alone for two classes, else each class's
    toward: str  # the class that positive values favour
    contributions: list[Contribution]  # strongest first; with the bias they add up to z
    words: list[Word]
    working: list[Product]


class Explainer:
    """The explanations of one batch. Words cost extra, so they are found only when asked for."""

    def __init__(self, model: Model, texts: Texts, rule: Rule) -> None:
        self.model, self.tokens = model, Tokenized(texts)
        self.x: Matrix = model.features.transform(self.tokens)
        n_dense = sum(len(each.names) for each in model.features.dense)
        self._dense = self.x.data[self.x.indptr[1:, None] - np.arange(n_dense, 0, -1)]
        self.predictions: Predictions = model.judge(self.tokens, self.x, rule)
        self._score = self.predictions.scores.argmax(axis=1)  # which column of weights, by row
        self.bias: list[float] = model.linear.bias[self._score].tolist()
        self._starts, self._ends = self.tokens.spans()
        self._written = Written(texts.data.decode(), self._starts, self._ends)
        self._rows, self._first, self._last, self._values = self._terms()

    def _terms(self) -> tuple[Ints, Ints, Ints, Floats]:
        """The entries of x that count: the row, first token, last token and part of z of each."""
        x, ngrams = self.x, self.model.features.ngrams
        if ngrams and self.model.features.dense:
            x = ngrams.index.transform(self.tokens)
        entries = x.data.nonzero()[0] if ngrams else np.zeros(0, np.intp)
        rows = x.indptr.searchsorted(entries, "right") - 1
        values = (
            x.values()[entries] * self.model.linear.weights[x.indices[entries], self._score[rows]]
        )
        entries, rows, values = entries[values != 0], rows[values != 0], values[values != 0]
        first, last = ngrams.index.tokens_of(self.tokens, entries) if ngrams else (entries, entries)
        return rows, first, last, values

    def _dense_parts(self) -> dict[str, Floats]:
        """Each count's part of z, and an encoder's as a whole."""
        spans, weights = self.model.features.columns(), self.model.linear.weights
        terms = len(weights) - self._dense.shape[1]
        products = self._dense * weights[terms:, self._score].T
        parts: dict[str, Floats] = {}
        for features in self.model.features.dense:
            span = spans[features.kind]
            block = products[:, span.start - terms : span.stop - terms]
            if isinstance(features, Counts):
                parts |= dict(zip(features.names, block.T, strict=True))
            else:
                parts[f"({features.kind})"] = block.sum(axis=1)
        return parts

    def _totals(self) -> tuple[Ints, Floats]:
        """The first use of each spelling in each review, and the sum of the values of its uses.

        uses       good  bad  good  Good
        earliest      0    1     0     3
        """
        keys = followed_by(self._rows.view(np.uint64), self._written.keys(self._first, self._last))
        order = keys.argsort()  # np.unique would do, but its stable sort is slower
        starts = run_starts(keys.take(order))
        repeats, earliest = np.diff(starts, append=len(keys)), np.empty_like(order)
        earliest[order] = np.minimum.reduceat(order, starts).repeat(repeats)
        uses = (earliest == np.arange(len(keys))).nonzero()[0]
        return uses, np.bincount(earliest, self._values).take(uses)

    def contributions(self, most: int | None = None) -> list[list[tuple[str, float]]]:
        """For each review its terms, strongest first. One that occurs twice is listed once."""
        uses, totals = self._totals()
        rows = self._rows.take(uses).astype(np.min_scalar_type(len(self.x)))  # which sorts faster
        ranked = np.lexsort((-np.abs(totals), rows))
        sizes = np.bincount(rows, minlength=len(self.x))
        if most is not None:
            starts, sizes = offsets_of(sizes)[:-1], np.minimum(sizes, most)
            ranked = ranked.take(ranges(starts, starts + sizes))
        shown = uses.take(ranked)
        terms = self._written.phrases(self._first.take(shown), self._last.take(shown))
        pairs = zip(terms, totals.take(ranked).tolist(), strict=True)
        listed = [list(islice(pairs, size)) for size in sizes.tolist()]
        if dense := self._dense_parts():
            for row, values in enumerate(np.transpose(list(dense.values())).tolist()):
                parts = [*zip(dense, values, strict=True), *listed[row]]
                listed[row] = sorted(parts, key=lambda part: -abs(part[1]))[:most]
        return listed

    def _counts(self) -> tuple[Counts, Floats] | None:
        """The hand-made features, if the model has them, and their weights."""
        spans = self.model.features.columns()
        for features in self.model.features.dense:
            if isinstance(features, Counts):
                return features, self.model.linear.weights[spans[features.kind]]
        return None

    def _word_values(self) -> Floats:
        """A term is shared equally by its words; a negated word shares only with its negator."""
        size, halves = len(self.tokens), self._values / 2
        values = np.zeros(size)
        values += np.bincount(self._first, halves, size) + np.bincount(self._last, halves, size)
        if found := self._counts():
            counts, weights = found
            score = self._score.repeat(np.diff(self.tokens.offsets))
            values += (counts.by_token(self.tokens)[1:] * weights[1:, score]).sum(axis=0)
        return values

    def _working(self, row: int) -> list[Product]:
        if not (found := self._counts()):
            return []
        x, w = self._dense[row].tolist(), found[1][:, self._score[row]].tolist()
        return list(map(Product, Counts.names, x, w))

    def explanations(self) -> list[Explanation]:
        said, offsets = self.predictions, self.tokens.offsets.tolist()
        spans = self._starts.tolist(), self._ends.tolist()
        words = list(map(Word, *spans, self._word_values().tolist()))
        labels, chances, z = said.labels.tolist(), said.probability.tolist(), said.z.tolist()
        result, origin = [], 0
        for row, parts in enumerate(self.contributions()):
            text = self.tokens.texts[row]
            score, own = self._score[row], words[offsets[row] : offsets[row + 1] - 1]
            result.append(
                Explanation(
                    text,
                    labels[row],
                    chances[row],
                    z[row],
                    self.bias[row],
                    scores=said.scores[row].tolist(),
                    toward=said.classes[score if len(said.classes) > 2 else 1],
                    contributions=list(map(Contribution._make, parts)),
                    words=[Word(start - origin, end - origin, value) for start, end, value in own],
                    working=self._working(row),
                )
            )
            origin += len(text) + 1
        return result
