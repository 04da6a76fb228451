"""The one way in: open any source as a Table, knowing its format by its content."""

import os
import re
from typing import IO

from revsent.errors import RevsentError, option
from revsent.io.read import plain
from revsent.io.read.compression import decompressed, member_blocks, only_member
from revsent.io.read.delimited import find_delimiter, is_header_line, read_delimited
from revsent.io.read.encoding import BYTE_ORDER_MARKS, decode, refuse_binary
from revsent.io.read.headers import names_text
from revsent.io.read.json_values import STARTS_JSON
from revsent.io.read.streams import (
    STDIN,
    Blocks,
    name_of,
    peek,
    read_blocks,
    reading,
    returns_as_newlines,
    whole_lines,
)
from revsent.io.read.table import Kind, Table
from revsent.options import Reading

PATIENCE = 0.25  # seconds to wait for more of a piped table, before choosing its columns
SAMPLED_BYTES = 64 << 10
_ENDING = re.compile(r"\.(\w+?)(?:\.(?:gz|bz2|xz))?$")
_ZIP, _PARQUET, _OLD_EXCEL = (b"PK\3\4", b"PK\5\6"), b"PAR1", b"\xd0\xcf\x11\xe0"
SETTINGS = {  # those of a Reading that only some kinds of source take
    Kind.LINES: {"encoding"},
    Kind.TEXT: {"encoding"},
    Kind.DELIMITED: {"encoding", "delimiter", "quotes", "header"},
    Kind.JSON: {"encoding", "sheet"},
    Kind.WORKBOOK: {"sheet", "header"},
    Kind.PARQUET: set(),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def _ending(path: str) -> str:
    match = _ENDING.search(path.lower())
    return match[1] if match else ""


def _first_lines(head: bytes) -> list[str]:
    """Those that are not blank, each without its ending."""
    lines = head.lstrip(b"\r\n")[:SAMPLED_BYTES].decode(errors="ignore").split("\n")
    return [line.rstrip("\r") for line in lines if line.strip()][:50]


def _is_json(head: bytes, ending: str) -> bool:
    """A file named as JSON may have a stray line on top. That is an error, and not plain lines."""
    starts = [0]
    if ending in ("json", "jsonl", "ndjson"):
        starts += [line.end() for line in re.finditer(rb"\n\s*", head[:4096])]
    return any(STARTS_JSON.match(head, start) for start in starts)


def _as_whole_lines(name: str, blocks: Blocks) -> Blocks:
    """A lone CR ends a line if it ends a header, or most lines. Elsewhere it is part of a text."""
    head, blocks = peek(blocks)
    sample = re.sub(rb'"[^"]*"', b'""', head[:SAMPLED_BYTES])  # a cell may hold either kind
    ends_most = len(re.findall(rb"\r[^\r\n]", sample)) > sample.count(b"\n")
    first = re.match(rb"([^\r\n]*+)\r+[^\r\n]", head)
    if ends_most or (first and is_header_line(first[1].decode())):
        blocks = returns_as_newlines(blocks)
    return whole_lines(name, blocks)


def _has_even_tabs(head: bytes) -> bool:
    lines = head.split(b"\n") if b"\t" in head else []
    counts = {line.count(b"\t") for line in lines if line.strip()}
    return len(counts) == 1 and counts != {0}


def _is_table(lines: list[str], ending: str, how: Reading) -> bool:
    """Where the name does not say. Sentences have commas too, but a space follows them."""
    if ending in ("csv", "tsv") or how.columns or how.header or how.quotes:
        return True
    if not lines:
        return False
    if ending == "txt":
        return is_header_line(lines[0])
    delimiter = find_delimiter([line + "\n" for line in lines])
    tight = re.compile(re.escape(delimiter) + "(?! )")
    mostly_tight = sum(bool(tight.search(line)) for line in lines) > len(lines) / 2
    return mostly_tight or names_text([lines[0].strip('"')]) or any(map(is_header_line, lines[:10]))


def _read_utf8(name: str, ending: str, blocks: Blocks, how: Reading) -> Table:
    head, blocks = peek(blocks)
    if _is_json(head, ending) and not how.delimiter:
        from revsent.io.read.records import read_json

        return read_json(name, blocks, how)
    head, blocks = peek(_as_whole_lines(name, blocks))
    lines = _first_lines(head)
    if how.delimiter:
        return read_delimited(name, blocks, how, how.delimiter)
    if plain.is_fasttext(lines):
        return plain.read_fasttext(name, blocks)
    if ending not in ("csv", "tsv") and _has_even_tabs(head):
        return read_delimited(name, blocks, how, "\t")
    if head and _is_table(lines, ending, how):
        return read_delimited(name, blocks, how, None)
    return plain.read_lines(name, blocks)


def _read_text(name: str, ending: str, blocks: Blocks, how: Reading) -> Table:
    head, blocks = peek(blocks)
    if not how.encoding:
        refuse_binary(name, head)
    notes: list[str] = []  # which grow if the first byte beyond ASCII comes late
    table = _read_utf8(name, ending, decode(name, blocks, how.encoding, notes), how)
    notes += table.notes
    table.notes = notes
    table.has_byte_order_mark = head.startswith(BYTE_ORDER_MARKS)
    return table


def _read_indexed(name: str, head: bytes, file: IO[bytes], how: Reading) -> Table:
    """The formats that keep their index at the end."""
    from zipfile import ZipFile

    from revsent.io.read.excel import read_excel
    from revsent.io.read.parquet import read_parquet

    if head.startswith(_PARQUET):
        return read_parquet(name, file, {})
    if head.startswith(_ZIP):
        archive = ZipFile(file)
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            member = only_member(name, archive)
            return _read_text(name, _ending(member), member_blocks(name, archive, member), how)
    file.seek(0)
    return read_excel(name, file, how)


def _copied(blocks: Blocks) -> IO[bytes]:
    from tempfile import TemporaryFile

    copy = TemporaryFile()  # noqa: SIM115 - closed with its reader
    copy.writelines(blocks)
    return copy


def _read_folder(folder: str, how: Reading) -> Table:
    from revsent.io.read.parquet import parts_in, read_parts

    parts = parts_in(folder)
    return read_parts(folder, parts) if parts else plain.read_folders(folder, how.encoding)


def open_table(source: str, how: Reading) -> Table:
    if source != STDIN and os.path.isdir(source):
        return _read_folder(source, how)
    name = name_of(source)
    head, blocks = peek(read_blocks(source, PATIENCE))
    content = decompressed(name, head, blocks)
    if content:
        head, blocks = peek(content)
    if not head.startswith((*_ZIP, _PARQUET, _OLD_EXCEL)):
        return _read_text(name, _ending(source), blocks, how)
    with reading(name):
        can_seek = source != STDIN and os.path.isfile(source) and not content
        file = open(source, "rb") if can_seek else _copied(blocks)  # noqa: SIM115 - as above
        return _read_indexed(name, head, file, how)


def open_lines(encoding: str | None) -> Table:
    """Standard input as one review a line. A table here is a slip that would give wrong results."""
    name = name_of(STDIN)
    head, blocks = peek(read_blocks(STDIN))
    blocks = decode(name, decompressed(name, head, blocks) or blocks, encoding or "utf-8", [])
    head, blocks = peek(_as_whole_lines(name, blocks))
    if any(map(is_header_line, _first_lines(head)[:1])) or STARTS_JSON.match(head[:4096]):
        raise RevsentError(
            "Standard input looks like a table or JSON, not one review a line. "
            f"Add {option('input', STDIN)} to read it as one."
        )
    return plain.read_lines(name, blocks)
