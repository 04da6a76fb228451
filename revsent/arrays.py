"""Array types, and the few moves on runs of an array that stand in for Python loops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Keys = NDArray[np.uint64]  # evenly spread 64-bit hashes
Strings = NDArray[np.str_]


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where runs of these lengths begin, and where the last one ends: [2, 3] → [0, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, ends: Ints) -> Ints:
    """Every index in the half-open ranges: [1, 7], [3, 10] → [1, 2, 7, 8, 9]."""
    lengths = ends - starts
    indices: Ints = (ends - lengths.cumsum()).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def runs(values: NDArray[Any], starts: Ints, ends: Ints) -> NDArray[Any]:
    """`values[ranges(starts, ends)]`. Long runs are quicker to copy one by one."""
    if (ends - starts).sum() <= 100 * len(starts):
        return values.take(ranges(starts, ends))
    return np.concatenate([values[run] for run in map(slice, starts.tolist(), ends.tolist())])


def covered(starts: Ints, ends: Ints, size: int) -> Bools:
    """A mask that is true inside ordered, disjoint ranges. Quicker than `ranges` for long ones."""
    edges = np.empty(2 * len(starts) + 2, np.intp)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 0, starts, ends, size
    inside = np.zeros(len(edges) - 1, bool)
    inside[1::2] = True
    return inside.repeat(edges[1:] - edges[:-1])


def sparse_nonzero(mask: Bools) -> Ints:
    """`mask.nonzero()[0]`, for a mask that is seldom true. It first finds the eights of bytes that
    are not all zero, which saves 8% of `predict`'s time on long reviews."""
    if len(mask) < 32_768:
        return mask.nonzero()[0]
    whole = len(mask) - len(mask) % 8
    eights = mask[:whole].view(np.uint64)
    busy = (eights != 0).nonzero()[0]
    if len(busy) > 0.6 * len(eights):
        return mask.nonzero()[0]
    places = eights.take(busy, mode="wrap").view(bool).nonzero()[0]
    skipped = (busy - np.arange(len(busy))) << 3  # bytes, before each busy eight
    places += skipped.take(places >> 3, mode="wrap")
    tail = mask[whole:].nonzero()[0]
    return np.concatenate([places, tail + whole]) if len(tail) else places


def batches(offsets: Ints, size: int) -> list[slice]:
    """Consecutive rows in groups of about `size` items. A row is never split."""
    cuts = offsets.searchsorted(np.arange(size, offsets[-1], size)).tolist()
    edges = sorted({0, *cuts, len(offsets) - 1})
    return list(map(slice, edges, edges[1:]))


def run_starts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins: [5, 5, 8] → [0, 2]."""
    fresh = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=fresh[1:])
    return fresh.nonzero()[0]


def first_uses(keys: Keys) -> Ints:
    """For each key, where it first occurs: [5, 8, 5] → [0, 1, 0]."""
    order = keys.argsort()  # np.unique would do, but its stable sort is slower
    starts = run_starts(keys.take(order))
    first = np.empty_like(order)
    first[order] = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=len(keys)))
    return first


def byte_set(members: bytes) -> Bools:
    """A lookup table from a byte to whether it is one of these."""
    table = np.zeros(256, bool)
    table[list(members)] = True
    return table


def scramble(values: Keys, scratch: Keys | None = None) -> Keys:
    """Spread 64-bit values evenly, in place. Both steps are reversible, so none collide."""
    values *= _GOLDEN
    values ^= np.right_shift(values, _HALF, out=scratch)
    return values


_GOLDEN, _HALF = np.array(0x9E3779B97F4A7C15, np.uint64), np.array(32, np.uint64)
