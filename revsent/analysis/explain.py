"""Why a review got its score. The model is linear, so its parts add up to z exactly."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from revsent.arrays import Floats, Ints
from revsent.features.counts import Counts
from revsent.maths.matrix import Matrix
from revsent.model import Model, Predictions, Rule
from revsent.reviews import Texts
from revsent.text.tokens import Tokenized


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
        self.predictions: Predictions = model.judge(self.tokens, self.x, rule)
        self._score = self.predictions.scores.argmax(axis=1)  # which column of weights, by row
        self.bias: list[float] = model.linear.bias[self._score].tolist()
        self._starts, self._ends = self.tokens.spans()
        self._entries, self._first, self._last, self._values = self._terms()

    def _terms(self) -> tuple[Ints, Ints, Ints, Floats]:
        """The entries of x that count: the first and last token of each, and its part of z."""
        x, ngrams = self.x, self.model.features.ngrams
        entries = x.counts.nonzero()[0]
        rows = x.offsets.searchsorted(entries, "right") - 1
        values = (
            x.values()[entries] * self.model.linear.weights[x.columns[entries], self._score[rows]]
        )
        entries, values = entries[values != 0], values[values != 0]
        first, last = ngrams.index.tokens_of(self.tokens, entries) if ngrams else (entries, entries)
        return entries, first, last, values

    def _as_written(self) -> NDArray[np.object_]:
        """Each term in the review's own spelling, with one space for whatever lay between words."""
        text, starts, ends = self.tokens.texts.data.decode(), self._starts, self._ends
        words = np.array(
            [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)], object
        )
        following = np.where(starts > np.roll(ends, 1), " " + words, words)
        terms = words[self._first]
        for step in range(1, int((self._last - self._first).max(initial=0)) + 1):
            longer = (self._last - self._first >= step).nonzero()[0]
            terms[longer] += following[self._first[longer] + step]
        return terms

    def _dense_parts(self) -> dict[str, Floats]:
        """Each count's part of z, and an encoder's as a whole."""
        x, spans = self.x, self.model.features.columns()
        products = x.dense * self.model.linear.weights[x.terms :, self._score].T
        parts: dict[str, Floats] = {}
        for features in self.model.features.dense:
            span = spans[features.kind]
            block = products[:, span.start - x.terms : span.stop - x.terms]
            if isinstance(features, Counts):
                parts |= dict(zip(features.names, block.T, strict=True))
            else:
                parts[f"({features.kind})"] = block.sum(axis=1)
        return parts

    def contributions(self, most: int | None = None) -> list[list[tuple[str, float]]]:
        """For each review its terms, strongest first. One that occurs twice is listed once."""
        terms, values = self._as_written().tolist(), self._values.tolist()
        edges = self._entries.searchsorted(self.x.offsets).tolist()
        dense = {name: part.tolist() for name, part in self._dense_parts().items()}
        rows = []
        for row, (start, end) in enumerate(pairwise(edges)):
            totals = {name: part[row] for name, part in dense.items()}
            for term, value in zip(terms[start:end], values[start:end], strict=True):
                totals[term] = totals.get(term, 0.0) + value
            rows.append(sorted(totals.items(), key=lambda item: -abs(item[1]))[:most])
        return rows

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
        x, w = self.x.dense[row].tolist(), found[1][:, self._score[row]].tolist()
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
