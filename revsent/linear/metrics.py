"""How good predictions are. `labels` are class numbers; `probabilities` (n_rows, n_classes)."""

import numpy as np

from revsent.arrays import Bools, Floats, Ints, run_starts

Z_95 = 1.959964
CALIBRATION_BINS = 10


def ratio(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    """part / whole, and 0 where there is no whole."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole > 0)


def confusion(labels: Ints, predicted: Ints, n_classes: int) -> Ints:
    """Counts with a row for each true class and a column for each predicted one."""
    cells = np.bincount(labels * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def precision_recall_f1(counts: Ints) -> tuple[Floats, Floats, Floats]:
    """Each class's figures, from one confusion matrix or a stack of them."""
    right = np.diagonal(counts, axis1=-2, axis2=-1)
    called, present = counts.sum(axis=-2), counts.sum(axis=-1)
    return ratio(right, called), ratio(right, present), ratio(2 * right, called + present)


def balanced_accuracy(counts: Ints) -> Floats:
    """The mean recall of the classes that occur."""
    present = counts.sum(axis=-1) > 0
    return ratio(precision_recall_f1(counts)[1].sum(axis=-1), present.sum(axis=-1))


def macro_f1(counts: Ints) -> Floats:
    """The mean F1 of the classes that occur or are predicted."""
    seen = counts.sum(axis=-1) + counts.sum(axis=-2) > 0
    return ratio(precision_recall_f1(counts)[2].sum(axis=-1), seen.sum(axis=-1))


def wilson(hits: float, total: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    if not total:
        return 0.0, 1.0
    spread = Z_95 * np.sqrt(hits * (total - hits) / total + Z_95**2 / 4)
    middle, whole = hits + Z_95**2 / 2, total + Z_95**2
    return max(float(middle - spread) / whole, 0.0), min(float(middle + spread) / whole, 1.0)


def resampled(counts: Ints, draws: int = 1000) -> Ints:
    """Bootstrap draws of a confusion matrix, with a fixed seed."""
    shares = counts.ravel() / counts.sum()
    drawn = np.random.default_rng(0).multinomial(counts.sum(), shares, draws)
    return drawn.reshape(draws, *counts.shape)


def middle_95(draws: Floats) -> tuple[float, float]:
    ordered = np.sort(draws)
    return float(ordered[len(draws) // 40]), float(ordered[-len(draws) // 40 - 1])


def sweep(is_target: Bools, scores: Floats) -> tuple[Floats, Ints, Ints]:
    """Each distinct score from the highest down, with the true and false alarms at or above it."""
    order = np.argsort(-scores)
    ends = np.append(run_starts(scores[order])[1:], len(order))
    true = is_target[order].cumsum()[ends - 1]
    return scores[order[ends - 1]], true, ends - true


def roc(is_target: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The false and true positive rates, from (0, 0) to (1, 1)."""
    _, true, false = sweep(is_target, scores)
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def area(x: Floats, y: Floats) -> float:
    return float((np.diff(x) * (y[1:] + y[:-1])).sum() / 2)


def auc_interval(auc: float, targets: int, others: int) -> tuple[float, float]:
    """The 95% interval of an AUC (Hanley and McNeil 1982)."""
    variance = auc * (1 - auc) + (targets - 1) * (auc / (2 - auc) - auc**2)
    variance += (others - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    spread = Z_95 * float(np.sqrt(max(variance, 0) / (targets * others)))
    return max(auc - spread, 0.0), min(auc + spread, 1.0)


def best_f1(is_target: Bools, scores: Floats) -> tuple[float, float]:
    """The threshold with the best F1, halfway to the next lower score, and that F1."""
    levels, true, false = sweep(is_target, scores)
    f1 = 2 * true / (true + false + true[-1])
    best = int(f1.argmax())
    return float(levels[best] + np.append(levels, 0)[best + 1]) / 2, float(f1[best])


def reliability(labels: Ints, probabilities: Floats) -> tuple[Ints, Floats, Floats]:
    """For equal bins of confidence in the winning class: rows, mean confidence and accuracy."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == labels
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    rows = np.bincount(bins)
    used = rows > 0
    sums = np.bincount(bins, confidence)[used], np.bincount(bins, right)[used]
    return rows[used], sums[0] / rows[used], sums[1] / rows[used]


def calibration_error(labels: Ints, probabilities: Floats) -> float:
    """ECE: the mean gap between confidence and accuracy."""
    rows, confidence, accuracy = reliability(labels, probabilities)
    return float(np.average(np.abs(confidence - accuracy), weights=rows))
