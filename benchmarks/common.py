"""What both benchmarks need: the data sets, and tables to print."""

import csv
import gzip
from collections.abc import Iterable
from functools import cache
from pathlib import Path

Labelled = tuple[list[str], list[str]]


@cache
def read(path: Path) -> Labelled:
    """The texts and labels of a gzipped CSV file with the header text,label."""
    csv.field_size_limit(1 << 24)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(columns)
    row("---" if number == 0 else "--:" for number in range(len(columns)))


def row(cells: Iterable[object]) -> None:
    """A line of a Markdown table."""
    written = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(written) + " |", flush=True)
