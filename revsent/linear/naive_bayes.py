"""What counting alone says of each term: naive Bayes' weights, and step sizes for SGD."""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Floats

SMOOTHING = 1.5  # added to every class's count of a term


@dataclass(frozen=True)
class TermStatistics:
    weights: Floats  # (n_terms, k)
    step_sizes: Floats  # (n_terms,)
    class_similarity: Floats  # (k, k): how much one class learns from another's error


def log_count_ratios(counts: Floats) -> Floats:
    """r[t, c] = log(counts[t, c] + SMOOTHING), less its mean over c: (n_terms, n_classes).

    Naive Bayes scores class c by Σ x[t] log P(t | c), and P(t | c) is counts[t, c] over the class's
    total. Scaling the classes to one total makes that divisor a constant, which softmax ignores.
    """
    n_classes = counts.shape[1]
    relative_totals = n_classes * (counts.sum(axis=0) + 1) / (counts.sum() + n_classes)
    logs: Floats = np.log(counts / relative_totals + SMOOTHING)
    return logs - logs.mean(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _class_similarity(ratios: Floats, uses: Floats) -> Floats:
    """The covariance of the classes' ratios over all uses of terms, with a trace of (k - 1) / 2.

    Four and five stars favour the same terms, so multiplying by it lets each learn from the other.
    """
    n_classes = ratios.shape[1]
    covariance: Floats = np.einsum("ti,tj->ij", ratios * uses[:, None], ratios)
    covariance += 1e-9 * np.eye(n_classes)
    covariance *= (n_classes - 1) / 2 / np.trace(covariance)
    return covariance


def term_statistics(counts: Floats, term_scale: Floats) -> TermStatistics:
    """From each class's count of each term, (n_terms, n_classes).

        step size ∝ term_scale · (|r| + 0.05)^1.5 / √(uses + 1)

    A step of s on x is a step of 1 on the column √s · x, so the first factor does what NBSVM does
    by scaling each column by its r (Wang and Manning 2012). The divisor is AdaGrad's, known in
    advance: a term's squared gradients add up in proportion to its uses. The exponents were chosen
    on splits of ten training sets, in three languages and from 100 rows up.
    """
    uses, ratios = counts.sum(axis=1), log_count_ratios(counts)
    if counts.shape[1] == 2:
        similarity: Floats = np.ones((1, 1))
        weights = ratios[:, 1:] - ratios[:, :1]
        strength = np.abs(weights[:, 0])
    else:
        similarity = _class_similarity(ratios, uses)
        weights = 2 * np.einsum("ti,ij->tj", ratios, similarity)
        strength = 2 * np.sqrt(np.abs((weights * ratios).mean(axis=1)))
    step_sizes = term_scale * (strength + 0.05) ** 1.5 / np.sqrt(uses + 1)
    step_sizes *= (uses.sum() + 1e-9) / ((step_sizes * uses).sum() + 1e-9)  # 1 for the average use
    return TermStatistics(np.asfortranarray(weights * term_scale[:, None]), step_sizes, similarity)
