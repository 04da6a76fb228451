"""From labelled texts to a model. `fit` is the one way in."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from revsent.bloom import BloomFilter
from revsent.errors import RevsentError, option, quoted
from revsent.features import DenseSet, Features
from revsent.features.ngrams import Ngrams
from revsent.features.vocabulary import Allowed, Known
from revsent.linear import metrics
from revsent.linear.logistic import Linear, probabilities
from revsent.model import Model
from revsent.options import BUILTIN, SCRATCH, Training
from revsent.text.rules import Rules, rules_for
from revsent.texts import Texts
from revsent.training.copies import is_longest
from revsent.training.corrections import are_corrections, correct
from revsent.training.dataset import Dataset, FeatureSpec, Fitted, Progress, Rows, prepare
from revsent.training.stacked import fit_stacked
from revsent.training.start import Origin, Unsuitable, add, start_from
from revsent.training.textbook import fit_textbook

MAX_TERMS = 100_000  # for two classes; on IMDB the rest add under 0.1 of a point
DECIMALS = 4  # of a term's weight, which halves the size of the file


def _rows(
    texts: Texts,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    groups: ArrayLike | None,
    classes: tuple[str, ...],
) -> Rows:
    """The rows that have any weight, with their labels as probabilities."""
    if not len(texts):
        raise RevsentError("There are no texts to train on.")
    labels, n_classes = np.asarray(y), len(classes)
    soft = np.eye(n_classes)[labels] if labels.ndim == 1 else labels.astype(float)
    if soft.shape != (len(texts), n_classes) or (soft < 0).any() or not np.allclose(soft.sum(1), 1):
        raise RevsentError("y must hold, for each text, a class or probabilities that add up to 1.")
    weights = np.ones(len(texts)) if sample_weight is None else np.asarray(sample_weight, float)
    if weights.shape != (len(texts),) or (weights < 0).any() or not 0 < weights.sum() < np.inf:
        raise RevsentError(
            f"{option('sample_weight')} must hold a number for each text: 0 or more, and not all 0."
        )
    kept = weights > 0
    sources = None if groups is None else np.unique(groups, return_inverse=True)[1][kept]
    mean = np.sort(weights[kept]).mean()  # sorted, so that no bit depends on the order of the rows
    return Rows(texts.select(kept), classes, soft[kept], weights[kept] / mean, sources)


def _as_model(
    data: Dataset, fitted: Fitted, classes: tuple[str, ...], spec: FeatureSpec, options: Training
) -> Model:
    """The default fit keeps only the terms that matter most."""
    terms, dense = np.split(fitted.linear.weights, [len(data.term_scale)])
    ngrams = None
    if data.vocabulary:
        most = options.max_terms or 2 * MAX_TERMS // len(classes)
        kept = data.vocabulary.strongest(terms, len(terms) if options.by_the_book else most)
        ngrams, terms = Ngrams(data.vocabulary.spell(kept), spec.rules), terms[kept]
    linear = Linear(np.asfortranarray(np.vstack([terms, dense])), fitted.linear.bias)
    return Model(classes, Features(spec.rules, ngrams, spec.dense), linear)


def _held_out_figures(data: Dataset, fitted: Fitted) -> dict[str, Any]:
    """A review that is also present cut short is judged in full."""
    rows = fitted.held_out
    whole = is_longest(data.copy_keys[rows], data.lengths[rows])
    labels = data.y[rows[whole]].argmax(axis=1)
    predictions = probabilities(fitted.scores[whole]).argmax(axis=1)
    counts = metrics.confusion(labels, predictions, data.y.shape[1])
    figures = {
        "accuracy": np.trace(counts) / len(labels),
        "balanced_accuracy": metrics.balanced_accuracy(counts),
        "baseline_accuracy": counts.sum(axis=1).max() / len(labels),
        "recall": metrics.precision_recall_f1(counts)[1],
    }
    return {"rows": len(labels)} | {name: np.round(x, 6).tolist() for name, x in figures.items()}


def _round_terms(model: Model) -> None:
    if model.features.ngrams:
        terms = model.linear.weights[: len(model.features.ngrams.names)]
        terms.round(DECIMALS, out=terms)


def _trained(
    origin: Origin | None,
    rows: Rows,
    spec: FeatureSpec,
    options: Training,
    jobs: int | None,
    progress: Progress,
) -> Model:
    classes = rows.classes
    data = prepare(rows, spec, options, jobs, progress)
    start, start_notes = None, dict[str, Any]({"from": SCRATCH})
    if origin:
        try:
            start = start_from(origin, rows.texts, classes, data, options, jobs)
            start_notes["why"] = "the built-in model did not help on held-out rows"
        except Unsuitable as reason:
            start_notes["why"] = str(reason)

    if options.by_the_book:
        fitted = fit_textbook(data, start, options, jobs, progress)
    else:
        fitted = fit_stacked(data, start, jobs, progress)
    model, seen = _as_model(data, fitted, classes, spec, options), None
    if start and fitted.start_share:
        model, seen = add(model, start.model, fitted.start_share), start.origin.model.seen
        total_rows = start.origin.own_rows + int(np.count_nonzero(~start.seen))
        start_notes = {"from": start.origin.name, "total_rows": total_rows}
    if not options.by_the_book:
        _round_terms(model)

    is_scored = options.validation != 0 and len(fitted.held_out)
    notes = {
        "rows": len(data),
        "class_rows": np.bincount(data.y.argmax(axis=1), minlength=len(classes)).tolist(),
        "balance": bool(options.balance),
        "seed": options.seed,
        **start_notes,
        **fitted.notes,
        "held_out": _held_out_figures(data, fitted) if is_scored else None,
    }
    return replace(model, training=notes, seen=BloomFilter.of(data.fingerprints, seen))


def _corrected(origin: Origin, rows: Rows, spec: FeatureSpec) -> Model:
    model, holds = correct(origin.model, rows, spec)
    _round_terms(model)
    notes = {
        "rows": len(holds),
        "from": origin.name,
        "total_rows": origin.own_rows,
        "corrected": int(np.count_nonzero(holds)),
    }
    fingerprints = model.features.tokenize(rows.texts).fingerprints()
    return replace(model, training=notes, seen=BloomFilter.of(fingerprints, origin.model.seen))


def fit(
    texts: Texts,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    classes: tuple[str, ...],
    options: Training = Training(),  # noqa: B008 - it is frozen
    rules: Rules | None = None,
    ngrams: bool = True,
    dense: tuple[DenseSet, ...] = (),
    origin: Origin | None = None,
    groups: ArrayLike | None = None,
    allowed: Allowed | None = None,
    known: Known | None = None,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
) -> Model:
    """The same rows and seed give the same model, in any order and on any number of threads.

    y: class numbers (n_rows,), or soft labels (n_rows, n_classes).
    sample_weight: how much each row counts, relative to the others.
    rules: the language's; by default English. A model that must be started from brings its own.
    ngrams, dense: the feature sets.
    origin: a model to start from. A few rows correct it, and then it keeps its own classes.
    groups: each row's source. Terms that only a few sources use, as topic words are, fade.
    allowed: whether a token may be part of a term.
    known: which words are public. Any other that only one review uses is left out.
    """
    rows = _rows(texts, y, sample_weight, groups, classes)
    spec = FeatureSpec(rules or rules_for("en"), ngrams, dense, allowed, known)
    if origin and origin.required:
        spec = replace(spec, rules=origin.model.features.rules)
        if not options.by_the_book and are_corrections(origin.model, rows, spec):
            return _corrected(origin, rows, spec)
        rows = rows.with_classes(origin.classes_for(classes))
    if len(rows.classes) < 2:
        raise RevsentError(
            f"Every review is {quoted(classes[0])}, and training needs at least two classes. Add "
            f"reviews of another class, or correct a model with {option('start', BUILTIN)}."
        )
    return _trained(origin, rows, spec, options, jobs, progress)
