import gc
import time
import weakref
from itertools import count
from threading import Event

import numpy as np
import pytest

from revsent.errors import RevsentError
from revsent.parallel import ordered_map, sort_in_place


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_results_come_in_order_whatever_their_size_and_pace(jobs):
    def work(item):
        time.sleep(0.002 * (len(item) % 3))
        return item.upper()

    sizes = np.random.default_rng(jobs).integers(0, 200_000, 26)
    items = [bytes([ord("a") + number]) * size for number, size in enumerate(sizes)]
    assert list(ordered_map(work, iter(items), jobs)) == [item.upper() for item in items]


@pytest.mark.parametrize("failing", ["reader", "worker"])
def test_an_error_comes_after_every_earlier_result(failing):
    def check(item):
        if item == 9:
            raise RevsentError("row 9")
        return item

    work, items = (check, count()) if failing == "worker" else (abs, map(check, count()))
    results = []
    with pytest.raises(RevsentError, match="row 9"):
        results.extend(ordered_map(work, items, 2))
    assert results == list(range(9))


def test_reading_ahead_is_bounded():
    source = count()
    results = ordered_map(abs, source, 2)
    assert next(results) == 0
    time.sleep(0.05)
    assert next(source) <= 4


def test_a_result_comes_while_the_next_item_is_awaited():
    answered = Event()

    def slow_stream():
        yield -1
        assert answered.wait(10)
        yield -2

    results = ordered_map(abs, slow_stream(), 2)
    assert next(results) == 1
    answered.set()
    assert list(results) == [2]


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
