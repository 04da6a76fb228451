"""Rows out: each row that came in, with columns added, as lines, a table or JSON Lines.

Text is woven in NumPy, since formatting a million rows one by one costs more than scoring them.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from revsent.arrays import Floats, Ints, byte_set
from revsent.errors import RevsentError, quoted
from revsent.io.read.cells import QUOTE, RETURN, Cells
from revsent.io.read.records import Records
from revsent.io.read.streams import count_lines
from revsent.io.read.table import Rows, Table, unused
from revsent.texts import Texts, as_string, inserted

DECIMALS = 4
DELIMITERS = {"csv": ",", "tsv": "\t"}
_FORMULA_STARTS = byte_set(b"=+-@\t\r")
_NUMBER = re.compile(rb"[-+]?(?:\d[\d.,]*|\.\d+)(?:[eE][-+]?\d+)?%?|-")
_BREAKS = {b"\t": b"\\t", b"\n": b"\\n", b"\r": b"\\r"}
# Legal in JSON, but terminals and `splitlines` act on them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")


def fixed_width(
    strings: Sequence[bytes], codes: Ints, chances: Floats, after: bytes
) -> tuple[bytes, Ints]:
    """`strings[code]`, a probability and `after` for each row, run together, and their sizes."""
    width = max(map(len, strings))
    table = np.array([string.ljust(width, b"\xff") + b"0.0000" + after for string in strings])
    pieces = table.view(np.uint8).reshape(len(strings), -1).take(codes, axis=0)
    remaining = np.rint(chances * 10**DECIMALS).astype(np.uint16)
    for place in (5, 4, 3, 2, 0):
        tens = remaining // 10
        pieces[:, width + place] += (remaining - tens * 10).astype(np.uint8)
        remaining = tens
    sizes = np.array([len(string) + DECIMALS + 2 + len(after) for string in strings])
    return pieces.tobytes().replace(b"\xff", b""), sizes.take(codes)


def on_one_line(texts: Texts) -> Texts:
    """Tabs and line breaks as \\t, \\n and \\r."""
    if b"\t" in texts.data or b"\r" in texts.data or count_lines(texts.data) > len(texts):
        return Texts.of_bytes([escape_breaks(piece) for piece in texts.pieces()])
    return texts


def escape_breaks(text: bytes) -> bytes:
    for char, escape in _BREAKS.items():
        text = text.replace(char, escape)
    return text


def as_cells(rows: Iterable[Sequence[Any]], delimiter: str) -> Cells:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)  # with CRLF, so a lone CR is quoted
    return Cells(buffer.getvalue().encode(errors="replace"), delimiter)


def _formulas(cells: Cells) -> Ints:
    """Where the cells start that a spreadsheet would run. Numbers are not formulas."""
    array, starts = cells.array, cells.starts[:-1]
    starts = starts + (array.take(starts) == QUOTE)
    spaced = array.take(starts) == ord(" ")
    suspects = (_FORMULA_STARTS.take(array.take(starts)) | spaced).nonzero()[0]
    starts, ends, _ = cells.spans(suspects)
    contents = (
        array[start:end][:64].tobytes().lstrip(b" ")
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    )
    runs = [
        bool(text) and _FORMULA_STARTS[text[0]] and not _NUMBER.fullmatch(text) for text in contents
    ]
    places: Ints = starts[np.array(runs, bool)]
    return places


def written(cells: Cells, neutralise: bool) -> Texts:
    """Each row as it is to be written: neutralised, and ending in LF."""
    rows = Texts(cells.data, cells.starts[cells.firsts])
    if neutralise and len(starts := _formulas(cells)):
        data = inserted(rows.array, starts, b"'" * len(starts), np.ones(len(starts), np.intp))
        rows = Texts(data, rows.offsets + starts.searchsorted(rows.offsets))
    returns = rows.offsets[1:] - 2
    return rows.without(returns[(rows.array[returns] == RETURN) & (rows.lengths > 0)])


class TableWriter:
    """CSV or TSV. Rows that are already right are copied, not written again."""

    def __init__(self, table: Table, kept: Sequence[int], delimiter: str, neutralise: bool) -> None:
        self.table, self.kept, self.delimiter, self.neutralise = table, kept, delimiter, neutralise

    def quoted(self, texts: Iterable[str]) -> list[bytes]:
        """Single cells, quoted and neutralised as needed."""
        return written(as_cells(zip(texts), self.delimiter), self.neutralise).pieces()

    def header(self, added: Sequence[str]) -> bytes:
        if self.table.header is None:
            return b""
        names, taken = [self.table.header[index] for index in self.kept], set(self.table.names)
        names += [unused(name, taken) for name in added]
        return written(as_cells([names], self.delimiter), self.neutralise).data

    def _cells(self, rows: Rows) -> Cells:
        """The kept columns of these rows, in the standard's quoting."""
        whole = len(self.kept) == self.table.width
        if isinstance(rows, Cells) and whole and rows.is_standard(self.delimiter, len(self.kept)):
            return rows
        if isinstance(rows, Records):
            self._refuse_late_keys(rows)
        if not self.kept:
            return Cells(b"\n" * len(rows), self.delimiter)
        columns = (
            [v if type(v) is str else _as_cell(v) for v in rows.values(index)]
            for index in self.kept
        )
        return as_cells(zip(*columns, strict=True), self.delimiter)

    def _refuse_late_keys(self, rows: Records) -> None:
        if late := set().union(*rows.objects) - {path[0] for path in rows.paths}:
            raise RevsentError(
                f"{self.table.name}: the field {quoted(min(late))} first appears after row "
                f"{rows.first - 1:,}, too late for a table's header. Pass --format jsonl."
            )

    def write(self, batch: Rows, added: bytes, sizes: Ints) -> bytes:
        """The rows, each with the next `size` bytes of `added` at its end."""
        rows = written(self._cells(batch), self.neutralise)
        return inserted(rows.array, rows.offsets[1:] - 1, added, sizes)


