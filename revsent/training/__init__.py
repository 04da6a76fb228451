"""From labelled reviews to a model."""

from dataclasses import replace
from typing import Any

import numpy as np

from revsent.arrays import Ints
from revsent.bloom import BloomFilter
from revsent.errors import RevsentError, quoted
from revsent.features import DenseSet, Features
from revsent.features.ngrams import Ngrams
from revsent.linear import metrics
from revsent.linear.logistic import Linear, probabilities
from revsent.model import Model
from revsent.options import SCRATCH, Training
from revsent.reviews import Reviews
from revsent.text.rules import rules_for
from revsent.training.dataset import Dataset, Progress, prepare
from revsent.training.fit import Fit
from revsent.training.start import Origin, Unsuitable, add, start_from
from revsent.training.textbook import fit_textbook
from revsent.training.tuned import fit_tuned

MOST_KEPT = 100_000  # terms, for two classes; on IMDB the rest add under 0.1 of a point
DECIMALS = 4  # of a term's weight, which halves the size of the file


def _assemble(classes: tuple[str, ...], data: Dataset, fit: Fit, prune: bool) -> Model:
    weights, terms = fit.linear.weights, data.terms.width
    kept: Ints = np.arange(terms)
    if data.vocabulary and prune:
        kept = data.vocabulary.strongest(weights[:terms], MOST_KEPT * 2 // max(weights.shape[1], 2))
    ngrams = Ngrams(data.vocabulary.spell(kept), data.rules) if data.vocabulary else None
    weights = np.asfortranarray(np.vstack([weights[kept], weights[terms:]]))
    return Model(
        classes, Features(data.rules, ngrams, data.dense), Linear(weights, fit.linear.bias)
    )


def _held_out(data: Dataset, fit: Fit, n_classes: int) -> dict[str, Any]:
    labels, chances = data.labels[fit.judged], probabilities(fit.scores)
    counts = metrics.confusion(labels, chances.argmax(axis=1), n_classes)
    figures = {
        "accuracy": np.trace(counts) / len(labels),
        "balanced_accuracy": metrics.balanced_accuracy(counts),
        "baseline_accuracy": counts.sum(axis=1).max() / len(labels),
    }
    return {"rows": len(labels), **{name: round(float(v), 6) for name, v in figures.items()}}


def train_model(
    reviews: Reviews,
    ngrams: bool,
    dense: tuple[DenseSet, ...],
    origin: Origin | None,
    options: Training,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
) -> Model:
    """The same reviews and seed give the same model, in any order and on any number of threads."""
    if len(reviews.classes) < 2:
        raise RevsentError(
            f"{reviews.places.source}: every review is {quoted(reviews.classes[0])}, and training "
            "needs at least two classes. Add reviews of another class, or check --label-column."
        )
    rules = origin.model.features.rules if origin and origin.required else rules_for("en")
    data = prepare(reviews, rules, ngrams, dense, options, jobs, progress)
    start, start_note = None, {"from": SCRATCH}
    if origin:
        try:
            start = start_from(origin, reviews, data, jobs)
            start_note["why"] = "the built-in model did not help on held-out rows"
        except Unsuitable as reason:
            start_note["why"] = str(reason)

    if options.by_the_book:
        fit = fit_textbook(data, start, options, jobs, progress)
    else:
        fit = fit_tuned(data, start, jobs, progress)
    model, seen = _assemble(reviews.classes, data, fit, not options.by_the_book), None
    if origin and start and fit.start_share:
        model, seen = add(model, start.model, fit.start_share), start.model.seen
        start_note = {"from": origin.name}
    if ngrams and not options.by_the_book:
        terms = model.linear.weights[model.features.columns()[Ngrams.kind]]
        terms.round(DECIMALS, out=terms)

    scored = options.validation != 0 and len(fit.judged)
    notes = {
        "rows": len(reviews),
        "class_rows": np.bincount(reviews.labels).tolist(),
        "balance": bool(options.balance),
        "seed": options.seed,
        **start_note,
        **fit.notes,
        "held_out": _held_out(data, fit, len(reviews.classes)) if scored else None,
    }
    return replace(model, training=notes, seen=BloomFilter.of(data.fingerprints, seen))
