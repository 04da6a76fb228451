import numpy as np
import pytest

from revsent.arrays import covered, ranges, rare, runs


@pytest.mark.parametrize("size", [0, 100, 8192, 50_003])
@pytest.mark.parametrize("share", [0, 0.001, 0.05, 0.5, 1])
def test_rare_is_nonzero(size, share):
    mask = np.random.default_rng(size).random(size + 1) < share
    mask[-1] = True
    assert rare(mask[1:]).tolist() == np.flatnonzero(mask[1:]).tolist()


@pytest.mark.parametrize("count", [0, 3, 2000])
def test_runs_short_and_long_agree_with_slices(count):
    random = np.random.default_rng(count)
    values = random.random(10_000)
    starts, ends = np.sort(random.integers(0, 10_000, 2 * count)).reshape(-1, 2).T
    places = [place for span in map(range, starts, ends) for place in span]
    assert ranges(starts, ends).tolist() == places
    assert np.flatnonzero(covered(starts, ends, 10_000)).tolist() == places
    assert runs(values, starts, ends).tolist() == values[places].tolist()
