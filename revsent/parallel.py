"""An ordered map over threads or processes. Results never depend on how many there are."""

import io
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, cycle, islice
from queue import SimpleQueue
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from revsent.heap import prepare_heap

Item = TypeVar("Item")
Result = TypeVar("Result")
Outcome = tuple[Any, BaseException | None]

MAX_DEFAULT_JOBS = 8  # one reader cannot feed more, and each costs memory
MAX_WORKERS = 64  # processes; each takes seven open files, and the usual limit is 1,024
BEFORE_FORKING = 2  # items; a last line with no newline is a second one

# Not StopIteration: its traceback would keep the work's arrays alive until a garbage collection.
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
    jobs = jobs or available_jobs()
    if isinstance(items, list) and len(items) < 2:
        jobs = 1
    else:
        prepare_heap()
    return _on_threads(work, items, jobs, 2 * jobs) if jobs > 1 else map(work, items)


def sort_in_place(values: NDArray[Any], jobs: int | None) -> None:
    """With the small values parted from the large, each half can be sorted on its own thread."""
    parts = [values]
    if len(values) > 100_000 and (jobs or available_jobs()) > 1:
        values.partition(middle := len(values) // 2)
        parts = [values[:middle], values[middle:]]
    list(ordered_map(np.ndarray.sort, parts, 2))


def read_ahead(items: Iterable[Item], most: int) -> Iterator[Item]:
    """The same items. A thread fetches up to `most` of them before they are asked for."""
    return _on_threads(lambda item: item, items, 1, most)


def _on_threads(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, ahead: int
) -> Iterator[Result]:
    source, reading = iter(items), threading.Lock()
    room, closed = threading.Semaphore(ahead), threading.Event()
    slots: SimpleQueue[SimpleQueue[Outcome]] = SimpleQueue()

    def serve() -> None:
        while room.acquire() and not closed.is_set():
            slot: SimpleQueue[Outcome] = SimpleQueue()
            try:
                with reading:
                    slots.put(slot)
                    item = next(source, _END)
                slot.put((_END if item is _END else work(item), None))
            except BaseException as error:
                slot.put((None, error))
                break
            if item is _END:
                break

    try:
        for _ in range(jobs):
            threading.Thread(target=serve, daemon=True).start()
    except RuntimeError:  # there is no room for its stack
        raise MemoryError from None
    try:
        while True:
            result, error = slots.get().get()
            if result is _END:
                return
            if error:
                raise error
            room.release()
            yield result
    finally:
        closed.set()
        room.release(jobs)


class _Channel:
    """Values from one process to another. Each goes into a file in memory, and a byte on a pipe
    (the bell) says so. With two files, one can be filled while the other is still in use."""

    def __init__(self) -> None:
        self._files = cycle([io.FileIO(os.memfd_create("revsent"), "w+") for _ in range(2)])
        self._ear, self.bell = map(io.FileIO, os.pipe(), "rw")

    def put(self, value: Any) -> None:
        (file := next(self._files)).seek(0)
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        self.bell.write(b"!")

    def get(self) -> Any:
        if not self._ear.read(1):
            raise MemoryError  # the usual reason that a process is killed
        (file := next(self._files)).seek(0)
        return pickle.load(file)


class _Worker(Generic[Item, Result]):
    """A forked copy of this process, which may be sent two items at a time."""

    def __init__(
        self, work: Callable[[Item], Result], others: list["_Worker[Item, Result]"]
    ) -> None:
        self._items, self._results = _Channel(), _Channel()
        self._pid = os.fork()
        if self._pid == 0:
            try:  # it ends when no process can ring for it, however the parent ends
                os.closerange(0, 2)
                for worker in (self, *others):
                    worker._items.bell.close()
                while True:
                    self._results.put(_attempt(work, self._items.get()))
            finally:
                os._exit(0)
        self._results.bell.close()

    def send(self, item: Item) -> Self:
        self._items.put(item)
        return self

    def result(self) -> Result:
        """Of the oldest item that it was sent."""
        result: Result
        result, error = self._results.get()
        if error:
            raise error
        return result

    def stop(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)


def _attempt(work: Callable[[Item], Result], item: Item) -> Outcome:
    try:
        return work(item), None
    except Exception as error:
        return None, error


def forked_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`ordered_map` on processes, which never wait for the interpreter lock.

    It is for the command line: a library cannot know that its host is safe to fork. A small input
    is done before any process starts.
    """
    source, jobs = iter(items), min(jobs or available_jobs(), MAX_WORKERS)
    yield from map(work, islice(source, BEFORE_FORKING))
    if not (following := list(islice(source, 1))):
        return
    source = chain(following, source)
    can_fork = hasattr(os, "memfd_create") and "onnxruntime" not in sys.modules  # it has threads
    if jobs == 1 or not can_fork:
        yield from ordered_map(work, source, jobs)
        return

    workers: list[_Worker[Item, Result]] = []
    try:
        for _ in range(jobs):
            workers.append(_Worker(work, workers))
        # A channel holds two values, so no worker may have a third item. Those that are out are
        # the ones read ahead, and the one whose result is being collected.
        busy = map(_Worker.send, cycle(workers), source)
        yield from map(_Worker.result, read_ahead(busy, 2 * jobs - 1))
    finally:
        for worker in workers:
            worker.stop()
