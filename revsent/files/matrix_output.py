"""`featurize`'s output: the matrix x, a row a review."""

from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring

import numpy as np

from revsent.arrays import Floats
from revsent.files.writers import json_bytes
from revsent.maths.matrix import Matrix
from revsent.reviews import Texts

Row = tuple[list[int], list[str]]  # the columns and values of the cells that are not zero


def _exact(values: Floats) -> list[str]:
    """Each number in full, and whole ones without a point. Most repeat, so each is written once."""
    distinct, inverse = np.unique(values, return_inverse=True)
    written = [repr(value).removesuffix(".0") for value in distinct.tolist()]
    return np.array(written, object)[inverse].tolist()  # type: ignore[no-any-return]


def sparse_rows(x: Matrix, zeros_too: bool = False) -> Iterator[Row]:
    """With `zeros_too`, the dense block's zeros are kept."""
    offsets, columns, values = x.cells(zeros_too)
    edges, places, written = offsets.tolist(), columns.tolist(), _exact(values)
    return (
        (places[start:end], written[start:end])
        for start, end in zip(edges, edges[1:], strict=False)
    )


def delimited(x: Matrix, delimiter: str) -> Iterator[bytes]:
    """Every cell. A row of terms is very wide, so those come one at a time."""
    if not x.terms:
        cells = iter(_exact(x.dense.ravel()))
        yield ("\n".join(map(delimiter.join, zip(*[cells] * x.width, strict=True))) + "\n").encode()
        return
    zero = "0" + delimiter
    for columns, values in sparse_rows(x):
        gaps = np.diff(columns, prepend=-1, append=x.width).astype(int).tolist()
        cells_ = [
            zero * (gap - 1) + value + delimiter for gap, value in zip(gaps, values, strict=False)
        ]
        yield (("".join(cells_) + zero * (gaps[-1] - 1))[:-1] + "\n").encode()


def svmlight(x: Matrix, labels: Sequence[int]) -> bytes:
    """Columns count from 1."""
    lines = (
        " ".join(
            [str(label), *[f"{column + 1}:{value}" for column, value in zip(*row, strict=True)]]
        )
        + "\n"
        for label, row in zip(labels, sparse_rows(x), strict=True)
    )
    return "".join(lines).encode()


def json_lines(x: Matrix, texts: Texts, names: Sequence[str]) -> bytes:
    lines = (
        f'{{"text": {encode_basestring(text)}, "features": {{'
        + ", ".join(
            [
                f"{encode_basestring(names[column])}: {value}"
                for column, value in zip(*row, strict=True)
            ]
        )
        + "}}\n"
        for text, row in zip(texts.strings(), sparse_rows(x, zeros_too=True), strict=True)
    )
    return json_bytes("".join(lines))
