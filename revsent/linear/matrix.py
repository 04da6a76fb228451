"""The feature matrix x: a sparse block of terms, beside a dense block of numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from revsent.arrays import Bools, Bytes, Floats, Ints, batches, offsets_of, runs

BATCH_ENTRIES = 1 << 17  # products over a large matrix go a piece at a time, to stay in cache


@dataclass(frozen=True)
class Matrix:
    """Row i owns the entries `offsets[i]:offsets[i + 1]`, and each adds `count · scale[i]` to
    its column. A column can occur twice in a row. An entry with a count of 0 is a placeholder:
    it lets a tokenizer's output be used as it is, and keeps every row from being empty.
    """

    columns: Ints  # (n_entries,)
    counts: Bytes  # (n_entries,)
    offsets: Ints  # (n_rows + 1,)
    scale: Floats  # (n_rows,)
    terms: int  # the width of the sparse block, whose columns come first
    dense: Floats  # (n_rows, n_dense)

    @classmethod
    def of_dense(cls, dense: Floats) -> Matrix:
        rows = len(dense)
        columns, counts = np.zeros(rows, np.intp), np.zeros(rows, np.uint8)
        return cls(columns, counts, np.arange(rows + 1), np.ones(rows), 0, dense)

    @classmethod
    def stack(cls, parts: Iterable[Matrix], most_entries: int) -> Matrix:
        """One matrix from many, without holding both. Room that is not filled costs nothing."""
        columns, counts = np.empty(most_entries, np.int32), np.empty(most_entries, np.uint8)
        filled, lengths, scales, dense = 0, [], [], []
        for part in parts:
            room = slice(filled, filled := filled + len(part.columns))
            columns[room], counts[room] = part.columns, part.counts
            lengths.append(part.lengths)
            scales.append(part.scale)
            dense.append(part.dense)
        offsets, scale = offsets_of(np.concatenate(lengths)), np.concatenate(scales)
        return cls(columns[:filled], counts[:filled], offsets, scale, part.terms, np.vstack(dense))

    def __len__(self) -> int:
        return len(self.scale)

    @property
    def width(self) -> int:
        return self.terms + int(self.dense.shape[1])

    @property
    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def values(self) -> Floats:
        """What each entry adds to its column."""
        return self.scale.repeat(self.lengths) * self.counts

    def compact(self) -> Matrix:
        """The same matrix with only one placeholder a row."""
        keep = self.counts > 0
        keep[self.offsets[1:] - 1] = True
        kept = keep.nonzero()[0]
        columns, counts = self.columns.take(kept, mode="wrap"), self.counts.take(kept, mode="wrap")
        offsets = kept.searchsorted(self.offsets)
        columns[offsets[1:] - 1] %= self.terms  # a placeholder may lie just beyond the terms
        return replace(self, columns=columns, counts=counts, offsets=offsets)

    def __getitem__(self, rows: slice | Bools) -> Matrix:
        starts, ends = self.offsets[:-1][rows], self.offsets[1:][rows]
        if isinstance(rows, slice):
            columns, counts = self.columns[starts[0] : ends[-1]], self.counts[starts[0] : ends[-1]]
        else:
            columns, counts = runs(self.columns, starts, ends), runs(self.counts, starts, ends)
        offsets = offsets_of(ends - starts)
        return Matrix(columns, counts, offsets, self.scale[rows], self.terms, self.dense[rows])

    def pieces(self) -> list[tuple[slice, Matrix]]:
        if len(self.columns) <= 4 * BATCH_ENTRIES:
            return [(slice(None), self)]
        return [(rows, self[rows]) for rows in batches(self.offsets, BATCH_ENTRIES)]

    def __matmul__(self, weights: Floats) -> Floats:
        """xw: (n_rows, k) from (width, k). Fastest when each column of weights is contiguous.

        Each row is summed on its own, so its score does not depend on the rest of the batch.
        """
        z = np.zeros((len(self), weights.shape[1]), order="F")
        for rows, x in self.pieces():
            for k, w in enumerate(weights.T):
                if x.terms:
                    parts = w.take(x.columns, mode="wrap")
                    parts *= x.counts
                    z[rows, k] = np.add.reduceat(parts, x.offsets[:-1]) * x.scale
                if x.dense.size:
                    z[rows, k] += np.einsum("ij,j->i", x.dense, w[x.terms : x.width])
        return z

    def transposed_times(self, errors: Floats, power: int = 1) -> Floats:
        """xᵀ·errors: (width, k) from (n_rows, k). x is raised to `power` by entry."""
        out = np.zeros((self.width, errors.shape[1]), order="F")
        for rows, x in self.pieces():
            counts, lengths = x.counts if power == 1 else x.counts**power, x.lengths
            for error, total in zip(errors[rows].T, out.T, strict=True):
                if x.terms:
                    parts = (error * x.scale**power).repeat(lengths)
                    parts *= counts
                    np.add.at(total, x.columns, parts)
                if x.dense.size:
                    dense = x.dense if power == 1 else x.dense**power
                    total[x.terms :] += np.einsum("ij,i->j", dense, error)
        return out

    def totals(self, amounts: Floats) -> Floats:
        """The terms' part of xᵀ·amounts, (terms, k) from (n_rows, k), where most amounts are 0.

        A pass uses up the first amount left in each row, whichever of the k it is, by moving the
        row's entries to that one's own range of columns. One amount a row needs one pass, not k.
        """
        totals, left = np.zeros(amounts.shape[1] * self.terms, np.float32), amounts.copy()
        while left.any():
            cells = np.arange(len(self)), (left != 0).argmax(axis=1)
            shifts, sizes = cells[1] * self.terms, (left[cells] * self.scale).astype(np.float32)
            for rows, x in self.pieces():
                columns, parts = shifts[rows].repeat(x.lengths), sizes[rows].repeat(x.lengths)
                columns += x.columns
                parts *= x.counts
                np.add.at(totals, columns, parts)
            left[cells] = 0
        return totals.reshape(-1, self.terms).T.astype(float)

    def cells(self, dense_zeros: bool = False) -> tuple[Ints, Ints, Floats]:
        """The offsets, columns and values of the non-zero cells: each once, in order."""
        used = self.counts > 0
        rows = np.arange(len(self)).repeat(self.lengths)
        dense_rows, dense_columns = ((self.dense != 0) | dense_zeros).nonzero()
        sparse_cells = (rows * self.width + self.columns)[used]
        cells = np.concatenate([sparse_cells, dense_rows * self.width + self.terms + dense_columns])
        values = np.concatenate([self.values()[used], self.dense[dense_rows, dense_columns]])
        cells, inverse = np.unique(cells, return_inverse=True)
        offsets = cells.searchsorted(np.arange(len(self) + 1) * self.width)
        return offsets, cells % self.width, np.bincount(inverse, values).astype(float)
