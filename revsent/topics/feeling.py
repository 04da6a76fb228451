"""The feeling toward a topic: the model's own parts of z, weighted by where they stand.

Round each mention lie windows: the review, its sentence, clause and phrase, and the nearest words.
Each is scored as if it were a review by itself, and they are added with the weights in WINDOWS:

    z(topic) = b + TOPIC_BIAS + Σ_windows weight · √(review's length / window's) · Σ parts in it

A topic that a review mentions more than once gets the mean. An encoder's part belongs to no token,
so it stays as it is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from revsent.arrays import Bools, Floats, Ints, run_starts
from revsent.classes import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE
from revsent.features import Features
from revsent.features.counts import Counts
from revsent.linear.logistic import Linear
from revsent.linear.matrix import Matrix
from revsent.predictions import Predictions, Rule, join
from revsent.text.tokens import Tokens
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.mentions import Matches, topic_finder
from revsent.topics.windows import Span, Windows

# Fitted by benchmarks/topics.py. A sentence's weight is negative, so what lies on the other side
# of a "but" counts for little.
WINDOWS = {"review": 0.16, "sentence": -0.08, "clause": 0.6, "phrase": 0.42, "near": 0.42}
TOPIC_BIAS = -0.25  # the words that name and frame a topic lean positive by themselves
# From this |z| on a mention is an opinion, whatever its neutral score: in a review that gives one,
# and in a review that is neutral as a whole.
NEUTRAL_MARGINS = 0.3, 1.5


@dataclass(frozen=True)
class Feelings:
    """An entry for each review and each topic that it mentions."""

    rows: Ints
    topics: Ints
    predictions: Predictions
    forms: Counter[tuple[int, str]]  # how often each topic was written in each way

    @classmethod
    def merge(cls, rows: Sequence[Ints], parts: Sequence["Feelings"]) -> "Feelings":
        """The parts of one batch, which hold these rows of it."""
        return cls(
            np.concatenate([own.take(part.rows) for own, part in zip(rows, parts, strict=True)]),
            np.concatenate([part.topics for part in parts]),
            join([part.predictions for part in parts]),
            sum((part.forms for part in parts), Counter()),
        )

    def about(self, wanted: Ints, reviews: Predictions) -> Predictions:
        """Toward one topic for each review. It is unknown, at even odds, where not mentioned."""
        chosen = self.topics == wanted.take(self.rows)
        scores, known = np.zeros_like(reviews.scores), np.zeros(len(reviews), bool)
        scores[self.rows[chosen]] = self.predictions.scores[chosen]
        known[self.rows[chosen]] = True
        return replace(reviews, scores=scores, known=known)


class Reading:
    """A batch of reviews under one language's model."""

    def __init__(self, features: Features, linear: Linear, texts: Texts) -> None:
        self.features, self.linear = features, linear
        self.tokens: Tokens = features.tokenize(texts)
        self.blocks = features.blocks(self.tokens)
        self.x = Matrix.hstack(list(self.blocks.values()))

    @cached_property
    def row_of(self) -> Ints:
        """The review of each token."""
        return np.arange(len(self.x)).repeat(np.diff(self.tokens.offsets))

    @cached_property
    def parts(self) -> Floats:
        """Each token's part of its review's scores: (k, n_tokens). A phrase's goes to its end."""
        tokens, columns = self.tokens, self.features.columns()
        parts = np.zeros((len(self.linear.bias), len(tokens)))
        if self.features.ngrams:
            x = self.blocks[self.features.ngrams.kind]
            slots = len(x.data) // max(len(tokens), 1)  # every token has as many entries
            for part, weights in zip(parts, self.linear.weights.T, strict=True):
                products = weights.take(x.indices, mode="wrap") * x.data
                for slot in range(slots):
                    part += products[slot::slots]
            parts *= x.scale.take(self.row_of)
        for features in self.features.dense:
            if isinstance(features, Counts):
                weights = self.linear.weights[columns[features.kind]]
                parts += weights[1:].T @ features.by_token(tokens)[1:]
        return parts

    @cached_property
    def windows(self) -> Windows:
        return Windows(self.tokens)

    def _weighted(
        self, mentions: Matches, weights: dict[str, float]
    ) -> Iterator[tuple[Span, Floats]]:
        """Each window, and what it multiplies the parts inside it by."""
        windows = self.windows.around(mentions)
        length = windows["review"].ends - windows["review"].starts
        for name, weight in weights.items():
            span = windows[name]
            yield span, weight * np.sqrt(length / (span.ends - span.starts))

    def shifts(self, mentions: Matches, weights: dict[str, float] = WINDOWS) -> Floats:
        """What turns a review's scores into those toward each mention: (k, n_mentions)."""
        sums = np.zeros((len(self.parts), len(self.tokens) + 1))
        np.cumsum(self.parts, axis=1, out=sums[:, 1:])
        totals = np.diff(sums.take(self.tokens.offsets, axis=1))
        shifts: Floats = -totals.take(self.row_of.take(mentions.starts), axis=1)
        for (starts, ends), factor in self._weighted(mentions, weights):
            shifts += factor * (sums.take(ends, axis=1) - sums.take(starts, axis=1))
        return shifts

    def scores(self, mentions: Matches) -> Floats:
        """Toward each mention by itself: (k, n_mentions)."""
        reviews = self.linear(self.x).take(self.row_of.take(mentions.starts), axis=0)
        return reviews.T + self.shifts(mentions)

    def _focused(self, mentions: Matches) -> dict[str, Matrix]:
        """The blocks of x, weighted toward one topic. It is `shifts`, term by term."""
        steps = np.zeros(len(self.tokens) + 1)
        rows = self.row_of.take(mentions.starts)
        repeats = np.bincount(rows).take(rows)
        for (starts, ends), factor in self._weighted(mentions, WINDOWS):
            np.add.at(steps, starts, factor / repeats)
            np.add.at(steps, ends, -factor / repeats)
        weights = steps.cumsum()[:-1].round(12)  # so that windows that cancel leave exactly 0
        blocks = dict(self.blocks)
        for features in self.features.sets:
            x = blocks[features.kind]
            if isinstance(features, Counts):
                counts = features.by_token(self.tokens)
                counts[1:] *= weights
                totals = np.add.reduceat(counts, self.tokens.offsets[:-1], axis=1)
                blocks[features.kind] = Matrix.from_dense(totals.T)
            elif features is self.features.ngrams:
                slots = len(x.data) // len(weights)
                blocks[features.kind] = replace(x, data=x.data * weights.repeat(slots))
        return blocks

    def mentions(self, topics: tuple[Topic, ...], known: Bools) -> Matches:
        """Only in the reviews that the model can judge."""
        found = topic_finder(topics, self.tokens.rules).find(self.tokens)
        return found.select(known.take(self.row_of.take(found.starts)).nonzero()[0])

    def about(
        self, topic: Topic, whole: Predictions, rule: Rule
    ) -> tuple[dict[str, Matrix], Predictions]:
        """The blocks of x toward one topic, and the predictions that they add up to."""
        mentions = self.mentions((topic,), whole.known)
        blocks = self._focused(mentions)
        known = np.bincount(self.row_of.take(mentions.starts), minlength=len(whole)) > 0
        scores = self.linear(Matrix.hstack(list(blocks.values())))
        return blocks, toward(replace(whole, known=known), scores).under(rule)

    def feelings(self, topics: tuple[Topic, ...], whole: Predictions, rule: Rule) -> Feelings:
        """`whole` holds the batch's own predictions, in the model's own classes."""
        finder = topic_finder(topics, self.tokens.rules)
        mentions = self.mentions(topics, whole.known)
        pairs = self.row_of.take(mentions.starts) * len(topics) + finder.owners[mentions.numbers]
        order = pairs.argsort(kind="stable")
        firsts = run_starts(pairs.take(order))
        rows, numbers = np.divmod(pairs.take(order.take(firsts)), max(len(topics), 1))
        shifts = np.add.reduceat(self.shifts(mentions).take(order, axis=1), firsts, axis=1)
        scores = whole.scores[rows] + (shifts / np.diff(firsts, append=len(order))).T
        uses = np.bincount(mentions.numbers)
        forms = {(int(finder.owners[n]), finder.forms[n]): int(uses[n]) for n in uses.nonzero()[0]}
        return Feelings(rows, numbers, toward(whole[rows], scores).under(rule), Counter(forms))


def topic_bias(classes: tuple[str, ...]) -> float:
    """What is added to z. It was fitted for positive against negative, so others get none."""
    return TOPIC_BIAS if classes in (POLARITIES, (NEGATIVE, POSITIVE)) else 0


def toward(reviews: Predictions, scores: Floats) -> Predictions:
    """Predictions with these scores toward a topic that each review mentions.

    A complaint is often a plain fact ("the strap broke"), which a model leans to call neutral.
    So neutral can win only where z is near zero.
    """
    bias = topic_bias(reviews.classes)
    if reviews.classes != POLARITIES:
        scores = scores + bias
    else:
        scores = scores + np.array([-bias / 2, 0, bias / 2])
        margin = np.take(
            NEUTRAL_MARGINS, reviews.scores.argmax(axis=1) == POLARITIES.index(NEUTRAL)
        )
        ceiling = (scores[:, 0] + scores[:, 2] + margin) / 2
        scores[:, 1] = np.minimum(scores[:, 1], ceiling)
    return replace(reviews, scores=scores)
