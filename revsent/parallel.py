"""An ordered map over threads. Results never depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import Event
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_DEFAULT_JOBS = 8  # one reader cannot feed more, and each costs memory
_END: Any = object()


def available_jobs() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MAX_DEFAULT_JOBS)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`map(work, items)`, on threads. NumPy releases the interpreter lock while it works.

    Unlike `Executor.map` it reads only a little ahead, so memory stays flat, and it yields a result
    while the next item is still awaited, so a slow stream is answered as it arrives.
    """
    is_one = isinstance(items, list) and len(items) < 2
    jobs = 1 if is_one else jobs or available_jobs()
    return map(work, items) if jobs == 1 else _on_threads(work, iter(items), jobs)


def _on_threads(
    work: Callable[[Item], Result], items: Iterator[Item], jobs: int
) -> Iterator[Result]:
    """Each task waits for its turn to read an item, passes the turn on, and then works."""
    from concurrent.futures import Future, ThreadPoolExecutor

    def task(turn: Event, next_turn: Event) -> Any:
        turn.wait()
        try:
            item = next(items, _END)
        finally:
            next_turn.set()
        return _END if item is _END else work(item)

    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[Result]] = deque()
    turn = Event()
    turn.set()
    try:
        while True:
            while len(pending) < 2 * jobs:
                next_turn = Event()
                pending.append(pool.submit(task, turn, next_turn))
                turn = next_turn
            result = pending.popleft().result()
            if result is _END:
                return
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # a task may be waiting on a silent pipe


def sort_in_place(values: NDArray[Any], jobs: int | None) -> None:
    """With the small values parted from the large, each half can be sorted on its own thread."""
    parts = [values]
    if len(values) > 100_000 and (jobs or available_jobs()) > 1:
        middle = len(values) // 2
        values.partition(middle)
        parts = [values[:middle], values[middle:]]
    list(ordered_map(np.ndarray.sort, parts, 2))
