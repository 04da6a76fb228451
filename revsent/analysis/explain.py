"""Why a review got its score. The model is linear, so its parts add up to z exactly."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from revsent.arrays import Floats, Ints, first_uses, offsets_of, ranges
from revsent.features.counts import Counts
from revsent.model import Model
from revsent.predictions import Predictions, Rule, merge
from revsent.text.words import followed_by
from revsent.text.written import Written
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.feeling import Reading, topic_bias

Item = TypeVar("Item")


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
    scores: list[float]  # z alone where it sets positive against negative, else each class's
    toward: str  # the class that positive values favour
    contributions: list[Contribution]  # strongest first; with the bias they add up to z
    words: list[Word]
    working: list[Product]

    def _repr_html_(self) -> str:
        """Notebooks call this to draw it."""
        from revsent.report.explanation_view import notebook_frame

        return notebook_frame(self)


class Terms(NamedTuple):
    """Each use of a term that counts: its review, its first and last token, and its part of z."""

    rows: Ints
    first: Ints
    last: Ints
    values: Floats


class Attribution:
    """The parts of z for one batch, under one language's model."""

    def __init__(self, model: Model, texts: Texts, rule: Rule, about: Topic | None = None) -> None:
        self.model = model
        reading = Reading(model.features, model.linear, texts)
        self.tokens, self._blocks = reading.tokens, reading.blocks
        self.predictions = model.judge(self.tokens, reading.x, Rule() if about else rule)
        if about:
            self._blocks, self.predictions = reading.about(about, self.predictions, rule)
        self._linear = model.explained
        is_one_score = len(self._linear.bias) == 1
        winners = self.predictions.scores.argmax(axis=1)
        self._score = winners * (not is_one_score)  # which column of the weights, by row
        bias = self._linear.bias + (topic_bias(model.classes) if about else 0)
        self.bias: list[float] = bias[self._score].tolist()

    def _weights(self, kind: str) -> Floats:
        return self._linear.weights[self.model.features.columns()[kind]]

    @cached_property
    def terms(self) -> Terms:
        ngrams = self.model.features.ngrams
        if not ngrams:
            nothing = np.zeros(0, np.intp)
            return Terms(nothing, nothing, nothing, np.zeros(0))
        x = self._blocks[ngrams.kind]
        entries = (x.data != 0).nonzero()[0]
        rows = x.row_numbers().take(entries)
        weights = self._linear.weights[x.indices.take(entries), self._score.take(rows)]
        values = x.scale.take(rows) * x.data.take(entries) * weights
        counted = (values != 0).nonzero()[0]
        first, last = ngrams.tokens_of(self.tokens, entries.take(counted))
        return Terms(rows.take(counted), first, last, values.take(counted))

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        return self.tokens.spans()

    def dense_parts(self) -> dict[str, Floats]:
        """Each count's part of z, and an encoder's as a whole."""
        parts: dict[str, Floats] = {}
        for features in self.model.features.dense:
            weights = self._weights(features.kind)[:, self._score].T
            products = self._blocks[features.kind].toarray() * weights
            if isinstance(features, Counts):
                parts |= dict(zip(features.names, products.T, strict=True))
            else:
                parts[f"({features.kind})"] = products.sum(axis=1)
        return parts

    def contributions(self, most: int | None = None) -> list[list[tuple[str, float]]]:
        """For each review its terms, strongest first. One that occurs twice is listed once."""
        terms, n_rows = self.terms, len(self.predictions)
        written = Written(self.tokens.texts.data.decode(), *self.spans)
        spellings = written.keys(terms.first, terms.last)
        earliest = first_uses(followed_by(terms.rows.view(np.uint64), spellings))
        uses = (earliest == np.arange(len(earliest))).nonzero()[0]
        totals = np.bincount(earliest, terms.values).take(uses)

        rows = terms.rows.take(uses).astype(np.min_scalar_type(n_rows))  # which sorts faster
        ranked = np.lexsort((-np.abs(totals), rows))
        sizes = np.bincount(rows, minlength=n_rows)
        if most is not None:
            starts = offsets_of(sizes)[:-1]
            sizes = np.minimum(sizes, most)
            ranked = ranked.take(ranges(starts, starts + sizes))
        shown = uses.take(ranked)
        phrases = written.phrases(terms.first.take(shown), terms.last.take(shown))
        pairs = zip(phrases, totals.take(ranked).tolist(), strict=True)
        listed = [list(islice(pairs, size)) for size in sizes.tolist()]
        dense = self.dense_parts()
        for row, values in enumerate(np.transpose(list(dense.values())).tolist()):
            parts = [*zip(dense, values, strict=True), *listed[row]]
            listed[row] = sorted(parts, key=lambda part: -abs(part[1]))[:most]
        return listed

    def token_values(self) -> Floats:
        """A term is shared by its first and last word; a negated word shares with its negator."""
        terms, values = self.terms, np.zeros(len(self.tokens))
        for ends in (terms.first, terms.last):
            values += np.bincount(ends, terms.values / 2, len(values))
        for features in self.model.features.dense:
            if isinstance(features, Counts):
                score = self._score.repeat(np.diff(self.tokens.offsets))
                weights = self._weights(Counts.kind)[1:, score]
                values += (features.by_token(self.tokens)[1:] * weights).sum(axis=0)
        return values

    def _working(self, row: int) -> list[Product]:
        if Counts.kind not in self._blocks:
            return []
        x = self._blocks[Counts.kind][row : row + 1].toarray()[0]
        w = self._weights(Counts.kind)[:, self._score[row]]
        return list(map(Product, Counts.names, x.tolist(), w.tolist()))

    def explanations(self) -> list[Explanation]:
        predictions, offsets = self.predictions, self.tokens.offsets.tolist()
        starts, ends = (edges.tolist() for edges in self.spans)
        words = list(map(Word, starts, ends, self.token_values().tolist()))
        labels, z = predictions.labels.tolist(), predictions.z.tolist()
        probability = predictions.probability.tolist()
        is_one_score = len(self._linear.bias) == 1
        result, origin = [], 0
        for row, parts in enumerate(self.contributions()):
            text = self.tokens.texts[row]
            own = words[offsets[row] : offsets[row + 1] - 1]
            explanation = Explanation(
                text,
                labels[row],
                probability[row],
                z[row],
                self.bias[row],
                scores=[z[row]] if is_one_score else predictions.scores[row].tolist(),
                toward=predictions.classes[-1 if is_one_score else self._score[row]],
                contributions=list(map(Contribution._make, parts)),
                words=[Word(start - origin, end - origin, value) for start, end, value in own],
                working=self._working(row),
            )
            result.append(explanation)
            origin += len(text) + 1
        return result


class Explainer:
    """The explanations of one batch, in its order, whatever languages it holds."""

    def __init__(self, model: Model, texts: Texts, rule: Rule, about: Topic | None = None) -> None:
        routes = list(model.route(texts))
        self.rows = [rows for rows, _, _ in routes]
        self.parts = [Attribution(own, part, rule, about) for _, part, own in routes]
        self.predictions: Predictions = merge(self.rows, [part.predictions for part in self.parts])
        self.bias = self._in_order([part.bias for part in self.parts])

    def _in_order(self, parts: list[list[Item]]) -> list[Item]:
        items = [item for part in parts for item in part]
        return [items[place] for place in np.concatenate(self.rows).argsort().tolist()]

    def contributions(self, most: int | None = None) -> list[list[tuple[str, float]]]:
        return self._in_order([part.contributions(most) for part in self.parts])

    def explanations(self) -> list[Explanation]:
        return self._in_order([part.explanations() for part in self.parts])
