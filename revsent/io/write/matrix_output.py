"""`featurize`'s output: the matrix x, a row a review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from json.encoder import encode_basestring

import numpy as np

from revsent.arrays import Floats
from revsent.io.write.delimited import DELIMITERS, csv_lines, guarded
from revsent.io.write.json_lines import json_bytes
from revsent.linear.matrix import Matrix
from revsent.options import Format
from revsent.texts import Texts

NARROW = 1024  # columns, up to which a batch is written as one array
Row = tuple[list[int], list[str]]  # the columns and values of the cells that are not zero


def _exact(values: Floats) -> list[str]:
    """Each number in full, and whole ones without a point. Most repeat, so each is written once."""
    distinct, inverse = np.unique(values, return_inverse=True)
    numbers = [repr(value).removesuffix(".0") for value in distinct.tolist()]
    return np.array(numbers, object)[inverse].tolist()  # type: ignore[no-any-return]


def _sparse_rows(x: Matrix) -> Iterator[Row]:
    x = x.canonical()
    places, numbers = x.indices.tolist(), _exact(x.data)
    return ((places[start:end], numbers[start:end]) for start, end in pairwise(x.indptr.tolist()))


def header(names: Sequence[str], delimiter: str) -> bytes:
    (line,) = csv_lines([guarded(names)], delimiter)
    return f"{line}\n".encode()


def _delimited(x: Matrix, delimiter: str) -> Iterator[bytes]:
    """Every cell. A row of terms is very wide, so those come one at a time."""
    if x.width <= NARROW:
        cells = iter(_exact(x.toarray().ravel()))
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


def _json_lines(x: Matrix, texts: Texts, keys: Sequence[str], terms: int) -> Iterator[str]:
    """A term is listed only where it occurs. The columns after the terms are always listed."""
    zeros = dict.fromkeys(range(terms, x.width), "0")
    for text, row in zip(texts.strings(), _sparse_rows(x), strict=True):
        values = zeros | dict(zip(*row, strict=True))
        cells = [keys[column] + values[column] for column in sorted(values)]
        yield f'{{"text": {encode_basestring(text)}, "features": {{{", ".join(cells)}}}}}\n'


def rows(
    format: str,
    names: Sequence[str],
    batches: Iterable[tuple[Texts, Matrix]],
    labels: Iterator[int],
    terms: int,
) -> Iterator[bytes]:
    """Only svmlight uses the labels."""
    keys = [f"{encode_basestring(name)}: " for name in names] if format == Format.JSONL else []
    for texts, x in batches:
        if format == Format.JSONL:
            yield json_bytes("".join(_json_lines(x, texts, keys, terms)))
        elif format == Format.SVMLIGHT:
            yield "".join(_svmlight(x, labels)).encode()
        else:
            yield from _delimited(x, DELIMITERS[format])
