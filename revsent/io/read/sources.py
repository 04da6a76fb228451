"""The one way in: open any source as a Table, knowing its format by its content."""

import os
import re
from collections.abc import Iterator
from itertools import chain

from revsent.errors import RevsentError
from revsent.io.read import plain
from revsent.io.read.delimited import DELIMITERS, find_delimiter, parse_delimiter, read_delimited
from revsent.io.read.encoding import decode, refuse_binary
from revsent.io.read.names import is_column_name, is_text_name
from revsent.io.read.records import STARTS_JSON, read_json
from revsent.io.read.streams import STDIN, Stream, open_stream, reading, whole_lines, zip_member
from revsent.io.read.table import Table, empty_table
from revsent.options import Reading

PATIENCE = 0.25  # seconds to wait for more of a piped table, before choosing its columns
_ENDING = re.compile(r"\.(\w+?)(?:\.(?:gz|bz2|xz|zip))?$")
_EXCEL_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_header(line: bytes) -> bool:
    """Whether a line is a table's header that names a text column, and not a review."""
    text = line[:4096].decode(errors="ignore").strip()
    for delimiter in DELIMITERS:
        cells = [cell.strip('" ') for cell in text.split(delimiter)]
        are_names = len(cells) > 1 and all(len(cell.split()) <= 5 for cell in cells)
        if are_names and any(map(is_text_name, cells)):
            return f"{delimiter} " not in text or sum(map(is_column_name, cells)) > 1
    return False


def _is_json(head: bytes, ending: str) -> bool:
    """A file named as JSON may have a stray line on top. That is an error, and not plain lines."""
    starts = [0]
    if ending in ("json", "jsonl", "ndjson"):
        starts += [line.end() for line in re.finditer(rb"\n\s*", head[:4096])]
    return any(STARTS_JSON.match(head, start) for start in starts)


def _is_fasttext(line: bytes) -> bool:
    return line.startswith(plain.FASTTEXT_MARK.encode())


def _lines_end_in_cr(head: bytes, is_table: bool) -> bool:
    """As in Excel's "CSV (Macintosh)". In plain lines, a CR is part of a review."""
    if not (first := re.match(rb"([^\r\n]*+)\r+[^\r\n]", head)):
        return False
    return (
        is_header(first[1]) or _is_fasttext(first[1]) or (is_table and b"\n" not in head.rstrip())
    )


def _same_tabs(head: bytes) -> bool:
    counts = {line.count(b"\t") for line in head.split(b"\n") if line.strip()}
    return len(counts) == 1 and counts != {0}


def _read_text(stream: Stream, how: Reading) -> Table:
    name, named = stream.name, (*how.text_columns, *filter(None, [how.label_column]))
    if not how.encoding:
        refuse_binary(stream)
    blocks: Iterator[bytes] = decode(name, stream.blocks(), how.encoding)
    head = next(blocks, b"")
    ending = match[1].lower() if (match := _ENDING.search(name)) else ""
    if _is_json(head, ending) and not how.delimiter:
        return read_json(name, head, blocks)

    blocks = chain([head], blocks)
    if _lines_end_in_cr(head, ending in ("csv", "tsv") or bool(named)):
        blocks = (block.replace(b"\r", b"\n") for block in blocks)
    blocks = whole_lines(name, blocks)
    head = next(blocks, b"")
    first_line = head.lstrip()[:4096].partition(b"\n")[0]
    if _is_fasttext(first_line):
        return plain.read_fasttext(name, chain([head], blocks))
    delimiter = parse_delimiter(how.delimiter) if how.delimiter else None
    if not delimiter and ending not in ("csv", "tsv"):
        if _same_tabs(head):
            delimiter = "\t"
        elif not _is_table(head, first_line, ending, bool(named)):
            return plain.read_lines(name, chain([head], blocks))
    return read_delimited(name, head, blocks, delimiter, named) if head else empty_table(name)


def _is_table(head: bytes, first_line: bytes, ending: str, columns_named: bool) -> bool:
    """For a source whose name does not say. Sentences have commas too, but a space follows them."""
    if ending == "txt":
        return columns_named or is_header(first_line)
    if columns_named or is_text_name(first_line.decode(errors="ignore").strip('"\r')):
        return True
    delimiter = find_delimiter(head).encode() if head else b""
    tight = re.compile(re.escape(delimiter) + rb"(?! )")
    lines = [line for line in head.split(b"\n", 50)[:50] if line.strip()]
    mostly_tight = sum(bool(tight.search(line)) for line in lines) > len(lines) / 2
    return mostly_tight or any(map(is_header, lines[:10]))


def open_table(source: str, how: Reading) -> Table:
    if source != STDIN and os.path.isdir(source):
        return plain.read_folders(source, how.encoding)
    stream = open_stream(source, PATIENCE)
    if not stream.head.startswith((b"PK\3\4", b"PK\5\6", b"PAR1", b"\xd0\xcf\x11\xe0")):
        return _read_text(stream, how)

    import zipfile

    from revsent.io.read.binary import read_excel, read_parquet

    with reading(stream.name):
        file = stream.seekable_file()
        if stream.head.startswith(b"PAR1"):
            return read_parquet(stream.name, file)
        archive = zipfile.ZipFile(file) if stream.head.startswith(b"PK") else None
        if archive and _EXCEL_PARTS.isdisjoint(archive.namelist()):
            return _read_text(zip_member(stream.name, archive), how)
        file.seek(0)
        return read_excel(stream.name, file, how.text_columns)


def open_lines(encoding: str | None) -> Table:
    """Standard input as one review a line. A table here is a slip that would give wrong results."""
    stream = open_stream(STDIN)
    blocks = whole_lines(stream.name, decode(stream.name, stream.blocks(), encoding or "utf-8"))
    head = next(blocks, b"")
    first_line = head[:4096].partition(b"\n")[0]
    if is_header(first_line) or STARTS_JSON.match(head[:4096]):
        raise RevsentError(
            "Standard input looks like a table or JSON, not one review a line. "
            "Add -i - to read it as one."
        )
    return plain.read_lines(stream.name, chain([head], blocks))
