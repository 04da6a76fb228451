"""The names of the sentiment classes, and what order a model's classes lie in."""

import re

import numpy as np

from revsent.arrays import Floats

NEGATIVE, NEUTRAL, POSITIVE = POLARITIES = ("negative", "neutral", "positive")


def leaning(classes: tuple[str, ...]) -> Floats | None:
    """Where each class lies from negative (-1) to positive (1), if they lie on such a line."""
    if set(classes) <= set(POLARITIES):
        return np.array([POLARITIES.index(name) - 1.0 for name in classes])
    stars = stars_of(classes)
    if stars is None or not np.ptp(stars):
        return None
    return 2 * (stars - stars.min()) / np.ptp(stars) - 1  # type: ignore[no-any-return]


def tones_of(classes: tuple[str, ...]) -> list[str] | None:
    """Whether each class is negative, neutral or positive. On 1 to 10, 5 and 6 are neutral."""
    lean = leaning(classes)
    if lean is None:
        return None
    return [NEUTRAL if abs(side) < 0.12 else POSITIVE if side > 0 else NEGATIVE for side in lean]


def stars_of(classes: tuple[str, ...]) -> Floats | None:
    """The classes' values, if they are all numbers."""
    numeric = all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", name) for name in classes)
    return np.array(classes, float) if numeric else None
