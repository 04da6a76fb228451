"""`featurize`'s output: the matrix x, a row a review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from revsent.arrays import Floats
from revsent.io.write.delimited import DELIMITERS
from revsent.io.write.json_lines import json_bytes, to_json
from revsent.linear.matrix import Matrix
from revsent.options import Format
from revsent.texts import Texts

NARROW = 1024  # columns, up to which a batch is written as one array
Row = tuple[list[int], list[str]]  # the columns and values of the cells that are not zero


def _exact(values: Floats) -> list[str]:
    """Each number in full, and whole ones without a point. Most repeat, so each is written once."""
    distinct, inverse = np.unique(values, return_inverse=True)
    numbers = [repr(value).removesuffix(".0") for value in distinct.tolist()]
    return [numbers[index] for index in inverse.tolist()]


def _sparse_rows(x: Matrix) -> Iterator[Row]:
    x = x.canonical()
    places, numbers = x.indices.tolist(), _exact(x.data)
    return ((places[start:end], numbers[start:end]) for start, end in pairwise(x.indptr.tolist()))


def _delimited(x: Matrix, delimiter: str) -> Iterator[bytes]:
    """Every cell. A row of terms is very wide, so those come one at a time."""
    if x.width <= NARROW:
        cells = _exact(x.toarray().ravel())
        lines = (cells[start : start + x.width] for start in range(0, len(cells), x.width))
        yield "".join(delimiter.join(line) + "\n" for line in lines).encode()
        return
    zero = "0" + delimiter  # a run of them at once is five times as quick as a cell at a time
    for columns, values in _sparse_rows(x):
        pieces = []
        done = 0
        for column, value in zip(columns, values, strict=True):
            pieces += [zero * (column - done), value, delimiter]
            done = column + 1
        pieces.append(zero * (x.width - done))
        yield ("".join(pieces).removesuffix(delimiter) + "\n").encode()


def _svmlight(x: Matrix, labels: Iterator[int]) -> Iterator[str]:
    """Columns count from 1."""
    for row in _sparse_rows(x):
        cells = [f" {column + 1}:{value}" for column, value in zip(*row, strict=True)]
        yield f"{next(labels)}{''.join(cells)}\n"


def _json_lines(x: Matrix, texts: Texts, names: Sequence[str], terms: int) -> Iterator[str]:
    """A term is listed only where it occurs. The columns after the terms are always listed."""
    x = x.canonical()
    columns = x.indices.tolist()
    numbers = [int(value) if value % 1 == 0 else value for value in x.data.tolist()]
    zeros = dict.fromkeys(range(terms, x.width), 0)
    for text, (start, end) in zip(texts.strings(), pairwise(x.indptr.tolist()), strict=True):
        values = zeros | dict(zip(columns[start:end], numbers[start:end], strict=True))
        features = {names[column]: values[column] for column in sorted(values)}
        yield to_json({"text": text, "features": features}) + "\n"


def rows(
    format: str,
    names: Sequence[str],
    batches: Iterable[tuple[Texts, Matrix]],
    labels: Iterator[int],
    terms: int,
) -> Iterator[bytes]:
    """Only svmlight uses the labels."""
    for texts, x in batches:
        if format == Format.JSONL:
            yield json_bytes("".join(_json_lines(x, texts, names, terms)))
        elif format == Format.SVMLIGHT:
            yield "".join(_svmlight(x, labels)).encode()
        else:
            yield from _delimited(x, DELIMITERS[format])
