"""`featurize`'s output: the matrix x, a row a review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from json.encoder import encode_basestring

import numpy as np

from revsent.arrays import Floats
from revsent.io.write.writers import DELIMITERS, as_cells, json_bytes, written
from revsent.linear.matrix import Matrix
from revsent.options import Format
from revsent.texts import Texts

Row = tuple[list[int], list[str]]  # the columns and values of the cells that are not zero


def _exact(values: Floats) -> list[str]:
    """Each number in full, and whole ones without a point. Most repeat, so each is written once."""
    distinct, inverse = np.unique(values, return_inverse=True)
    numbers = [repr(value).removesuffix(".0") for value in distinct.tolist()]
    return np.array(numbers, object)[inverse].tolist()  # type: ignore[no-any-return]


def _sparse_rows(x: Matrix, zeros_too: bool = False) -> Iterator[Row]:
    """With `zeros_too`, the dense block's zeros are kept."""
    offsets, columns, values = x.cells(zeros_too)
    places, numbers = columns.tolist(), _exact(values)
    return ((places[start:end], numbers[start:end]) for start, end in pairwise(offsets.tolist()))


def header(names: Sequence[str], delimiter: str) -> bytes:
    return written(as_cells([names], delimiter), neutralise=True).data


def _delimited(x: Matrix, delimiter: str) -> Iterator[bytes]:
    """Every cell. A row of terms is very wide, so those come one at a time."""
    if not x.terms:
        cells = iter(_exact(x.dense.ravel()))
        yield ("\n".join(map(delimiter.join, zip(*[cells] * x.width, strict=True))) + "\n").encode()
        return
    zero = "0" + delimiter
    for columns, values in _sparse_rows(x):
        zeros = [zero * (after - before - 1) for before, after in pairwise([-1, *columns, x.width])]
        line = "".join(map(f"{{}}{{}}{delimiter}".format, zeros, values)) + zeros[-1]
        yield (line[:-1] + "\n").encode()


def _svmlight(x: Matrix, labels: Iterator[int]) -> Iterator[str]:
    """Columns count from 1."""
    for row in _sparse_rows(x):
        cells = [f" {column + 1}:{value}" for column, value in zip(*row, strict=True)]
        yield f"{next(labels)}{''.join(cells)}\n"


def _json_lines(x: Matrix, texts: Texts, keys: Sequence[str]) -> Iterator[str]:
    for text, row in zip(texts.strings(), _sparse_rows(x, zeros_too=True), strict=True):
        cells = [keys[column] + value for column, value in zip(*row, strict=True)]
        yield f'{{"text": {encode_basestring(text)}, "features": {{{", ".join(cells)}}}}}\n'


def rows(
    format: str,
    names: Sequence[str],
    batches: Iterable[tuple[Texts, Matrix]],
    labels: Iterator[int],
) -> Iterator[bytes]:
    """Only svmlight uses the labels."""
    keys = [f"{encode_basestring(name)}: " for name in names] if format == Format.JSONL else []
    for texts, x in batches:
        if format == Format.JSONL:
            yield json_bytes("".join(_json_lines(x, texts, keys)))
        elif format == Format.SVMLIGHT:
            yield "".join(_svmlight(x, labels)).encode()
        else:
            yield from _delimited(x, DELIMITERS[format])
