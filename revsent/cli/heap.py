"""Nudges that make glibc's malloc reuse its memory. With any other they do nothing."""


def keep_freed_memory() -> None:
    """Spare big arrays their page faults, which are a quarter of `predict`'s time.

    malloc maps each big block afresh unless it has seen a bigger one freed (see mallopt(3)). NumPy
    asks for huge pages for its big arrays, and the heap keeps that wish when they are freed. The
    change lasts as long as the process, so the library never makes it.
    """
    import numpy as np

    np.empty(31 << 20, np.uint8)
    blocks = [np.empty(28 << 20, np.uint8) for _ in range(2)]
    blocks.clear()


def keep_heap_whole() -> None:
    """Save a quarter of the memory of a long run, for a few milliseconds.

    NumPy keeps a few freed blocks of each small size for ever. Left to chance they lie all over the
    heap and split it, so they are made here, side by side.
    """
    import numpy as np

    blocks = [np.empty(size, np.uint8) for size in range(1, 1024) for _ in range(8)]
    blocks.clear()
