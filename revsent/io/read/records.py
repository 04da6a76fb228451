"""JSON as a table: its objects are rows, and the paths to their values are columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.read.json_lists import (
    Object,
    choose_lists,
    frame_rows,
    items_of,
    lists_in,
    review_lists,
)
from revsent.io.read.json_values import Batch, json_values
from revsent.io.read.names import is_text_name, marks_text
from revsent.io.read.streams import Blocks, peek
from revsent.io.read.table import Kind, Rows, Table, batched, parts_of
from revsent.options import Reading

SAMPLED_RECORDS = 200
Path = tuple[str, ...]


class Records(Rows):
    def __init__(self, objects: list[Object], written: Sequence[str], paths: list[Path]) -> None:
        self.objects = objects
        self.written = written
        self.paths = paths

    def __len__(self) -> int:
        return len(self.objects)

    def values(self, index: int) -> list[Any]:
        values: list[Any] = self.objects
        for key in self.paths[index]:
            values = [value.get(key) if type(value) is dict else None for value in values]
        return values

    def late_field(self) -> str | None:
        known = set(self.paths)
        here = Records(self.objects, (), paths_in(self.objects))
        for index, path in enumerate(here.paths):
            is_held = any(path[:end] in known for end in range(1, len(path) + 1))
            if not is_held and any(value not in (None, {}) for value in here.values(index)):
                return ".".join(path)
        return None


def paths_in(objects: Iterable[Object]) -> list[Path]:
    """The paths to every value. A key may hold an object in one row and text in another."""
    nested: dict[str, list[Object]] = {}
    plain = set()
    for record in objects:
        for key, value in record.items():
            inner = nested.setdefault(key, [])
            if type(value) is dict:
                inner.append(value)
            elif value is not None:
                plain.add(key)
    paths: list[Path] = []
    for key, inner in nested.items():
        below = paths_in(inner)
        if key in plain or not below:
            paths.append((key,))
        paths += [(key, *rest) for rest in below]
    return paths


def _in_batches(name: str, values: Iterable[Any]) -> Iterator[Batch]:
    return (_as_objects(name, Batch(part, [""] * len(part))) for part in batched(values))


def _objects_in(name: str, value: Any) -> list[Object]:
    """A value may also be a page of objects, a list of cells, or a bare string."""
    if type(value) is list:
        if all(type(item) is dict for item in value):
            return value
        return [{f"column_{number}": cell for number, cell in enumerate(value, 1)}]
    if not isinstance(value, str | None):
        raise RevsentError(f"{name}: a JSON row is only {quoted(str(value))}. Correct it.")
    return [{"text": value}]


def _as_objects(name: str, batch: Batch) -> Batch:
    objects = Batch([], [])
    for value, written in zip(*batch, strict=True):
        is_object = type(value) is dict
        for record in [value] if is_object else _objects_in(name, value):
            objects.values.append(record)
            objects.written.append(written if is_object else "")
    return objects


def _unwrapped(
    name: str, batches: Iterator[Batch], paths: list[str], is_document: bool, how: Reading
) -> Iterator[Batch]:
    for records, _ in batches:
        is_settled = how.sheet or is_document
        others = [] if is_settled else [each for each in review_lists(records) if each not in paths]
        if others:
            raise RevsentError(
                f"{name}: the reviews are in {listed(paths)} at first, and later in "
                f"{listed(others)}. Choose with {option('sheet')}."
            )
        rows = (row for record in records for row in items_of(record, paths, is_document))
        yield from _in_batches(name, rows)


def _rows(name: str, blocks: Blocks, how: Reading, notes: list[str]) -> Iterator[Batch]:
    head, blocks = peek(blocks)
    in_array = head.lstrip().startswith(b"[")
    batches = (_as_objects(name, batch) for batch in json_values(name, blocks, in_array))
    start = list(islice(batches, 1))
    sample = start[0].values[:SAMPLED_RECORDS] if start else []
    is_document = False
    if len(sample) == 1 and not in_array and _may_wrap(sample[0]):
        start += islice(batches, 1)  # a lone review is answered without waiting for this
        is_document = len(start) == 1
    rows = frame_rows(sample[0]) if is_document and not how.sheet else None
    if rows:
        return _in_batches(name, rows)
    paths = choose_lists(name, sample, is_document, how)
    if not paths:
        return chain(start, batches)
    notes.append(f"rows from {listed(paths)}")
    return _unwrapped(name, chain(start, batches), paths, is_document, how)


def _may_wrap(record: Object) -> bool:
    holds_tables = any(isinstance(items[0], dict | list) for _, _, items in lists_in(record))
    return holds_tables or bool(frame_rows(record) or review_lists([record]))


def _with_same_text(name: str, paths: list[Path], batches: Iterator[Batch]) -> Iterator[Batch]:
    """Reviews under a key that comes too late to be a column would be read as empty."""
    known = {path[0] for path in paths}
    usual = {path[0] for path in paths if marks_text(path[-1])}
    for batch in batches:
        for key in filter(is_text_name, sorted(set().union(*batch.values) - known)):
            if usual and any(each.get(key) and usual.isdisjoint(each) for each in batch.values):
                raise RevsentError(
                    f"{name}: the reviews are under {listed(sorted(usual))} at first, and later "
                    f"under {quoted(key)}. Use one key for all of them."
                )
        yield batch


def read_json(name: str, blocks: Blocks, how: Reading) -> Table:
    notes: list[str] = []
    batches = _rows(name, blocks, how, notes)
    first = next((batch for batch in batches if batch.values), Batch([], []))
    paths = paths_in(first.values)
    if first.values and not paths:
        raise RevsentError(f"{name}: its objects are empty. Check the export.")
    later = batches if how.text_columns else _with_same_text(name, paths, batches)
    rows = (
        Records(objects[part], written[part], paths)
        for objects, written in chain([first], later)
        for part in parts_of(len(objects))
    )
    return Table(name, Kind.JSON, [".".join(path) for path in paths], len(paths), rows, notes)
