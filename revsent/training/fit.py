"""What either way of fitting hands back."""

from dataclasses import dataclass
from typing import Any

from revsent.arrays import Floats, Ints
from revsent.linear.logistic import Linear


@dataclass(frozen=True)
class Fit:
    linear: Linear  # over the dataset's columns, fitted on every row
    start_share: float  # how much of the starting model is added to it
    judged: Ints  # the rows that have a held-out score
    scores: Floats  # their z, each from a model that never saw the row
    notes: dict[str, Any]  # for the model file
