"""Starting from another model: its scores are taken as given, and only the difference is fitted."""

from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.classes import leaning
from revsent.errors import RevsentError, listed, option
from revsent.features import Features
from revsent.features.ngrams import Ngrams
from revsent.linear.logistic import Linear
from revsent.model import Model
from revsent.options import SCRATCH
from revsent.texts import Texts
from revsent.training.dataset import Dataset

# When the built-in model is only on offer, these rule it out before any time is spent on it.
MOST_ROWS = 50_000  # with more, the rows teach all that it could
MOST_SEEN = 0.5  # the share of the rows that it was trained on
LEAST_KNOWN = 0.7  # the share of the words that it knows; English reviews are above 0.85


@dataclass(frozen=True)
class Origin:
    """A model to start from."""

    model: Model
    name: str
    required: bool  # if not, it is used only where it helps


@dataclass(frozen=True)
class Start:
    model: Model  # with the classes being trained
    scores: Floats  # its z for each row of the dataset
    required: bool
    seen: Bools  # rows that it may have been trained on, which can judge nothing
    rows: float = 0  # how many reviews like these it learned from; 0 for a general model


class Unsuitable(Exception):
    """Why the model on offer is passed over."""


def _with_classes(model: Model, classes: tuple[str, ...]) -> Model | None:
    """The model, scoring these classes: it can, if both run from negative to positive."""
    if model.classes == classes:
        return model
    old, new = leaning(model.classes), leaning(classes)
    if old is None or new is None:
        return None
    old = np.ones(1) if len(old) == 2 else 2 * (old - old.mean()) / old.var() / len(old)
    new = np.diff(new) / 2 if len(new) == 2 else new * (len(new) - 1) ** 0.5 / 2
    mapping = np.outer(old, new)
    weights = np.asfortranarray(np.einsum("ti,ij->tj", model.linear.weights, mapping))
    return replace(model, classes=classes, linear=Linear(weights, model.linear.bias @ mapping))


def _known_share(model: Model, texts: Texts, data: Dataset) -> float:
    assert model.features.ngrams
    sample = Texts.of([texts[row][:1000] for row in data.order[:300]])
    tokens = model.features.tokenize(sample)
    known = model.features.ngrams.knows(tokens.keys[tokens.is_word()])
    return np.count_nonzero(known) / max(len(known), 1)


def start_from(
    origin: Origin, texts: Texts, classes: tuple[str, ...], data: Dataset, jobs: int | None
) -> Start:
    """Raises Unsuitable if the model is not required and cannot help."""
    model, required = origin.model, origin.required
    adapted = _with_classes(model, classes)
    if not adapted and required:
        raise RevsentError(
            f"The starting model's classes are {listed(model.classes)}, and these reviews have "
            f"{listed(classes)}. Pass {option('start', SCRATCH)}."
        )
    if not adapted:
        raise Unsuitable("these labels are not sentiment")
    seen, share = np.zeros(len(data), bool), 0.0
    if model.seen:
        seen, share = model.seen.suspects(data.fingerprints)
    if not required:
        if share > MOST_SEEN:
            raise Unsuitable("the built-in model has already seen these reviews")
        if len(data) > MOST_ROWS:
            raise Unsuitable("these reviews are enough by themselves")
        if _known_share(model, texts, data) < LEAST_KNOWN:
            raise Unsuitable("the built-in model knows too few of these words")
    return Start(adapted, adapted.predict(texts, jobs=jobs).scores[data.order], required, seen)


def add(model: Model, other: Model, share: float) -> Model:
    """One model whose z is `model`'s + share · `other`'s. It has all of `other`'s dense sets."""
    mine, theirs = model.features, other.features
    names = [
        name for features in (theirs, mine) if features.ngrams for name in features.ngrams.names
    ]
    columns: dict[str, int] = {}
    places = [columns.setdefault(name, len(columns)) for name in names]
    features = Features(
        mine.rules, Ngrams(list(columns), mine.rules) if columns else None, mine.dense
    )
    spans, used = features.columns(), 0
    weights = np.zeros((features.width, len(model.linear.bias)), order="F")
    for part, scale in ((other, share), (model, 1.0)):
        for kind, span in part.features.columns().items():
            target = (
                places[used : (used := used + span.stop)] if kind == Ngrams.kind else spans[kind]
            )
            weights[target] += scale * part.linear.weights[span]
    bias = model.linear.bias + share * other.linear.bias
    return replace(model, features=features, linear=Linear(weights, bias))
