"""Starting from another model: its scores are taken as given, and only the difference is fitted."""

from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Floats
from revsent.classes import NEGATIVE, POSITIVE, leaning
from revsent.errors import RevsentError, listed, option
from revsent.features import Features
from revsent.features.ngrams import Ngrams
from revsent.linear.logistic import Linear
from revsent.model import Model
from revsent.options import BUILTIN, SCRATCH, Training
from revsent.texts import Texts
from revsent.training.dataset import Dataset

# When the built-in model is only on offer, these rule it out before any time is spent on it.
MOST_ROWS = 50_000  # with more, the rows teach all that it could
MOST_SEEN = 0.5  # the share of the rows that it was trained on
LEAST_KNOWN = 0.5  # the share of the words that it knows


@dataclass(frozen=True)
class Origin:
    """A model to start from."""

    model: Model
    required: bool  # if not, it is used only where it helps

    @property
    def name(self) -> str:
        return BUILTIN if "about" in self.model.training else "model"

    @property
    def own_rows(self) -> int:
        """How many of its user's reviews it has learned from, over all its updates."""
        notes = self.model.training
        return 0 if self.name == BUILTIN else notes.get("total_rows", notes.get("rows")) or 0

    def classes_for(self, classes: tuple[str, ...]) -> tuple[str, ...]:
        """The classes of a model trained from it on these. Rows need not show every class, but
        negative and positive with no neutral ask for a model of those two."""
        is_part = set(classes) <= set(self.model.classes) and classes != (NEGATIVE, POSITIVE)
        return self.model.classes if is_part else classes


@dataclass(frozen=True)
class Start:
    origin: Origin
    model: Model  # with the classes being trained
    scores: Floats  # its z for each row of the dataset
    seen: Bools  # rows that it may have been trained on, which can judge nothing


class Unsuitable(Exception):
    """Why the model on offer is passed over."""


def _class_mapping(old: tuple[str, ...], new: tuple[str, ...]) -> Floats | None:
    """The matrix from one model's scores to another's, if both run from negative to positive.

    The old scores are read as one z, by their slope over the classes' places on that line, and
    z is then spread over the new classes by their places.
    """
    if old == new:
        return np.eye(len(old) if len(old) > 2 else 1)
    before, after = leaning(old), leaning(new)
    if before is None or after is None:
        return None
    if len(old) == 2:
        to_z = np.sign(np.diff(before))
    else:
        to_z = 2 * (before - before.mean()) / before.var() / len(old)
    from_z = np.diff(after) / 2 if len(new) == 2 else after * np.sqrt(len(new) - 1) / 2
    return np.outer(to_z, from_z)


def _balanced(model: Model) -> Linear:
    """Its weights, as if its classes had been weighed equally: each log prior leaves the bias."""
    sizes = model.training.get("class_rows") or ()
    if model.training.get("balance") or len(sizes) != len(model.classes) or min(sizes) <= 0:
        return model.linear
    priors = np.diff(np.log(sizes)) if len(sizes) == 2 else np.log(sizes)
    return replace(model.linear, bias=model.linear.bias - priors)


def _known_share(model: Model, texts: Texts, data: Dataset) -> float:
    assert model.features.ngrams
    sample = Texts.of([texts[row][:1000] for row in data.order[:300]])
    tokens = model.features.tokenize(sample)
    known = model.features.ngrams.knows(tokens.keys[tokens.is_word()])
    return np.count_nonzero(known) / max(len(known), 1)


def start_from(
    origin: Origin,
    texts: Texts,
    classes: tuple[str, ...],
    data: Dataset,
    options: Training,
    jobs: int | None,
) -> Start:
    """Raises Unsuitable if the model is not required and cannot help."""
    model = origin.model
    mapping = _class_mapping(model.classes, classes)
    if mapping is None and origin.required:
        raise RevsentError(
            f"The starting model's classes are {listed(model.classes)}, and these reviews have "
            f"{listed(classes)}. Pass {option('start', SCRATCH)}."
        )
    if mapping is None:
        raise Unsuitable("these labels are not sentiment")
    seen, share = np.zeros(len(data), bool), 0.0
    if model.seen:
        seen, share = model.seen.suspects(data.fingerprints)
    if not origin.required:
        if share > MOST_SEEN:
            raise Unsuitable("the built-in model has already seen these reviews")
        if len(data) > MOST_ROWS:
            raise Unsuitable("these reviews are enough by themselves")
        if _known_share(model, texts, data) < LEAST_KNOWN:
            raise Unsuitable("the built-in model knows too few of these words")
    linear = _balanced(model) if options.balance and origin.own_rows else model.linear
    weights = np.asfortranarray(np.einsum("ti,ij->tj", linear.weights, mapping))
    adapted = Model(classes, model.features, Linear(weights, linear.bias @ mapping))
    return Start(origin, adapted, adapted.predict(texts, jobs=jobs).scores[data.order], seen)


def add(model: Model, other: Model, share: float) -> Model:
    """One model whose z is `model`'s + share · `other`'s. Its dense sets are `model`'s."""
    vocabularies = [each.features.ngrams for each in (other, model) if each.features.ngrams]
    names = dict.fromkeys(name for ngrams in vocabularies for name in ngrams.names)
    columns = {name: column for column, name in enumerate(names)}
    rules = model.features.rules
    features = Features(rules, Ngrams(list(names), rules) if names else None, model.features.dense)
    weights = np.zeros((features.width, len(model.linear.bias)), order="F")
    for part, scale in ((other, share), (model, 1.0)):
        for each, span in zip(part.features.sets, part.features.columns().values(), strict=True):
            if isinstance(each, Ngrams):
                weights[[columns[name] for name in each.names]] += scale * part.linear.weights[span]
            else:
                weights[features.columns()[each.kind]] += scale * part.linear.weights[span]
    bias = model.linear.bias + share * other.linear.bias
    return Model(model.classes, features, Linear(weights, bias))
