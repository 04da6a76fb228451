"""What a model is, and what it has learned."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from revsent.analysis.explain import Contribution
from revsent.arrays import Floats, Ints
from revsent.errors import RevsentError
from revsent.features.counts import Counts
from revsent.features.ngrams import Ngrams, as_phrase
from revsent.model import Model
from revsent.texts import Texts

Weight = float | list[float]

PHRASES = 12
# A term with no stand-ins or stray punctuation.
_READABLE = re.compile(r"(?!.*<\w+>)[^.,!?:;()\"]+|[:;][()DP/]")


@dataclass(frozen=True)
class Inspection:
    classes: tuple[str, ...]
    features: dict[str, int]  # the number of columns of each kind
    nonzero_weights: int
    bias: Weight
    training: dict[str, Any]
    counts: dict[str, Weight]  # the weights of the hand-made features
    phrases: dict[str, list[Contribution]]  # each class's heaviest terms


@dataclass(frozen=True)
class Entry:
    """A word that was looked up. A weight is a number, or one for each of several classes."""

    word: str
    weight: Weight | None  # None if the model lacks the word itself
    phrases: dict[str, Weight]  # the other terms that hold it, heaviest first


class Phrase(NamedTuple):
    term: str
    weight: float
    reviews: int  # that use it


def _class_weights(model: Model) -> Iterator[tuple[str, Floats, Floats]]:
    """Each class that terms can favour, how far each does so, and their weights as shown."""
    weights = model.explained.weights[model.features.columns()[Ngrams.kind]]
    if weights.shape[1] == 1:
        yield model.classes[0], -weights[:, 0], weights[:, 0]
        yield model.classes[-1], weights[:, 0], weights[:, 0]
    else:
        yield from zip(model.classes, weights.T, weights.T, strict=True)


def _best_terms(names: Sequence[str], merit: Floats, most: int) -> dict[int, str]:
    """The readable terms of greatest merit, by column. `goood` is not `good` again."""
    found: dict[str, tuple[int, str]] = {}
    for column in np.argsort(-merit, kind="stable")[: 50 * most].tolist():
        term = as_phrase(names[column])
        if len(found) < most and merit[column] > 0 and _READABLE.fullmatch(term):
            found.setdefault(re.sub(r"(.)\1+", r"\1", term), (column, term))
    return dict(found.values())


def heaviest_phrases(model: Model, most: int) -> dict[str, list[Contribution]]:
    ngrams = model.features.ngrams
    if not ngrams:
        return {}
    return {
        name: [
            Contribution(term, float(weights[column]))
            for column, term in _best_terms(ngrams.names, favour, most).items()
        ]
        for name, favour, weights in _class_weights(model)
    }


def phrases_in(model: Model, texts: Texts, most: int = PHRASES) -> dict[str, list[Phrase]]:
    """The terms that move these reviews' scores most, by weight² · the reviews that use them."""
    uses: dict[Model, Ints] = {}  # for each language's model
    for batch in texts.batches():
        for _, part, own in model.route(batch):
            if ngrams := own.features.ngrams:
                x = ngrams.transform(ngrams.tokenize(part)).canonical()
                uses[own] = np.bincount(x.indices, minlength=x.width) + uses.get(own, 0)
    phrases: dict[str, list[Phrase]] = {}
    for own, reviews in uses.items():
        for name, favour, weights in _class_weights(own):
            best = _best_terms(own.features.names, favour * np.abs(favour) * reviews, most)
            found = [Phrase(term, float(weights[c]), int(reviews[c])) for c, term in best.items()]
            found += phrases.get(name, [])
            phrases[name] = sorted(found, key=lambda each: -each.reviews * each.weight**2)[:most]
    return phrases


def look_up(model: Model, word: str, most: int = PHRASES) -> Entry:
    """A word or a phrase, as the tokenizer reads it. A stem counts as a term that holds it."""
    ngrams = model.features.ngrams
    if not ngrams:
        raise RevsentError("This model has no weights for words. Inspect it with no word.")
    tokens = ngrams.tokenize(Texts.of([word]))
    spelled = " ".join(tokens.spelled(np.arange(len(tokens) - 1)))
    own_terms = ngrams.transform(tokens).canonical().indices.tolist()
    holders = [column for column, name in enumerate(ngrams.names) if f" {spelled} " in f" {name} "]
    weights = model.explained.weights
    by_term: dict[str, Weight] = {}
    for column in sorted({*own_terms, *holders}, key=lambda c: (-np.abs(weights[c]).max(), c)):
        by_term[ngrams.names[column]] = weights[column].squeeze().tolist()
    weight = by_term.pop(spelled, None)
    return Entry(word, weight, dict(islice(by_term.items(), most)))


def inspect(model: Model, most: int = PHRASES) -> Inspection:
    spans = model.features.columns()
    counts = model.weights[spans[Counts.kind]].tolist() if Counts.kind in spans else []
    return Inspection(
        model.classes,
        {kind: span.stop - span.start for kind, span in spans.items()},
        int(np.count_nonzero(model.linear.weights.any(axis=1))),
        np.asarray(model.bias).tolist(),
        model.training,
        dict(zip(Counts.names, counts, strict=False)),
        heaviest_phrases(model, most),
    )
