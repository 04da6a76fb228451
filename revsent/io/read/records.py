"""JSON: an array of objects, an object a line, or one object that wraps the reviews."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from revsent.errors import RevsentError, quoted
from revsent.io.read.names import is_text_name
from revsent.io.read.streams import MAX_ROW_BYTES, too_long
from revsent.io.read.table import BATCH_ROWS, Columns, Rows, Table
from revsent.options import MAX_DOCUMENT_BYTES, MAX_JSON_DEPTH

STARTS_JSON = re.compile(
    rb'\s*(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\[\s*(?:[\[{"]|(?:[-\d.]+|true|false|null)\s*,)|"[^\n]*"\s*[,\]]|\]\s*$))'
)
_BETWEEN = re.compile(r"[\s,]*")
_STRINGS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_DECODER = json.JSONDecoder(strict=False)

Path = tuple[str, ...]
Batch = tuple[list[Any], list[str]]  # values, and each as it was written


class Records(Columns):
    """Objects, read by paths of keys, with their own text kept for JSON Lines output."""

    def __init__(self, objects: list[Any], written: list[str], paths: list[Path]) -> None:
        self.objects, self.written, self.paths = objects, written, paths

    def __len__(self) -> int:
        return len(self.objects)

    def values(self, index: int) -> Sequence[Any]:
        values = self.objects
        for key in self.paths[index]:
            values = [value.get(key) if type(value) is dict else None for value in values]
        return values


def paths_in(objects: Iterable[dict[str, Any]]) -> list[Path]:
    """The paths to every value. A nested object's keys are columns too."""
    nested: dict[str, list[dict[str, Any]]] = {}
    for record in objects:
        for key, value in record.items():
            inner = nested.setdefault(key, [])
            if type(value) is dict and value:
                inner.append(value)
    return [(key, *rest) for key, inner in nested.items() for rest in paths_in(inner) or [()]]


def _too_deep(name: str) -> RevsentError:
    return RevsentError(f"{name}: the JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels.")


def _check_depth(name: str, written: list[str]) -> None:
    for text in written:
        if len(text) > 2 * MAX_JSON_DEPTH and text.count("{") + text.count("[") > MAX_JSON_DEPTH:
            folded = np.frombuffer(_STRINGS.sub("", text).encode(), np.uint8) | 0x20  # [ becomes {
            brackets = folded[(folded == ord("{")) | (folded == ord("}"))]
            if np.where(brackets == ord("{"), 1, -1).cumsum().max(initial=0) > MAX_JSON_DEPTH:
                raise _too_deep(name)


def _scan(name: str, blocks: Iterable[bytes], in_array: bool) -> Iterator[Batch]:
    """The values in an array, or one after another, a block at a time."""
    text, line, wait, opened, closed, count = "", 1, 0, not in_array, not in_array, 0
    for more in chain(codecs.iterdecode(blocks, "utf-8"), [""]):
        text += more
        if more and len(text) < wait:  # a long value is tried again only when the text has doubled
            continue
        if not opened:
            text, opened = text.replace("[", " ", 1), True
        values, written, position, fault = [], [], 0, None
        while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            if not closed and text[position] == "]":
                position, closed = position + 1, True
                continue
            try:
                value, end = _DECODER.raw_decode(text, position)
            except RecursionError:
                raise _too_deep(name) from None
            except ValueError as error:
                fault = error
                break
            values.append(value)
            written.append(text[position:end])
            position = end
        _check_depth(name, written)
        count += len(values)
        yield values, written
        if fault:
            at = getattr(fault, "pos", position)
            cut_short = "Unterminated" in str(fault) or "\n" not in text[at:].rstrip()
            if not (more and cut_short):
                line += text.rstrip().count("\n", 0, at)
                reason = getattr(fault, "msg", "a number is too long")
                raise RevsentError(
                    f"{name}, line {line:,}: this is not valid JSON ({reason}). "
                    "Correct it, or export it again."
                )
        line, text = line + text.count("\n", 0, position), text[position:]
        wait = 2 * len(text) if len(text) > 1 << 16 else 0
        if len(text) > (MAX_ROW_BYTES if count or in_array else MAX_DOCUMENT_BYTES):
            raise too_long(f"{name}, line {line:,}")
    if not closed:
        raise RevsentError(f"{name}: the JSON array is never closed, so the file was cut short.")


def _unwrap(document: dict[str, Any]) -> list[Any] | None:
    """The rows of `{"reviews": [...]}`, or of a data frame written column by column."""
    values = list(document.values())
    names, data = document.get("columns"), document.get("data")
    if type(names) is list and type(data) is list and all(type(row) is list for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    if values and all(type(value) is dict and value for value in values):
        if all(map(str.isdigit, document)):
            return values
        if all(key.isdigit() for key in values[0]):
            return [
                {name: column.get(row) for name, column in document.items()} for row in values[0]
            ]
    lists = [value for value in values if type(value) is list and value]
    tables = [value for value in lists if type(value[0]) is dict]
    if not tables and len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    inner = (_unwrap(value) for value in values if type(value) is dict)
    return max([*tables, *filter(None, inner)], key=len, default=None)


def _objects(name: str, head: bytes, blocks: Iterator[bytes]) -> Iterator[Batch]:
    in_array = head.lstrip().startswith(b"[")
    batches = (batch for batch in _scan(name, chain([head], blocks), in_array) if batch[0])
    first = next(batches, ([], []))
    lone = first[0][0] if len(first[0]) == 1 and not in_array else None
    if type(lone) is dict and not any(map(_is_review, lone.items())) and (rows := _unwrap(lone)):
        if not (second := next(batches, None)):
            for start in range(0, len(rows), BATCH_ROWS):
                part = rows[start : start + BATCH_ROWS]
                yield part, [json.dumps(row) for row in part]
            return
        batches = chain([second], batches)  # type: ignore[assignment]
    yield first
    yield from batches


def _is_review(field: tuple[str, Any]) -> bool:
    return type(field[1]) is str and is_text_name(field[0])


def _as_objects(name: str, values: list[Any], written: list[str]) -> Batch:
    """A row may also be a bare string, or a list of cells."""
    for row, value in enumerate(values):
        if type(value) is dict:
            continue
        if not isinstance(value, str | list | None):
            raise RevsentError(f"{name}: a JSON row is only {quoted(written[row])}. Correct it.")
        cells = enumerate(value, 1) if type(value) is list else ()
        values[row] = {f"column_{number}": cell for number, cell in cells} or {"text": value}
        written[row] = json.dumps(values[row], ensure_ascii=False)
    return values, written


def read_json(name: str, head: bytes, blocks: Iterator[bytes]) -> Table:
    batches = (_as_objects(name, *batch) for batch in _objects(name, head, blocks))
    first = next(batches)
    paths = paths_in(first[0])
    rows: Iterator[Rows] = (Records(*batch, paths) for batch in chain([first], batches))
    return Table(name, [".".join(path) for path in paths], len(paths), rows, is_json=True)