def _as_cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return to_json(value)
    return repr(value) if type(value) is float and value == value else as_string(value)


def to_json(value: Any) -> str:
    if type(value) is str:
        return encode_basestring(value)
    try:
        return _ENCODE(value)
    except ValueError:  # NaN and infinity, which JSON lacks
        return _ENCODE(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))


_ENCODE = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=as_string).encode


def json_bytes(text: str) -> bytes:
    """JSON as UTF-8, with escapes for the characters that are unsafe to print."""
    data = text.encode(errors="backslashreplace")
    array = np.frombuffer(data, np.uint8)
    suspects = array[array >= 0x7F].tobytes().decode()  # the pattern is too slow for all of it
    unsafe = set(_UNSAFE_IN_JSON.findall(suspects))
    for char in unsafe:
        text = text.replace(char, f"\\u{ord(char):04x}")
    return text.encode(errors="backslashreplace") if unsafe else data


def json_template(names: Iterable[str], opening: str) -> str:
    """An object with %s for each value."""
    fields = (encode_basestring(name).replace("%", "%%") + ": %s" for name in names)
    return opening + ", ".join(fields) + "}"


def json_lines(
    table: Table, rows: Rows, kept: Sequence[int], added: dict[str, Iterable[str]]
) -> bytes:
    """An object a row: its own fields exactly, then `added`, whose values are already JSON."""
    names, fields, opening = table.names, dict[str, Iterable[str]](), ["{"] * len(rows)
    taken = {names[index] for index in kept}
    if isinstance(rows, Records) and len(kept) == table.width:
        taken = set().union(*rows.objects)
        opening = list(map(_opened, rows.written, rows.objects))
    else:
        fields = {names[index]: map(to_json, rows.values(index)) for index in kept}
    fields |= {unused(name, taken): values for name, values in added.items()}
    template = json_template(fields, "%s") + "\n"
    return json_bytes("".join(map(template.__mod__, zip(opening, *fields.values(), strict=True))))


def _opened(text: str, record: dict[str, Any]) -> str:
    """An object's own text, ready for more fields."""
    if not record:
        return "{"
    return (text[:-1] if text.isprintable() else to_json(record)[:-1]) + ", "
