"""The feature matrix x, in compressed sparse rows (CSR), with SciPy's names for the parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from revsent.arrays import Bools, Floats, Ints, batches, offsets_of, ranges

CHUNK_ENTRIES = 1 << 17  # a product goes a chunk at a time, so that its scratch stays in cache


@dataclass(frozen=True)
class Matrix:
    """x[i, indices[j]] += data[j] · scale[i], for each j in indptr[i]:indptr[i + 1].

    A row may be empty, hold a column twice, or hold zeros. `scale` lets `data` be small integers.
    """

    data: NDArray[Any]  # (n_entries,)
    indices: Ints  # (n_entries,), each below `width`
    indptr: Ints  # (n_rows + 1,), from 0 to n_entries
    width: int
    scale: Floats  # (n_rows,)

    @classmethod
    def from_dense(cls, array: Floats) -> Matrix:
        n_rows, width = array.shape
        indices = np.tile(np.arange(width, dtype=np.int32), n_rows)
        return cls(array.ravel(), indices, np.arange(n_rows + 1) * width, width, np.ones(n_rows))

    @classmethod
    def hstack(cls, blocks: Sequence[Matrix]) -> Matrix:
        """The blocks side by side. In each row, the first block's entries come first."""
        blocks = [block for block in blocks if block.width] or blocks[:1]
        if len(blocks) == 1:
            return blocks[0]
        indptr = np.sum([block.indptr for block in blocks], axis=0)
        data, indices = np.empty(indptr[-1]), np.empty(indptr[-1], np.int32)
        starts, width = indptr[:-1], 0
        for block in blocks:
            places = ranges(starts, starts + block.lengths)
            data[places] = block.values()
            indices[places] = block.indices + width
            starts = starts + block.lengths
            width += block.width
        return cls(data, indices, indptr, width, np.ones(len(starts)))

    @classmethod
    def vstack(cls, blocks: Iterable[Matrix], most_entries: int | None = None) -> Matrix:
        """One block below another. They share a width and a type of data.

        Given a bound on their entries, blocks that are made one at a time are never all held at
        once. Room that is not filled costs nothing.
        """
        if most_entries is None:
            blocks = list(blocks)
            most_entries = sum(len(block.data) for block in blocks)
        filled, lengths, scales = 0, [], []
        for number, block in enumerate(blocks):
            if number == 0:
                data = np.empty(most_entries, block.data.dtype)
                indices = np.empty(most_entries, np.int32)
            room = slice(filled, filled + len(block.data))
            data[room], indices[room] = block.data, block.indices
            filled = room.stop
            lengths.append(block.lengths)
            scales.append(block.scale)
        indptr = offsets_of(np.concatenate(lengths))
        return cls(data[:filled], indices[:filled], indptr, block.width, np.concatenate(scales))

    def __len__(self) -> int:
        return len(self.scale)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def lengths(self) -> Ints:
        """How many entries each row has."""
        return self.indptr[1:] - self.indptr[:-1]

    def row_numbers(self) -> Ints:
        """The row of each entry."""
        return np.arange(len(self)).repeat(self.lengths)

    def values(self) -> Floats:
        """What each entry adds to its cell."""
        values: Floats = self.scale.repeat(self.lengths) * self.data
        return values

    def __getitem__(self, rows: slice | Bools | Ints) -> Matrix:
        """Some of the rows. A run of them shares this matrix's memory."""
        starts, ends = self.indptr[:-1][rows], self.indptr[1:][rows]
        is_run = isinstance(rows, slice) and rows.step is None and len(starts) > 0
        entries = slice(starts[0], ends[-1]) if is_run else ranges(starts, ends)
        indptr = offsets_of(ends - starts)
        return Matrix(
            self.data[entries], self.indices[entries], indptr, self.width, self.scale[rows]
        )

    def chunks(self) -> Iterator[tuple[slice, Matrix]]:
        """Runs of rows, each with its part of the matrix."""
        if len(self.data) <= 4 * CHUNK_ENTRIES:
            yield slice(None), self
        else:
            yield from ((rows, self[rows]) for rows in batches(self.indptr, CHUNK_ENTRIES))

    def __matmul__(self, weights: Floats) -> Floats:
        """xw: (n_rows, k) from (width, k), or (n_rows,) from (width,).

        Each row is summed on its own, so its score does not depend on the rest of the batch.
        It is quickest when each column of the weights is contiguous.
        """
        if weights.ndim == 2:
            return np.array([self @ column for column in weights.T]).T
        if len(self.data) > 4 * CHUNK_ENTRIES:
            return np.concatenate([x._times(weights) for _, x in self.chunks()])
        return self._times(weights)

    def _times(self, weights: Floats) -> Floats:
        products = weights.take(self.indices, mode="wrap")  # "wrap" skips a bounds check
        products *= self.data
        filled = self.lengths.nonzero()[0]  # reduceat cannot sum an empty run
        sums = np.zeros(len(self), products.dtype)
        sums[filled] = np.add.reduceat(products, self.indptr.take(filled))
        return sums * self.scale

    @property
    def T(self) -> Transposed:
        return Transposed(self)

    def astype(self, dtype: type[np.floating[Any]]) -> Matrix:
        """The same matrix in the types that NumPy would convert it to for every product."""
        return replace(self, data=self.data.astype(dtype), indices=self.indices.astype(np.intp))

    def squared(self) -> Matrix:
        """Each entry squared, which is x² where no column occurs twice in a row."""
        return replace(self, data=np.square(self.data, dtype=np.float32), scale=self.scale**2)

    def without_zeros(self) -> Matrix:
        """The same matrix in less memory."""
        kept = np.flatnonzero(self.data != 0)
        indptr = kept.searchsorted(self.indptr)
        return Matrix(self.data.take(kept), self.indices.take(kept), indptr, self.width, self.scale)

    def canonical(self) -> Matrix:
        """The same matrix with each cell that is not zero once, in order, and a scale of 1."""
        return Matrix.vstack((x._canonical() for _, x in self.chunks()), len(self.data))

    def _canonical(self) -> Matrix:
        x = self.without_zeros()
        cells, inverse = np.unique(x.row_numbers() * x.width + x.indices, return_inverse=True)
        data = np.bincount(inverse, x.values()).astype(float)
        indptr = cells.searchsorted(np.arange(len(x) + 1) * x.width)
        return Matrix(data, cells % x.width, indptr, x.width, np.ones(len(x))).without_zeros()

    def transpose(self) -> Matrix:
        """xᵀ as a matrix of its own. It takes a sort, and then multiplies quicker than `T`."""
        # Sorting each entry's number along with its column is much quicker than argsort.
        order = self.indices.astype(np.int64)
        order <<= 32
        order += np.arange(len(order), dtype=np.uint32)
        order.sort()
        indptr = order.searchsorted(np.arange(self.width + 1) << 32)
        order &= 0xFFFF_FFFF
        rows = np.arange(len(self), dtype=np.int32).repeat(self.lengths).take(order)
        data = self.data.take(order).astype(float, copy=False)
        del order
        data *= self.scale[rows]
        return Matrix(data, rows, indptr, len(self), np.ones(self.width))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.toarray(), dtype)

    def toarray(self) -> Floats:
        array = np.zeros(self.shape)
        np.add.at(array, (self.row_numbers(), self.indices), self.values())
        return array


@dataclass(frozen=True)
class Transposed:
    """xᵀ, which can only be multiplied."""

    x: Matrix

    def __matmul__(self, errors: Floats) -> Floats:
        """xᵀe: (width, k) from (n_rows, k), or (width,) from (n_rows,)."""
        if errors.ndim == 1:
            return (self @ errors[:, None])[:, 0]
        totals = np.zeros((self.x.width, errors.shape[1]), order="F")
        self.add_product(errors, out=totals)
        return totals

    def add_product(self, errors: Floats, out: Floats) -> None:
        """out += xᵀe, in time that does not grow with the columns that x leaves empty."""
        for rows, x in self.x.chunks():
            for error, totals in zip(errors[rows].T, out.T, strict=True):
                products = (error * x.scale).astype(out.dtype).repeat(x.lengths)
                products *= x.data
                np.add.at(totals, x.indices, products)
