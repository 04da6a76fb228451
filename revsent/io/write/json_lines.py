"""Rows out as JSON Lines."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import partial
from typing import Any

from revsent.io.read.records import Records
from revsent.io.read.table import Rows, distinct
from revsent.io.write.answers import Fields
from revsent.io.write.layout import Layout
from revsent.texts import as_string

# DEL, the C1 controls, and U+2028 and U+2029. Apart, each is found by a quick scan for one byte.
_UNSAFE = [rb"\x7f", rb"\xc2[\x80-\x9f]", rb"\xe2\x80[\xa8\xa9]"]
_NOT_STANDARD = re.compile("NaN|Infinity")
_encoder = partial(json.JSONEncoder, ensure_ascii=False, allow_nan=False, default=as_string)
_ONE_LINE = _encoder()
_A_LINE_EACH = _encoder(separators=("\n", ": "))  # a newline inside a string is always escaped


def to_json(value: Any, encoder: json.JSONEncoder = _ONE_LINE) -> str:
    """NaN and infinity, which JSON lacks, are null."""
    try:
        return encoder.encode(value)
    except ValueError:
        lenient = json.dumps(value, default=as_string)
        return encoder.encode(json.loads(lenient, parse_constant=lambda _: None))


def json_bytes(text: str) -> bytes:
    """JSON as UTF-8. Some characters are legal in it, but terminals and `splitlines` obey them."""
    data = text.encode(errors="backslashreplace")
    for pattern in _UNSAFE:
        data = re.sub(pattern, lambda match: b"\\u%04x" % ord(match[0].decode()), data)
    return data


def _without(record: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    key, *rest = path
    if not rest:
        return {name: value for name, value in record.items() if name != key}
    inner = record.get(key)
    return record | {key: _without(inner, tuple(rest))} if type(inner) is dict else record


def _encoded(column: list[Any] | Fields) -> list[str]:
    """Each value as JSON. A call for each would take half of a run, so scalars share one."""
    if isinstance(column, dict):
        return _objects(column)
    if {list, dict, tuple} & set(map(type, column)):
        return list(map(to_json, column))
    return to_json(column, _A_LINE_EACH)[1:-1].split("\n")


def _objects(fields: Fields) -> list[str]:
    """A JSON object for each row of these columns."""
    slots = [to_json(name).replace("%", "%%") + ": %s" for name in fields]
    template = "{" + ", ".join(slots) + "}"
    return [template % row for row in zip(*map(_encoded, fields.values()), strict=True)]


def _extended(record: dict[str, Any], written: str, added: str) -> str:
    """A record's own text is kept where it can be, so that its numbers keep every digit."""
    if not record:
        return added
    can_copy = written and written.isprintable() and not _NOT_STANDARD.search(written)
    own = written if can_copy else to_json(record)
    return f"{own[:-1]}, {added[1:]}"


@dataclass(frozen=True)
class JsonWriter:
    layout: Layout

    def format(self, rows: Rows) -> bytes:
        texts = self.layout.texts(rows)
        added = self.layout.answers.fields(texts)
        names = self.layout.table.names
        if self.layout.with_text and "text" not in names:
            added["text"] = texts.strings()
        if isinstance(rows, Records):
            lines = self._extended_records(rows, added)
        else:
            own: Fields = {names[index]: rows.values(index) for index in self.layout.kept}
            lines = _objects(own | _renamed(added, own))
        return json_bytes("\n".join([*lines, ""]))

    def _extended_records(self, rows: Records, added: Fields) -> list[str]:
        """JSON stays as it was nested, with any keys that are not among the table's columns."""
        records, written = rows.objects, rows.written
        if not self.layout.with_text:
            written = [""] * len(rows)
            for index in self.layout.text_columns:
                records = [_without(record, rows.paths[index]) for record in records]
        answers = _objects(_renamed(added, set().union(*records)))
        return list(map(_extended, records, written, answers))


def _renamed(fields: Fields, taken: Container[str]) -> Fields:
    return dict(zip(distinct(fields, taken), fields.values(), strict=True))
