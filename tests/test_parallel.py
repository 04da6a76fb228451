import gc
import os
import signal
import sys
import time
import weakref
from itertools import count

import numpy as np
import pytest

from revsent.errors import RevsentError
from revsent.parallel import forked_map, ordered_map, read_ahead, sort_in_place

maps = pytest.mark.parametrize("mapper", [ordered_map, forked_map])


@pytest.fixture(autouse=True)
def can_fork(monkeypatch):
    """The encoder's library, which other tests load, would turn processes into threads."""
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)


@maps
@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_results_come_in_order_whatever_their_size_and_pace(mapper, jobs):
    def work(item):
        time.sleep(0.002 * (len(item) % 3))
        return item.upper()

    sizes = np.random.default_rng(jobs).integers(0, 200_000, 26)
    items = [bytes([ord("a") + number]) * size for number, size in enumerate(sizes)]
    assert list(mapper(work, iter(items), jobs)) == [item.upper() for item in items]


@maps
@pytest.mark.parametrize("failing", ["reader", "worker"])
def test_an_error_comes_after_every_earlier_result(mapper, failing):
    def check(item):
        if item == 9:
            raise RevsentError("row 9")
        return item

    work, items = (check, count()) if failing == "worker" else (abs, map(check, count()))
    results = []
    with pytest.raises(RevsentError, match="row 9"):
        results.extend(mapper(work, items, 2))
    assert results == list(range(9))


@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="only Linux forks")
def test_a_killed_worker_is_an_error_and_not_a_shorter_output():
    parent = os.getpid()

    def work(item):
        assert item < 2 or os.getpid() != parent
        if item == 7:
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    with pytest.raises(MemoryError):
        list(forked_map(work, range(20), 2))


@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="only Linux forks")
def test_the_most_jobs_stay_within_the_usual_limit_on_open_files():
    for _ in forked_map(abs, range(4), 256):
        assert len(os.listdir("/proc/self/fd")) < 1024


def test_reading_ahead_is_bounded():
    source = count()
    items = read_ahead(source, 3)
    assert next(items) == 0
    time.sleep(0.05)
    assert next(source) <= 4


def test_a_pool_lets_go_of_its_arrays_without_a_garbage_collection():
    def use():
        array = np.zeros(3)
        list(ordered_map(lambda index: array[index], [0, 1, 2], 2))
        return weakref.ref(array)

    gc.disable()
    try:
        kept, deadline = use(), time.monotonic() + 5
        while kept() is not None and time.monotonic() < deadline:  # its threads end a little later
            time.sleep(0.001)
        assert kept() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("size", [0, 10, 200_001])
def test_sorting_in_halves(size):
    values = np.random.default_rng(size).integers(0, 1000, size)
    expected = np.sort(values)
    sort_in_place(values, 2)
    assert (values == expected).all()
