"""What a model is, and what it has learned."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from revsent.analysis.explain import Contribution
from revsent.features.counts import Counts
from revsent.features.ngrams import as_phrase
from revsent.model import Model

PHRASES = 12
# A term with no stand-ins or stray punctuation.
_READABLE = re.compile(r"(?!.*<\w+>)[^.,!?:;()\"]+|[:;][()DP/]")


@dataclass(frozen=True)
class Inspection:
    classes: tuple[str, ...]
    features: dict[str, int]  # the number of columns of each kind
    nonzero_weights: int
    bias: float | list[float]
    training: dict[str, Any]
    counts: dict[str, float | list[float]]  # the weights of the hand-made features
    phrases: dict[str, list[Contribution]]  # each class's heaviest terms


def telling_phrases(model: Model, most: int = PHRASES) -> dict[str, list[Contribution]]:
    if not (ngrams := model.features.ngrams):
        return {}
    weights = model.linear.weights[: len(ngrams.names)]
    by_class = np.hstack([-weights, weights]) if weights.shape[1] == 1 else weights
    phrases = {}
    for number, name in enumerate(model.classes):
        found: dict[str, Contribution] = {}  # by spelling, so that `goood` is not `good` again
        for column in np.argsort(-by_class[:, number], kind="stable")[: 50 * most].tolist():
            term = as_phrase(ngrams.names[column])
            if len(found) < most and by_class[column, number] > 0 and _READABLE.fullmatch(term):
                weight = float(weights[column, min(number, weights.shape[1] - 1)])
                found.setdefault(re.sub(r"(.)\1+", r"\1", term), Contribution(term, weight))
        phrases[name] = list(found.values())
    return phrases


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
        telling_phrases(model, most),
    )
