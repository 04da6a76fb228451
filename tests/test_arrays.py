import numpy as np
import pytest

from revsent.arrays import covered, first_uses, ranges, runs, sparse_nonzero


@pytest.mark.parametrize("count", [0, 3, 2000])
def test_runs_short_and_long_agree_with_slices(count):
    random = np.random.default_rng(count)
    values = random.random(10_000)
    starts, ends = np.sort(random.integers(0, 10_000, 2 * count)).reshape(-1, 2).T
    places = [place for span in map(range, starts, ends) for place in span]
    assert ranges(starts, ends).tolist() == places
    assert np.flatnonzero(covered(starts, ends, 10_000)).tolist() == places
    assert runs(values, starts, ends).tolist() == values[places].tolist()


@pytest.mark.parametrize("size", [0, 1, 500])
def test_first_uses_agree_with_a_list(size):
    keys = np.random.default_rng(size).integers(0, 40, size).astype(np.uint64)
    assert first_uses(keys).tolist() == list(map(keys.tolist().index, keys.tolist()))


@pytest.mark.parametrize("size", [0, 100, 32_768, 50_003])
@pytest.mark.parametrize("share", [0, 0.001, 0.05, 0.5, 1])
def test_sparse_nonzero_is_nonzero(size, share):
    mask = np.random.default_rng(size).random(size + 1) < share
    mask[-1] = True
    assert sparse_nonzero(mask[1:]).tolist() == np.flatnonzero(mask[1:]).tolist()
