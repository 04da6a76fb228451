"""A trained model: features, weights and a bias."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from revsent.arrays import Floats, Ints
from revsent.bloom import BloomFilter
from revsent.classes import POLARITIES
from revsent.features import Features
from revsent.linear.logistic import Linear
from revsent.linear.matrix import Matrix
from revsent.parallel import ordered_map
from revsent.predictions import Predictions, Rule, join, merge
from revsent.text.tokens import Tokens
from revsent.texts import Texts, as_texts

if TYPE_CHECKING:
    from revsent.topics import Topic
    from revsent.topics.feeling import Feelings


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Logistic regression on text. It never changes, so threads can share it."""

    classes: tuple[str, ...]
    features: Features
    linear: Linear
    training: dict[str, Any] = field(default_factory=dict)  # how it was trained, as JSON
    seen: BloomFilter | None = None

    def __repr__(self) -> str:
        return f"Model(classes={self.classes}, features={len(self.linear.weights):,})"

    @property
    def language(self) -> str | None:
        """The ISO 639-1 code of the language whose rules it follows."""
        return self.features.rules.language or None

    @property
    def weights(self) -> Floats:
        """(n_features,) for two classes, else (n_features, n_classes)."""
        view = self.linear.weights[:, 0 if len(self.classes) == 2 else slice(None)]
        view.flags.writeable = False
        return view

    @property
    def bias(self) -> float | Floats:
        return float(self.linear.bias[0]) if len(self.classes) == 2 else self.linear.bias.copy()

    @cached_property
    def explained(self) -> Linear:
        """The weights that z comes from: with a neutral class, positive's less negative's."""
        if self.classes != POLARITIES:
            return self.linear
        weights, bias = self.linear.weights, self.linear.bias
        return Linear(weights[:, 2:] - weights[:, :1], bias[2:] - bias[:1])

    @cached_property
    def _paired(self) -> tuple[Floats, float]:
        """Negative's and positive's weights, less neutral's, as the parts of one complex number,
        and their unit. Whole hundredths add up exactly in single precision, at half the size."""
        margins = (self.linear.weights[:, ::2] - self.linear.weights[:, 1:2]).ravel()
        if np.array_equal(margins, margins.round(2)) and np.abs(margins).max() < 100:
            return np.rint(100 * margins).astype(np.float32).view(np.complex64), 0.01
        return margins.view(complex), 1.0

    def _scores(self, x: Matrix) -> Floats:
        """xw + b. Softmax ignores a shift, so neutral's score can be left at its bias, and the
        other two come from one pass over x. That saves a fifth of `predict`'s time."""
        if self.classes != POLARITIES:
            return self.linear(x)
        weights, unit = self._paired
        scores = np.zeros((len(x), 3))
        scores[:, ::2] = (x @ weights).view(float).reshape(-1, 2) * unit
        scores += self.linear.bias
        return scores

    def route(self, texts: Texts) -> Iterator[tuple[Ints, Texts, Model]]:
        """The rows that each language's model reads, their texts, and that model."""
        yield np.arange(len(texts)), texts, self

    def judge(self, tokens: Tokens, x: Matrix, rule: Rule) -> Predictions:
        known = self.features.recognise(tokens, x)
        languages = np.array([self.features.rules.language]).repeat(len(known))
        return Predictions(self.classes, self._scores(x), known, languages, rule).under(rule)

    def score(self, texts: Texts, rule: Rule) -> Predictions:
        """Predictions for one batch."""
        rows, parts = [], []
        for own_rows, own_texts, model in self.route(texts):
            tokens = model.features.tokenize(own_texts)
            rows.append(own_rows)
            parts.append(model.judge(tokens, model.features.transform(tokens), rule))
        return merge(rows, parts)

    def score_topics(
        self, texts: Texts, topics: tuple[Topic, ...], rule: Rule
    ) -> tuple[Predictions, Feelings]:
        """Predictions for one batch, and its feelings toward the topics that it mentions."""
        from revsent.topics.feeling import Feelings, Reading

        rows, parts, feelings = [], [], []
        for own_rows, own_texts, model in self.route(texts):
            reading = Reading(model.features, model.linear, own_texts)
            whole = model.judge(reading.tokens, reading.x, Rule())
            rows.append(own_rows)
            parts.append(whole.under(rule))
            feelings.append(reading.feelings(topics, whole, rule))
        return merge(rows, parts), Feelings.merge(rows, feelings)

    def _predict_about(
        self, texts: Texts, about: str | Iterable[Any], rule: Rule, jobs: int | None
    ) -> Predictions:
        from revsent.topics import topic_of_each

        topics, wanted = topic_of_each(about, len(texts))

        def score(task: tuple[Texts, Ints]) -> Predictions:
            batch, own_wanted = task
            used, numbers = np.unique(own_wanted, return_inverse=True)  # only these are sought
            whole, feelings = self.score_topics(batch, tuple(topics[n] for n in used), rule)
            return feelings.about(numbers, whole)

        batches = list(texts.batches(self.features.batch_bytes))
        wanted_by_batch = np.split(
            wanted, np.cumsum([len(batch) for batch in batches[:-1]], dtype=int)
        )
        return join(list(ordered_map(score, zip(batches, wanted_by_batch, strict=True), jobs)))

    def predict(
        self,
        texts: str | Iterable[Any] | Texts,
        *,
        about: str | Iterable[Any] | None = None,
        classes: str = "auto",
        threshold: float | None = None,
        min_confidence: float = 0,
        jobs: int | None = None,
    ) -> Predictions:
        """Score a review, or any column of them. A missing value is `unknown`.

        `about` is a topic, or a column with one for each review. The answer is then the feeling
        toward it, and `unknown` where it is not mentioned.
        """
        rule = Rule.of(threshold, min_confidence, classes)
        rule.check(self.classes)
        if about is not None:
            return self._predict_about(as_texts(texts), about, rule, jobs)
        batches = as_texts(texts).batches(self.features.batch_bytes)
        return join(list(ordered_map(lambda batch: self.score(batch, rule), batches, jobs)))
