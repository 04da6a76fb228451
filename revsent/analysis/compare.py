"""Two models on the same reviews, and whether their difference is more than chance."""

from dataclasses import dataclass

import numpy as np

from revsent.analysis.evaluate import Evaluation, evaluate_rows
from revsent.linear import metrics
from revsent.model import Model
from revsent.reviews import Reviews

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Difference:
    """The second model's figures less the first's."""

    accuracy: float
    balanced_accuracy: float
    log_loss: float
    only_first: int  # rows that only the first model gets right
    only_second: int
    p_value: float  # McNemar's exact test, of those two counts
    significant: bool


@dataclass(frozen=True)
class Comparison:
    models: list[Evaluation]
    difference: Difference


def compare(
    first: Model, second: Model, reviews: Reviews, mistakes: int = 0, jobs: int | None = None
) -> Comparison:
    a, a_is_right = evaluate_rows(first, reviews, mistakes, jobs)
    b, b_is_right = evaluate_rows(second, reviews, mistakes, jobs)
    only_first = int(np.count_nonzero(a_is_right & ~b_is_right))
    only_second = int(np.count_nonzero(b_is_right & ~a_is_right))
    p_value = metrics.sign_test(only_first, only_second)
    difference = Difference(
        accuracy=b.accuracy - a.accuracy,
        balanced_accuracy=b.balanced_accuracy - a.balanced_accuracy,
        log_loss=b.log_loss - a.log_loss,
        only_first=only_first,
        only_second=only_second,
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
    )
    return Comparison([a, b], difference)
