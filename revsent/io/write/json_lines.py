"""Rows out as JSON Lines."""

import json
import re
from dataclasses import dataclass
from typing import Any

from revsent.io.read.records import Records
from revsent.io.read.table import Rows, distinct
from revsent.io.write.layout import Layout
from revsent.texts import as_string

_UNSAFE = ["\x7f", *map(chr, range(0x80, 0xA0)), "\u2028", "\u2029"]
_NOT_STANDARD = re.compile("NaN|Infinity")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=as_string).encode


def to_json(value: Any) -> str:
    """NaN and infinity, which JSON lacks, are null."""
    try:
        return _encode(value)
    except ValueError:
        lenient = json.dumps(value, default=as_string)
        return _encode(json.loads(lenient, parse_constant=lambda _: None))


def json_bytes(text: str) -> bytes:
    """JSON as UTF-8. Some characters are legal in it, but terminals and `splitlines` obey them."""
    for char in _UNSAFE:
        if char in text:
            text = text.replace(char, f"\\u{ord(char):04x}")
    return text.encode(errors="backslashreplace")


def _without(record: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    key, *rest = path
    if not rest:
        return {name: value for name, value in record.items() if name != key}
    inner = record.get(key)
    return record | {key: _without(inner, tuple(rest))} if type(inner) is dict else record


def _extended(own: dict[str, Any], written: str, added: dict[str, Any]) -> str:
    """An object's own text is kept where it can be, so that its numbers keep every digit."""
    if own and written and written.isprintable() and not _NOT_STANDARD.search(written):
        return f"{written[:-1]}, {to_json(added)[1:]}\n"
    return to_json(own | added) + "\n"


@dataclass(frozen=True)
class JsonWriter:
    layout: Layout

    def heading(self) -> bytes:
        return b""

    def format(self, rows: Rows) -> bytes:
        texts = self.layout.texts(rows)
        fields = self.layout.answers.fields(texts)
        if self.layout.with_text and "text" not in self.layout.table.names:
            fields["text"] = texts.strings()
        objects = self._objects(rows)
        names = distinct(fields, set().union(*objects))
        added = (dict(zip(names, row, strict=True)) for row in zip(*fields.values(), strict=True))
        can_copy = isinstance(rows, Records) and self.layout.with_text
        written = rows.written if can_copy else [""] * len(rows)
        return json_bytes("".join(map(_extended, objects, written, added)))

    def _objects(self, rows: Rows) -> list[dict[str, Any]]:
        """Each row's own fields."""
        if isinstance(rows, Records):
            objects = rows.objects
            for index in () if self.layout.with_text else self.layout.text_columns:
                objects = [_without(record, rows.paths[index]) for record in objects]
            return objects
        names = self.layout.table.names
        objects = [{} for _ in range(len(rows))]
        for index in self.layout.kept:
            for record, value in zip(objects, rows.values(index), strict=True):
                record[names[index]] = value
        return objects
