"""What Python users call, and the command line too. Nothing here prints or exits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from revsent.builtin import OWN_LANGUAGES, Multilingual, builtin_model, model_for
from revsent.classes import POLARITIES
from revsent.errors import RevsentError, option
from revsent.features import Features
from revsent.fitting import PathLike, Start, fitter, kept_classes, make_counts, several
from revsent.io.model_file import read_model, write_model
from revsent.linear.matrix import Matrix
from revsent.model import Model
from revsent.options import BUILTIN, SCRATCH, Labelling
from revsent.predictions import Rule
from revsent.text.rules import rules_for
from revsent.texts import as_strings, as_texts

if TYPE_CHECKING:
    from revsent.analysis.compare import Comparison
    from revsent.analysis.evaluate import Evaluation
    from revsent.analysis.explain import Explanation
    from revsent.analysis.summary import Summary
    from revsent.reviews import Reviews

Column = str | Iterable[Any]  # a list, an iterator, an array, or a pandas, Polars or Arrow column


def _load(path: str) -> Model:
    name, _, language = path.partition(":")
    if name == BUILTIN:
        return model_for(language.lower()) if language else builtin_model()
    model = read_model(path)
    languages = model.training.get(OWN_LANGUAGES)
    return Multilingual.of(model, languages) if languages and model.classes == POLARITIES else model


def load(path: PathLike = BUILTIN, *, encoder: PathLike | None = None) -> Model:
    """The built-in model, or a saved one. `encoder` says where its encoder is, and may fetch it."""
    model = _load(os.fspath(path))
    if encoder is None:
        return model
    from revsent.features.encoder import Encoder

    last = model.features.sets[-1]
    if not isinstance(last, Encoder):
        raise RevsentError(f"This model has no encoder. Leave {option('encoder')} out.")
    dense = (*model.features.dense[:-1], last.found_at(os.fspath(encoder)))
    return replace(model, features=replace(model.features, dense=dense))


def save(model: Model, path: PathLike) -> None:
    """Write the model as JSON, atomically. A file that is not a model is never replaced."""
    write_model(model, os.fspath(path))


def _labelling(classes: str, positive: Any, negative: Any, scale: str | None) -> Labelling:
    sides = as_strings(several(positive), "positive"), as_strings(several(negative), "negative")
    return Labelling(classes, tuple(sides[0]), tuple(sides[1]), scale)


def labelled(
    texts: Column | Reviews,
    labels: Column | None,
    labelling: Labelling,
    classes: tuple[str, ...] | None,
) -> Reviews:
    from revsent.io.labels.assign import label_reviews
    from revsent.reviews import Places, Reviews

    if isinstance(texts, Reviews):
        return texts
    if labels is None:
        raise RevsentError("The labels are missing. Give one label a text.")
    column, written = as_texts(texts), as_strings(labels, "labels")
    if len(column) != len(written):
        raise RevsentError(
            f"There are {len(column):,} texts and {len(written):,} labels. Give one label a text."
        )
    places = Places(["labels"], np.zeros(len(column), np.intp), np.arange(1, len(column) + 1))
    name = str(getattr(labels, "name", None) or "")
    return label_reviews(column, written, places, labelling, name, classes)


def load_start(start: Model | PathLike | None) -> Start:
    if start is None or isinstance(start, Model):
        return start
    return SCRATCH if start == SCRATCH else load(start)


def train(
    texts: Column | Reviews,
    labels: Column | None = None,
    *,
    classes: str = "auto",
    positive: Any = None,
    negative: Any = None,
    scale: str | None = None,
    start: Model | PathLike | None = None,
    **options: Any,
) -> Model:
    """Train a model. Rows with no text or no label are left out.

    The keywords are the options of `revsent train`. `start` is the model to start from.
    """
    earlier = load_start(start)
    fit = fitter(start=earlier, **options)
    labelling = _labelling(classes, positive, negative, scale)
    reviews = labelled(texts, labels, labelling, kept_classes(earlier, labelling))
    return fit(reviews.texts, reviews.labels, classes=reviews.classes)


def evaluate(
    model: Model,
    texts: Column | Reviews,
    labels: Column | None = None,
    *,
    mistakes: int = 0,
    classes: str = "auto",
    positive: Any = None,
    negative: Any = None,
    scale: str | None = None,
    jobs: int | None = None,
) -> Evaluation:
    """Measure a model on labelled reviews. `mistakes` is how many errors to explain."""
    from revsent.analysis.evaluate import evaluate, judged_classes

    judged = judged_classes([model], classes)
    reviews = labelled(texts, labels, _labelling("auto", positive, negative, scale), judged)
    return evaluate(model, reviews, mistakes, jobs)


def compare(
    first: Model,
    second: Model,
    texts: Column | Reviews,
    labels: Column | None = None,
    *,
    mistakes: int = 0,
    classes: str = "auto",
    positive: Any = None,
    negative: Any = None,
    scale: str | None = None,
    jobs: int | None = None,
) -> Comparison:
    """Measure two models on the same reviews, and test whether they differ by more than chance."""
    from revsent.analysis.compare import compare
    from revsent.analysis.evaluate import judged_classes

    labelling = _labelling("auto", positive, negative, scale)
    reviews = labelled(texts, labels, labelling, judged_classes([first, second], classes))
    return compare(first, second, reviews, mistakes, jobs)


def featurize(
    texts: Column,
    model: Model | None = None,
    *,
    lexicon: PathLike | Sequence[PathLike] = (),
    min_word_length: int | None = None,
) -> Matrix:
    """x, a row a review: the model's features, or with no model the three counts."""
    if model and (lexicon or min_word_length):
        raise RevsentError(
            f"A model carries its own word lists. Leave out {option('lexicon')} and "
            f"{option('min_word_length')}."
        )
    if model:
        features = model.features
    else:
        features = Features(rules_for("en"), dense=(make_counts(lexicon, min_word_length),))
    batches = as_texts(texts).batches(features.batch_bytes)
    return Matrix.vstack(
        features.transform(features.tokenize(each)).canonical() for each in batches
    )


