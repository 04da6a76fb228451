"""Text with no header: plain lines, fastText's labelled lines, and folders of files."""

import os
import re
from collections.abc import Iterable, Iterator

from revsent.errors import RevsentError
from revsent.io.labels import POLARITY_WORDS
from revsent.io.read.encoding import decode
from revsent.io.read.streams import MAX_ROW_BYTES, Blocks, first_bytes, reading, too_long
from revsent.io.read.table import MOST_ROWS, Kind, Table, in_batches, lines_table
from revsent.texts import Texts, tidy

_LABEL_FIRST = re.compile(r"\s*__label__([^\s,]+)[ \t]*(?:, ?)?")
_LABEL_LAST = re.compile(r"[\s,]__label__(\S+)\s*$")
_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*)"')


def _lines_of(block: bytes) -> Texts:
    return Texts.of_lines(block.replace(b"\r\n", b"\n") if b"\r" in block else block)


def read_lines(name: str, blocks: Blocks) -> Table:
    def batches() -> Iterator[Texts]:
        for texts in map(_lines_of, blocks):
            yield from texts.batches(len(texts.data) * MOST_ROWS // len(texts))

    return lines_table(name, batches())


def is_fasttext(lines: list[str]) -> bool:
    """Whether the first review has fastText's label. In quotes, it may take several lines."""
    first = lines if lines and lines[0].startswith('"') else lines[:1]
    return any(_split_label(line)[1] for line in first)


def _split_label(record: str) -> tuple[str, str]:
    """The text, and the label from either end of it."""
    match = _LABEL_FIRST.match(record)
    if match:
        return record[match.end() :], match[1]
    match = _LABEL_LAST.search(record)
    if match:
        return record[: match.start()].rstrip(" \t,"), match[1]
    return record, ""


def _fasttext_rows(name: str, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each text and its label. A quoted text may run over lines."""
    parts: list[str] = []
    label, quotes = "", 0
    for number, line in enumerate(lines, 1):
        text, own_label = _split_label(line)
        if _split_label(text)[1]:
            raise RevsentError(f"{name}, line {number:,}: it has two labels. Keep one a line.")
        if parts and label and own_label:  # the quote was only text
            yield "\n".join(parts), label
            parts, label, quotes = [], "", 0
        parts.append(text)
        label = label or own_label
        quotes += text.count('"')
        ends_in_label = own_label and not _LABEL_FIRST.match(line)
        if parts[0].startswith('"') and quotes % 2 and not ends_in_label:
            continue
        text = "\n".join(parts)
        match = _QUOTED.fullmatch(text) if len(parts) > 1 else None
        yield match[1].replace('""', '"') if match else text, label
        parts, label, quotes = [], "", 0
    if parts:
        yield "\n".join(parts), label


def read_fasttext(name: str, blocks: Blocks) -> Table:
    lines = (line for block in blocks for line in _lines_of(block).strings())
    return Table(name, Kind.TEXT, ["text", "label"], 2, in_batches(_fasttext_rows(name, lines)))


def read_text(path: str, encoding: str | None, notes: list[str] | None = None) -> str:
    """A small text file, whole."""
    data = first_bytes(path, MAX_ROW_BYTES + 1)
    if len(data) > MAX_ROW_BYTES:
        raise too_long(path)
    blocks = decode(path, filter(None, [data]), encoding, [] if notes is None else notes)
    return b"".join(blocks).decode()


def _visible(folder: str) -> list[os.DirEntry[str]]:
    with reading(folder):
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    return sorted(entries, key=lambda entry: entry.name)


def read_folders(name: str, encoding: str | None) -> Table:
    """One file a review, in folders that are named for polarity."""
    folders = [entry for entry in _visible(name) if entry.is_dir()]
    classes = [folder for folder in folders if tidy(folder.name) in POLARITY_WORDS]
    if not classes:
        raise RevsentError(
            f"{name}: this directory has no pos/ and neg/ folders in it. Name the files to read."
        )
    others = [folder.name for folder in folders if folder not in classes]
    notes = [f"passed over {other}/, which is not a class" for other in others]

    def rows() -> Iterator[tuple[str, str, str]]:
        for folder in classes:
            for file in _visible(folder.path):
                if file.is_file() and file.name.lower() not in ("thumbs.db", "desktop.ini"):
                    text = read_text(file.path, encoding, notes).rstrip("\r\n")
                    yield f"{folder.name}/{file.name}", text, folder.name

    return Table(name, Kind.TEXT, ["file", "text", "label"], 3, in_batches(rows()), notes)
