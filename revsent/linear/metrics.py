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
    """Each class's figures, from a confusion matrix."""
    right = np.diagonal(counts)
    called, present = counts.sum(axis=0), counts.sum(axis=1)
    return ratio(right, called), ratio(right, present), ratio(2 * right, called + present)


def balanced_accuracy(counts: Ints) -> float:
    """The mean recall of the classes that occur."""
    present = counts.sum(axis=1) > 0
    return float(precision_recall_f1(counts)[1][present].mean())


def macro_f1(counts: Ints) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    seen = counts.sum(axis=1) + counts.sum(axis=0) > 0
    return float(precision_recall_f1(counts)[2][seen].mean())


def wilson(hits: float, total: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    if not total:
        return 0.0, 1.0
    spread = Z_95 * np.sqrt(hits * (total - hits) / total + Z_95**2 / 4)
    middle, whole = hits + Z_95**2 / 2, total + Z_95**2
    return max(float(middle - spread) / whole, 0.0), min(float(middle + spread) / whole, 1.0)


def balanced_accuracy_interval(counts: Ints) -> tuple[float, float]:
    """The 95% interval of the mean recall. On each side, the classes' distances to the ends of
    their own Wilson intervals add in squares (the MOVER method), so it holds at any size."""
    sizes = counts.sum(axis=1)
    hits, sizes = np.diagonal(counts)[sizes > 0], sizes[sizes > 0]
    recalls = hits / sizes
    ends = np.array(list(map(wilson, hits, sizes)))
    below, above = np.sqrt(((ends - recalls[:, None]) ** 2).sum(axis=0)) / len(sizes)
    return float(recalls.mean() - below), float(recalls.mean() + above)


def sign_test(wins: int, losses: int) -> float:
    """The chance that fair coins split at least this unevenly. On the rows that only one of two
    models gets right, it is McNemar's exact test."""
    n, k = wins + losses, np.arange(1, min(wins, losses) + 1)
    log_binomials = np.append(0, np.log((n - k + 1) / k).cumsum())
    return min(2 * float(np.exp(log_binomials - n * np.log(2)).sum()), 1.0)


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
