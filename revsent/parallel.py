"""One ordered map over threads. NumPy releases the interpreter lock while it works."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_DEFAULT_JOBS = 8  # beyond this the interpreter lock is the limit, and threads only cost memory


def available_jobs() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MAX_DEFAULT_JOBS)


@cache
def _keep_freed_memory() -> None:
    """glibc hands big blocks back to the system as they are freed, so every batch would fault its
    pages in again. Freeing one very big block raises its idea of big (see mallopt(3))."""
    np.empty(24 << 20, np.uint8)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`map(work, items)`, on several threads.

    Unlike `Executor.map` it reads only a little ahead, so memory stays flat, and it yields a result
    while the next item is still awaited, so a slow stream is answered as it arrives.
    """
    _keep_freed_memory()
    jobs = jobs or available_jobs()
    if isinstance(items, list):
        jobs = min(jobs, len(items))
    if jobs <= 1:
        yield from map(work, items)
        return

    source, reading = iter(items), threading.Lock()
    room, closed = threading.Semaphore(2 * jobs), threading.Event()
    slots: SimpleQueue[SimpleQueue[tuple[Any, BaseException | None]]] = SimpleQueue()

    def serve() -> None:
        while room.acquire() and not closed.is_set():
            slot: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
            try:
                with reading:
                    slots.put(slot)
                    item = next(source)
                slot.put((work(item), None))
            except BaseException as error:
                slot.put((None, error))
                return

    for _ in range(jobs):
        threading.Thread(target=serve, daemon=True).start()
    try:
        while True:
            result, error = slots.get().get()
            if isinstance(error, StopIteration):
                return
            if error:
                raise error
            room.release()
            yield result
    finally:
        closed.set()
        room.release(jobs)
