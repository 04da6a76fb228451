"""Parquet files and folders of them, through an optional library."""

import base64
import os
import re
from collections.abc import Iterator
from datetime import UTC
from itertools import islice
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from revsent.errors import RevsentError, import_extra
from revsent.io.read.streams import reading
from revsent.io.read.table import BATCH_ROWS, Cells, Kind, Rows, Table


def _flattened(table: Any, arrow: Any) -> Any:
    """A struct's fields as columns, such as `review.body`."""
    while any(map(arrow.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _times(array: Any, arrow: Any) -> list[Any]:
    """In UTC if they have a zone, so that no zone database is needed. Python's own times stop at
    microseconds, so finer ones are text."""
    has_zone = array.type.tz is not None
    array = array.cast(arrow.timestamp(array.type.unit))
    try:
        times = array.cast(arrow.timestamp("us")).to_pylist()
    except arrow.ArrowInvalid:
        zone = "+00:00" if has_zone else ""
        return [time and time + zone for time in array.cast(arrow.string()).to_pylist()]
    return [time and time.replace(tzinfo=UTC) for time in times] if has_zone else list(times)


def _binary(array: Any) -> list[str | None]:
    """As text if all of it is UTF-8, else as Base64."""
    values = array.to_pylist()
    try:
        return [None if value is None else value.decode() for value in values]
    except UnicodeDecodeError:
        return [None if value is None else base64.b64encode(value).decode() for value in values]


def _values(array: Any, arrow: Any) -> list[Any]:
    """An array as Python values that are written out as they were written in."""
    types, kind = arrow.types, array.type
    if types.is_dictionary(kind):
        return _values(array.dictionary_decode(), arrow)
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        items = iter(_values(array.flatten(), arrow))
        sizes = import_extra("pyarrow.compute", "parquet").list_value_length(array).to_pylist()
        return [None if size is None else list(islice(items, size)) for size in sizes]
    if types.is_struct(kind):
        names = [field.name for field in kind]
        rows = zip(*(_values(field, arrow) for field in array.flatten()), strict=True)
        pairs = zip(rows, array.is_valid().to_pylist(), strict=True)
        return [dict(zip(names, row, strict=True)) if valid else None for row, valid in pairs]
    if types.is_timestamp(kind):
        return _times(array, arrow)
    if types.is_binary(kind) or types.is_large_binary(kind) or types.is_fixed_size_binary(kind):
        return _binary(array)
    if types.is_float32(kind):  # by its shortest spelling, or 0.1 would be 0.10000000149011612
        array = array.cast(arrow.string()).cast(arrow.float64())
    elif getattr(kind, "unit", None) == "ns":  # a time of day, or a duration
        array = array.cast(arrow.string())
    return list(array.to_pylist())


def read_parquet(name: str, file: IO[bytes] | Path, keys: dict[str, str]) -> Table:
    """`keys` are more columns, with one value each."""
    arrow = import_extra("pyarrow", "parquet")
    with reading(name):
        parquet = import_extra("pyarrow.parquet", "parquet").ParquetFile(file)
        empty = arrow.Table.from_batches([], parquet.schema_arrow)
        names = _flattened(empty, arrow).column_names
    keys = {key: value for key, value in keys.items() if key not in names}

    def batches() -> Iterator[Rows]:
        with reading(name):
            for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
                table = _flattened(arrow.Table.from_batches([batch]), arrow)
                columns = [_values(column.chunk(0), arrow) for column in table.columns]
                columns += [[value] * len(table) for value in keys.values()]
                yield Cells(list(zip(*columns, strict=True)))

    return Table(name, Kind.PARQUET, [*names, *keys], len(names) + len(keys), batches())


def parts_in(folder: str) -> list[Path]:
    """The Parquet files under a folder, with part.10 after part.9. Writers hide their own."""

    def is_part(path: Path) -> bool:
        is_hidden = any(step.startswith((".", "_")) for step in path.relative_to(folder).parts)
        return path.is_file() and not is_hidden

    def padded(path: Path) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(12), os.fspath(path))

    return sorted(filter(is_part, Path(folder).rglob("*.parquet")), key=padded)


def read_parts(folder: str, parts: list[Path]) -> Table:
    """One table in several files. A folder on the way such as `year=2026` gives a column."""

    def open_part(path: Path) -> Table:
        steps = (step.partition("=") for step in path.parent.relative_to(folder).parts)
        keys = {key: unquote(value) for key, equals, value in steps if equals}
        return read_parquet(os.fspath(path), path, keys)

    first = open_part(parts[0])

    def batches() -> Iterator[Rows]:
        yield from first.batches
        for table in map(open_part, parts[1:]):
            if table.header != first.header:
                raise RevsentError(
                    f"{table.name}: its columns differ from those of {first.name}. "
                    "Name the files to read."
                )
            yield from table.batches

    return Table(folder, Kind.PARQUET, first.header, first.width, batches())
