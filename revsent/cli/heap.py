"""A nudge that makes glibc's malloc reuse its memory. With any other it does nothing."""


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