def explain(model: Model, text: str | None, *, about: str | None = None) -> Explanation:
    """Why one review gets its score, or its score toward a topic. The parts add up to z."""
    from revsent.analysis.explain import Explainer
    from revsent.topics import parse_topics

    texts = as_texts(text if isinstance(text, Iterable) else [text])
    if len(texts) != 1:
        raise RevsentError("explain takes one review. Call it once for each.")
    return Explainer(model, texts, Rule(), *parse_topics(several(about))).explanations()[0]


def _cells(column: Column, what: str, n_texts: int) -> tuple[str, list[str]]:
    """A column's name, if it has one, and its cells."""
    cells = as_strings(column, what)
    if len(cells) != n_texts:
        raise RevsentError(
            f"There are {n_texts:,} texts, and {what} has {len(cells):,} values. "
            "Give it a column with one value a text."
        )
    return str(getattr(column, "name", None) or what), cells


def _groups(by: Any, n_texts: int) -> dict[str, list[str]]:
    """From a column, a data frame or a mapping."""
    if isinstance(by, Mapping) or hasattr(by, "columns"):
        return {
            str(name): _cells(by[name], "by", n_texts)[1] for name in getattr(by, "columns", by)
        }
    return {} if by is None else dict([_cells(by, "by", n_texts)])


def summarize(
    model: Model,
    texts: Column,
    *,
    by: Column | Mapping[str, Column] | None = None,
    ratings: Column | None = None,
    about: str | Sequence[str] | None = None,
    top: int | None = None,
    period: str | None = None,
    date_order: str | None = None,
    classes: str = "auto",
    min_confidence: float = 0,
    positive: Any = None,
    negative: Any = None,
    scale: str | None = None,
    jobs: int | None = None,
) -> Summary:
    """How reviewers feel, about what, and what changed.

    `by` is a column of products, versions or dates, or a data frame or mapping of such columns.
    `about` holds topics such as "price: cost, fare"; without it, the texts' own are found.
    """
    from revsent.analysis.summary.intake import Columns, in_batches
    from revsent.analysis.summary.survey import survey
    from revsent.io.labels.rules import sides_of
    from revsent.topics import parse_topics

    if top is not None and top < 0:
        raise RevsentError("top must be 0 or more.")
    rule, reviews = Rule.of(None, min_confidence, classes), as_texts(texts)
    rule.check(model.classes)
    groups = _groups(by, len(reviews))
    name, rated = ("", None) if ratings is None else _cells(ratings, "ratings", len(reviews))
    labelling = _labelling("auto", positive, negative, scale)

    def read_ratings(source: str, uses: Mapping[str, int]) -> Mapping[str, str]:
        return sides_of(uses, source, name, labelling)

    batches = in_batches(reviews, list(groups.values()), rated, name)
    columns = Columns(list(groups), period, date_order, read_ratings)
    with survey(model, batches, columns, parse_topics(several(about)), rule, jobs) as surveyed:
        return surveyed.summary(top)
