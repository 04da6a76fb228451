"""What Python users call, and the command line too. Nothing here prints or exits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from revsent.builtin import model_for
from revsent.errors import RevsentError, listed
from revsent.features import DenseSet
from revsent.features.counts import Counts
from revsent.io.model_file import read_model, write_model
from revsent.model import Model, Rule
from revsent.options import BUILTIN, DEFAULT_ENCODER, FEATURE_SETS, SCRATCH, Labelling, Training
from revsent.reviews import Places, Reviews
from revsent.texts import as_strings, as_texts

if TYPE_CHECKING:
    from revsent.analysis.evaluate import Evaluation
    from revsent.analysis.explain import Explanation
    from revsent.training.dataset import Progress

PathLike = str | os.PathLike[str]
Column = str | Iterable[Any]  # a list, an iterator, an array, or a pandas, Polars or Arrow column


class LabelOptions(TypedDict, total=False):
    """As the command line's flags of the same names."""

    positive: Any
    negative: Any
    scale: str | None


class TrainOptions(LabelOptions, total=False):
    classes: str
    lexicon: PathLike | Sequence[PathLike]
    min_word_length: int | None
    encoder: PathLike | None
    penalty: str | None
    strength: float | None
    solver: str
    learning_rate: float | None
    epochs: int | None
    balance: bool
    validation: float | None
    seed: int


def _load(path: str) -> Model:
    name, _, language = path.partition(":")
    if name != BUILTIN:
        return read_model(path)
    return model_for(language.lower() or "en")


def load(path: PathLike = BUILTIN, *, encoder: PathLike | None = None) -> Model:
    """The built-in model, or a saved one. `encoder` says where its encoder is, and may fetch it."""
    model = _load(os.fspath(path))
    if encoder is None:
        return model
    from revsent.features.encoder import Encoder

    dense = model.features.dense
    if not (dense and isinstance(own := dense[-1], Encoder)):
        raise RevsentError("--encoder: this model has no encoder. Leave the flag out.")
    found = Encoder.fetch(os.fspath(encoder))
    own.check(found.name, found.checksum)
    return replace(model, features=replace(model.features, dense=(*dense[:-1], found)))


def save(model: Model, path: PathLike) -> None:
    """Write the model as JSON, atomically. A file that is not a model is never replaced."""
    write_model(model, os.fspath(path))


def _several(value: Any) -> list[Any]:
    many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(value) if many else [] if value is None else [value]


def _labelled(
    texts: Column | Reviews,
    labels: Column | None,
    options: dict[str, Any],
    classes: tuple[str, ...] | None,
) -> Reviews:
    from revsent.io.labels.assign import label_reviews

    if isinstance(texts, Reviews):
        return texts
    if labels is None:
        raise RevsentError("The labels are missing. Give one label a text.")
    column, written = as_texts(texts), as_strings(labels, "labels")
    if len(column) != len(written):
        raise RevsentError(
            f"There are {len(column):,} texts and {len(written):,} labels. Give one label a text."
        )
    positive, negative = (
        tuple(as_strings(_several(options.get(name)), name)) for name in ("positive", "negative")
    )
    labelling = Labelling(options.get("classes", "auto"), positive, negative, options.get("scale"))
    places = Places(["labels"], np.zeros(len(column), np.intp), np.arange(1, len(column) + 1))
    name = str(getattr(labels, "name", None) or "")
    return label_reviews(column, written, places, labelling, name, classes)


def _plain(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    """The options that are set, with Python's numbers for NumPy's."""
    if unknown := sorted(set(options) - set(known.__annotations__)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in options.items()
        if value is not None
    }


def make_counts(
    lexicon: PathLike | Sequence[PathLike] = (), min_word_length: int | None = None
) -> Counts:
    from revsent.io.read.lexicons import read_lexicon

    return Counts(*read_lexicon(list(map(os.fspath, _several(lexicon)))), min_word_length or 1)


def _dense_sets(
    kinds: set[str], options: dict[str, Any], start: Model | None
) -> tuple[DenseSet, ...]:
    """The dense sets asked for, and any that the starting model has."""
    sets: dict[str, DenseSet] = {each.kind: each for each in start.features.dense} if start else {}
    for kind, names in (("counts", ("lexicon", "min_word_length")), ("encoder", ("encoder",))):
        for name in names:
            if options.get(name) and (kind not in kinds or kind in sets):
                reason = "cannot change the --from model's" if kind in sets else "needs --features"
                raise RevsentError(f"--{name.replace('_', '-')} {reason} {kind}.")
    if "counts" in kinds - set(sets):
        sets["counts"] = make_counts(options.get("lexicon", ()), options.get("min_word_length"))
    if "encoder" in kinds - set(sets):
        from revsent.features.encoder import Encoder

        sets["encoder"] = Encoder.fetch(os.fspath(options.get("encoder") or DEFAULT_ENCODER))
    return tuple(sets[kind] for kind in FEATURE_SETS if kind in sets)


def train(
    texts: Column | Reviews,
    labels: Column | None = None,
    *,
    features: str | Sequence[str] | None = None,
    start: Model | PathLike | None = None,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Train a model. Rows with no text or no label are left out.

    `features` is some of "ngrams" (the default), "counts" and "encoder". `start` is "builtin",
    "scratch", a model or its path; by default it is the built-in model where that helps.
    """
    from revsent.training import train_model
    from revsent.training.start import Origin

    given = _plain(options, TrainOptions)
    settings = Training(
        **{each.name: given[each.name] for each in fields(Training) if each.name in given}
    )
    origin, earlier = None, None
    if start is not None and start != SCRATCH:
        earlier = start if isinstance(start, Model) else load(start)
        origin = Origin(earlier, BUILTIN if start == BUILTIN else "model", required=True)
    usual = [each.kind for each in earlier.features.sets] if earlier else ["ngrams"]
    kinds = {
        kind.strip().lower() for entry in _several(features) or usual for kind in entry.split(",")
    }
    if unknown := kinds - set(FEATURE_SETS):
        raise RevsentError(
            f"--features: {listed(sorted(unknown))} is not one of {', '.join(FEATURE_SETS)}."
        )
    if start is None and "ngrams" in kinds and not settings.penalty and not settings.by_the_book:
        origin = Origin(load(), BUILTIN, required=False)
    reviews = _labelled(texts, labels, given, None)
    dense = _dense_sets(kinds, given, earlier)
    return train_model(reviews, "ngrams" in kinds, dense, origin, settings, jobs, progress)


def evaluate(
    model: Model,
    texts: Column | Reviews,
    labels: Column | None = None,
    *,
    mistakes: int = 0,
    jobs: int | None = None,
    **options: Unpack[LabelOptions],
) -> Evaluation:
    """Measure a model on labelled reviews. `mistakes` is how many errors to explain."""
    from revsent.analysis.evaluate import evaluate

    reviews = _labelled(texts, labels, _plain(options, LabelOptions), model.classes)
    return evaluate(model, reviews, mistakes, jobs)


def explain(model: Model, text: str | None) -> Explanation:
    """Why one review gets its score: the contributions and the bias add up to z."""
    from revsent.analysis.explain import Explainer

    if len(texts := as_texts(text if isinstance(text, Iterable) else [text])) != 1:
        raise RevsentError("explain takes one review. Call it once for each.")
    return Explainer(model, texts, Rule()).explanations()[0]
