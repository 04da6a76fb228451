"""An ordered map over threads or processes. Results never depend on how many there are."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from revsent.heap import prepare_heap

Item = TypeVar("Item")
Result = TypeVar("Result")
Outcome = tuple[Any, BaseException | None]

MAX_DEFAULT_JOBS = 8  # one reader cannot feed more, and each costs memory
BEFORE_FORKING = 2  # items; a last line with no newline is a second one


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
    if jobs <= 1:
        yield from map(work, items)
        return

    source, reading = iter(items), threading.Lock()
    room, closed = threading.Semaphore(2 * jobs), threading.Event()
    slots: SimpleQueue[SimpleQueue[Outcome]] = SimpleQueue()

    def serve() -> None:
        while room.acquire() and not closed.is_set():
            slot: SimpleQueue[Outcome] = SimpleQueue()
            try:
                with reading:
                    slots.put(slot)
                    item = next(source)
                slot.put((work(item), None))
            except BaseException as error:
                slot.put((None, error))
                return

    try:
        for _ in range(jobs):
            threading.Thread(target=serve, daemon=True).start()
    except RuntimeError:  # there is no room for its stack
        raise MemoryError from None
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


class _Worker(Generic[Item, Result]):
    """A forked copy of this process. Items and results pass through a file in memory, and a byte
    on a socket says whose turn it is."""

    def __init__(
        self, work: Callable[[Item], Result], others: list["_Worker[Item, Result]"]
    ) -> None:
        import socket

        self._shared = open(os.memfd_create("revsent"), "w+b", buffering=0)  # noqa: SIM115
        self._bell, theirs = socket.socketpair()
        self._pid = os.fork()
        if self._pid == 0:
            try:  # it ends when its socket closes, however the parent ends
                for number in (0, 1, *(worker._bell.detach() for worker in (self, *others))):
                    os.close(number)
                self._bell = theirs
                while True:
                    self._send(_attempt(work, self._receive()))
            finally:
                os._exit(0)
        theirs.close()

    def _send(self, value: Any) -> None:
        self._shared.seek(0)
        pickle.dump(value, self._shared, pickle.HIGHEST_PROTOCOL)
        self._bell.send(b"!")

    def _receive(self) -> Any:
        if not self._bell.recv(1):
            raise MemoryError  # the usual reason that a process is killed
        self._shared.seek(0)
        return pickle.load(self._shared)

    def __call__(self, item: Item) -> Result:
        self._send(item)
        result: Result
        result, error = self._receive()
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
    source, jobs = iter(items), jobs or available_jobs()
    yield from map(work, islice(source, BEFORE_FORKING))
    if not (following := list(islice(source, 1))):
        return
    source = chain(following, source)
    can_fork = hasattr(os, "memfd_create") and "onnxruntime" not in sys.modules  # it has threads
    if jobs == 1 or not can_fork:
        yield from ordered_map(work, source, jobs)
        return

    workers: list[_Worker[Item, Result]] = []
    idle: SimpleQueue[_Worker[Item, Result]] = SimpleQueue()

    def delegate(item: Item) -> Result:
        worker = idle.get()
        try:
            return worker(item)
        finally:
            idle.put(worker)

    try:
        for _ in range(jobs):
            workers.append(_Worker(work, workers))
            idle.put(workers[-1])
        yield from ordered_map(delegate, source, jobs + 1)  # one reads while the others wait
    finally:
        for worker in workers:
            worker.stop()
