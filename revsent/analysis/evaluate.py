"""How well a model does on labelled reviews. Each is judged by its most probable class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from revsent.analysis.explain import Explainer, Explanation
from revsent.analysis.masking import masked_explanation
from revsent.arrays import Bools, Floats, Ints, Keys
from revsent.classes import NEGATIVE, POLARITIES, POSITIVE, stars_of
from revsent.errors import RevsentError, listed
from revsent.linear import metrics
from revsent.linear.logistic import cross_entropy, targets
from revsent.model import Model
from revsent.parallel import ordered_map
from revsent.predictions import Predictions, Rule, join, merge
from revsent.reviews import Reviews
from revsent.texts import Texts

ROC_POINTS = 200
Interval = tuple[float, float]


@dataclass(frozen=True)
class ClassScore:
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Threshold:
    threshold: float
    f1: float  # of the second class


@dataclass(frozen=True)
class Bin:
    rows: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Mistake:
    source: str
    row: int
    label: str
    predicted: str
    confidence: float
    explanation: Explanation


@dataclass(frozen=True)
class Evaluation:
    rows: int
    skipped: int
    accuracy: float
    balanced_accuracy: float
    macro_f1: float
    log_loss: float
    auc: float | None  # for more than two classes, the mean of each against the rest
    ece: float
    baseline_accuracy: float
    classes: dict[str, ClassScore]
    confusion: list[list[int]]  # a row for each true class
    intervals: dict[str, Interval] = field(repr=False)  # 95%
    unknown: int  # rows with no known word, which only the bias judged
    trained_on: float  # an estimate of the share of these rows that the model was trained on
    best_threshold: Threshold | None
    mean_star_error: float | None
    roc: dict[str, list[tuple[float, float]]] = field(repr=False)
    reliability: list[Bin] = field(repr=False)
    mistakes: list[Mistake] = field(repr=False)


def judged_classes(models: Sequence[Model], classes: str) -> tuple[str, ...]:
    """The classes on which all these models can be judged. `classes` is auto or binary."""
    rule = Rule.of(None, 0, classes)
    rule.check(models[0].classes)
    kinds = {rule.classes_of(model.classes) for model in models}
    if kinds == {POLARITIES, (NEGATIVE, POSITIVE)}:
        return NEGATIVE, POSITIVE
    if len(kinds) > 1:
        raise RevsentError(
            f"One model's classes are {listed(models[0].classes)}, and the other's are "
            f"{listed(models[1].classes)}. Measure each on its own."
        )
    return kinds.pop()


def _as_judged(reviews: Reviews) -> Reviews:
    """Neutral is judged only where some label says neutral."""
    if reviews.classes == POLARITIES and not (reviews.labels == 1).any():
        return replace(reviews, classes=(NEGATIVE, POSITIVE), labels=reviews.labels // 2)
    return reviews


def _score(model: Model, texts: Texts, rule: Rule, jobs: int | None) -> tuple[Predictions, float]:
    """The predictions, and the share of the texts that the model was trained on."""

    def score(batch: Texts) -> tuple[Predictions, list[tuple[Model, Keys]]]:
        rows, parts, fingerprints = [], [], []
        for own_rows, own_texts, own in model.route(batch):
            tokens = own.features.tokenize(own_texts)
            rows.append(own_rows)
            parts.append(own.judge(tokens, own.features.transform(tokens), rule))
            fingerprints.append((own, tokens.fingerprints()))
        return merge(rows, parts), fingerprints

    batches = list(ordered_map(score, texts.batches(model.features.batch_bytes), jobs))
    by_model: dict[Model, list[Keys]] = defaultdict(list)
    for own, keys in chain.from_iterable(fingerprints for _, fingerprints in batches):
        by_model[own].append(keys)
    n_seen = 0.0
    for own, parts in by_model.items():
        if own.seen:
            keys = np.concatenate(parts)
            n_seen += own.seen.suspects(keys)[1] * len(keys)
    return join([predictions for predictions, _ in batches]), n_seen / len(texts)


def _curves(labels: Ints, predictions: Predictions) -> dict[str, tuple[Floats, Floats]]:
    """A ROC curve for each class that has rows both in and out of it. Two classes need one."""
    scores = dict(enumerate(predictions.probabilities.T))
    if len(scores) == 2:
        scores = {1: predictions.z}
    return {
        predictions.classes[number]: metrics.roc(labels == number, score)
        for number, score in scores.items()
        if 0 < np.count_nonzero(labels == number) < len(labels)
    }


def _thinned(x: Floats, y: Floats) -> list[tuple[float, float]]:
    kept = np.unique((x + y).searchsorted(np.linspace(0, 2, ROC_POINTS)).clip(max=len(x) - 1))
    return list(zip(x[kept].round(4).tolist(), y[kept].round(4).tolist(), strict=True))


def _mistakes(
    model: Model, reviews: Reviews, predictions: Predictions, losses: Floats, most: int
) -> list[Mistake]:
    winners = predictions.winners
    wrong = (winners != reviews.labels).nonzero()[0]
    confidence = predictions.probabilities.max(axis=1)
    worst = wrong[np.lexsort((-losses[wrong], -confidence[wrong]))[:most]].tolist()
    if not worst:
        return []
    texts = Texts.of([reviews.texts[row] for row in worst])
    explanations = Explainer(model, texts, predictions.rule).explanations()
    places, names = reviews.places, predictions.classes
    return [
        Mistake(
            places.names[places.sources[row]],
            int(places.rows[row]),
            names[reviews.labels[row]],
            names[winners[row]],
            float(confidence[row]),
            masked_explanation(explanation),
        )
        for row, explanation in zip(worst, explanations, strict=True)
    ]


def evaluate_rows(
    model: Model, reviews: Reviews, mistakes: int, jobs: int | None
) -> tuple[Evaluation, Bools]:
    """The figures, and which rows the model gets right."""
    reviews = _as_judged(reviews)
    labels, classes = reviews.labels, reviews.classes
    rule = Rule(binary=classes != model.classes)
    predictions, trained_on = _score(model, reviews.texts, rule, jobs)
    winners, probabilities = predictions.winners, predictions.probabilities
    counts = metrics.confusion(labels, winners, len(classes))
    losses = cross_entropy(predictions.scores, targets(labels, len(classes)))
    curves = _curves(labels, predictions)
    areas = [metrics.area(*curve) for curve in curves.values()]
    by_class = [
        part.tolist() for part in (*metrics.precision_recall_f1(counts), counts.sum(axis=1))
    ]
    bins = [part.tolist() for part in metrics.reliability(labels, probabilities)]
    best_threshold, star_error = None, None
    if len(classes) == 2 and curves:
        best_threshold = Threshold(*metrics.best_f1(labels == 1, predictions.probability))
    stars = stars_of(classes)
    if stars is not None:
        star_error = float(np.abs(stars[labels] - stars[winners]).mean())
    evaluation = Evaluation(
        rows=len(labels),
        skipped=sum(skip.count for skip in reviews.skipped),
        accuracy=float(np.trace(counts) / len(labels)),
        balanced_accuracy=metrics.balanced_accuracy(counts),
        macro_f1=metrics.macro_f1(counts),
        log_loss=float(losses.mean()),
        auc=float(np.mean(areas)) if areas else None,
        ece=metrics.calibration_error(labels, probabilities),
        baseline_accuracy=float(counts.sum(axis=1).max() / len(labels)),
        classes=dict(zip(classes, map(ClassScore, *by_class), strict=True)),
        confusion=counts.tolist(),
        intervals={
            "accuracy": metrics.wilson(int(np.trace(counts)), len(labels)),
            "balanced_accuracy": metrics.balanced_accuracy_interval(counts),
        },
        unknown=int(np.count_nonzero(~predictions.known)),
        trained_on=trained_on,
        best_threshold=best_threshold,
        mean_star_error=star_error,
        roc={name: _thinned(*curve) for name, curve in curves.items()},
        reliability=list(map(Bin, *bins)),
        mistakes=_mistakes(model, reviews, predictions, losses, mistakes),
    )
    return evaluation, winners == labels


def evaluate(
    model: Model, reviews: Reviews, mistakes: int = 0, jobs: int | None = None
) -> Evaluation:
    return evaluate_rows(model, reviews, mistakes, jobs)[0]
