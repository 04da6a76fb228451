"""The order of the rows, and which of them are held out."""

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Keys, run_starts, scramble

FOLDS = 5
ENOUGH_HELD_OUT = 2000  # rows: an accuracy is then good to about ±2 points
MOST_HELD_OUT = 20_000
LARGE = 22_000  # rows, from which a tenth is enough to hold out


def shuffle(copy_keys: Keys, tie_breakers: list[Keys | Floats], seed: int) -> Ints:
    """An order that depends on the rows' content and the seed alone, with copies side by side."""
    salt = scramble(np.array([seed % 2**64], np.uint64))
    return np.lexsort((*tie_breakers, scramble(copy_keys ^ salt)))


def make_folds(copy_keys: Keys, labels: Ints, validation: float | None) -> list[Bools]:
    """Masks of held-out rows, with each class in proportion and all copies of a text together.

    By default a small set is held out a fifth at a time, and a large one only once.
    """
    starts = run_starts(copy_keys)
    turn = np.empty(len(starts), np.intp)  # the texts take turns, one class after another
    turn[labels[starts].argsort(kind="stable")] = np.arange(len(starts))
    turn = turn.repeat(np.diff(starts, append=len(labels)))
    if validation:
        folds = [np.floor((turn + 1) * validation) > np.floor(turn * validation)]
    else:
        parts = FOLDS if len(labels) < LARGE else max(2 * FOLDS, len(starts) // MOST_HELD_OUT)
        needed = int(np.ceil(ENOUGH_HELD_OUT * parts / len(starts)))
        folds = [turn % parts == part for part in range(min(needed, parts))]
    return [fold for fold in folds if fold.any() and not fold.all()]
