"""How well a model does on labelled reviews. Each is judged by its most probable class."""

from dataclasses import dataclass, field

import numpy as np

from revsent.analysis.explain import Explainer, Explanation
from revsent.analysis.masking import masked_explanation
from revsent.arrays import Floats, Ints, Keys
from revsent.classes import stars_of
from revsent.linear import metrics
from revsent.linear.logistic import cross_entropy, targets
from revsent.model import Model, Predictions, Rule, join
from revsent.parallel import ordered_map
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


def _score(model: Model, texts: Texts, jobs: int | None) -> tuple[Predictions, Keys]:
    def score(batch: Texts) -> tuple[Predictions, Keys]:
        tokens = model.features.tokenize(batch)
        return model.judge(tokens, model.features.transform(tokens), Rule()), tokens.fingerprints()

    parts = list(ordered_map(score, texts.batches(model.features.batch_bytes), jobs))
    return join([part for part, _ in parts]), np.concatenate([keys for _, keys in parts])


def _curves(labels: Ints, said: Predictions) -> dict[str, tuple[Floats, Floats]]:
    """A ROC curve for each class that has rows both in and out of it."""
    two = len(said.classes) == 2
    return {
        name: metrics.roc(labels == number, said.z if two else said.probabilities[:, number])
        for number, name in enumerate(said.classes)
        if 0 < np.count_nonzero(labels == number) < len(labels) and not (two and number == 0)
    }


def _thinned(x: Floats, y: Floats) -> list[tuple[float, float]]:
    kept = np.unique((x + y).searchsorted(np.linspace(0, 2, ROC_POINTS)).clip(max=len(x) - 1))
    return list(zip(x[kept].round(4).tolist(), y[kept].round(4).tolist(), strict=True))


def _intervals(counts: Ints, losses: Floats, auc: float | None) -> dict[str, Interval]:
    draws = metrics.resampled(counts)
    spread = metrics.Z_95 * float(losses.std()) / len(losses) ** 0.5
    intervals = {
        "accuracy": metrics.wilson(int(np.trace(counts)), len(losses)),
        "balanced_accuracy": metrics.middle_95(metrics.balanced_accuracy(draws)),
        "macro_f1": metrics.middle_95(metrics.macro_f1(draws)),
        "log_loss": (max(float(losses.mean()) - spread, 0), float(losses.mean()) + spread),
    }
    if auc is not None and len(counts) == 2:
        intervals["auc"] = metrics.auc_interval(auc, int(counts[1].sum()), int(counts[0].sum()))
    return intervals


def _mistakes(
    model: Model, reviews: Reviews, said: Predictions, losses: Floats, most: int
) -> list[Mistake]:
    winners = said.winners
    wrong = (winners != reviews.labels).nonzero()[0]
    confidence = said.probabilities.max(axis=1)
    worst = wrong[np.lexsort((-losses[wrong], -confidence[wrong]))[:most]].tolist()
    if not worst:
        return []
    texts = Texts.of([reviews.texts[row] for row in worst])
    explanations = Explainer(model, texts, Rule()).explanations()
    places, names = reviews.places, said.classes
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


def evaluate(
    model: Model, reviews: Reviews, mistakes: int = 0, jobs: int | None = None
) -> Evaluation:
    said, fingerprints = _score(model, reviews.texts, jobs)
    labels, classes, chances = reviews.labels, model.classes, said.probabilities
    counts = metrics.confusion(labels, said.winners, len(classes))
    losses = cross_entropy(said.scores, targets(labels, len(classes)))
    curves = _curves(labels, said)
    auc = float(np.mean([metrics.area(*curve) for curve in curves.values()])) if curves else None
    by_class = (*metrics.precision_recall_f1(counts), counts.sum(axis=1))
    best = metrics.best_f1(labels == 1, said.probability) if len(classes) == 2 and curves else None
    stars, pairs = stars_of(classes), np.column_stack([labels, said.winners])
    return Evaluation(
        rows=len(labels),
        skipped=sum(skip.count for skip in reviews.skipped),
        accuracy=float(np.trace(counts) / len(labels)),
        balanced_accuracy=float(metrics.balanced_accuracy(counts)),
        macro_f1=float(metrics.macro_f1(counts)),
        log_loss=float(losses.mean()),
        auc=auc,
        ece=metrics.calibration_error(labels, chances),
        baseline_accuracy=float(counts.sum(axis=1).max() / len(labels)),
        classes=dict(
            zip(classes, map(ClassScore, *(part.tolist() for part in by_class)), strict=True)
        ),
        confusion=counts.tolist(),
        intervals=_intervals(counts, losses, auc),
        unknown=int(np.count_nonzero(~said.known)),
        trained_on=model.seen.suspects(fingerprints)[1] if model.seen else 0.0,
        best_threshold=best and Threshold(*best),
        mean_star_error=None if stars is None else float(np.abs(np.diff(stars[pairs])).mean()),
        roc={name: _thinned(*curve) for name, curve in curves.items()},
        reliability=list(
            map(Bin, *(part.tolist() for part in metrics.reliability(labels, chances)))
        ),
        mistakes=_mistakes(model, reviews, said, losses, mistakes),
    )
