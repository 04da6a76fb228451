"""Nudges that make glibc's malloc reuse its memory. With any other they do nothing."""

from functools import cache

import numpy as np


@cache
def widen_heap() -> None:
    """Spare big arrays their page faults. Memory that is never touched costs nothing.

    malloc maps each big block afresh unless it has seen a bigger one freed (see mallopt(3)). NumPy
    asks for huge pages for its big arrays, and the heap keeps that wish when they are freed.
    """
    np.empty(31 << 20, np.uint8)
    blocks = [np.empty(28 << 20, np.uint8) for _ in range(2)]
    blocks.clear()


@cache
def prepare_heap() -> None:
    """Keep the heap small over many batches. It takes a few milliseconds.

    NumPy keeps a few freed blocks of each small size for ever. Left to chance they lie all over the
    heap and split it, so they are made here, side by side.
    """
    widen_heap()
    blocks = [np.empty(size, np.uint8) for size in range(1, 1024) for _ in range(8)]
    blocks.clear()
