"""Sources with no header: plain lines, fastText's labelled lines, and folders of files."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from revsent.errors import RevsentError
from revsent.io.labels import POLARITY_WORDS
from revsent.io.read.encoding import decode
from revsent.io.read.streams import MAX_ROW_BYTES, first_bytes, reading, too_long
from revsent.io.read.table import Columns, Rows, Table, in_batches, lines_table
from revsent.texts import Texts, tidy

MOST_LINES = 32_000
FASTTEXT_MARK = "__label__"
_FASTTEXT = re.compile(r"\s*(?:__label__([^\s,]+)[ \t]*(?:, )?)?(.*)", re.DOTALL)


def lines_of(block: bytes) -> Texts:
    """Only LF or CRLF ends a line."""
    return Texts.of_lines(block.replace(b"\r\n", b"\n") if b"\r" in block else block)


def read_lines(name: str, blocks: Iterable[bytes]) -> Table:
    """Very short lines come in smaller batches, since each row has a cost in memory."""
    whole = map(lines_of, filter(None, blocks))
    parts = (texts.batches(len(texts.data) * MOST_LINES // len(texts)) for texts in whole)
    return lines_table(name, chain.from_iterable(parts))


def read_fasttext(name: str, blocks: Iterable[bytes]) -> Table:
    def batches() -> Iterator[Rows]:
        first = 1
        for block in blocks:
            rows = [_FASTTEXT.match(line).groups("") for line in lines_of(block).strings()]  # type: ignore[union-attr]
            labels, texts = zip(*rows, strict=True)
            for row, text in enumerate(texts, first):
                if text.startswith(FASTTEXT_MARK):
                    raise RevsentError(f"{name}, line {row:,}: it has two labels. Keep one a line.")
            yield Columns([texts, labels])
            first += len(rows)

    return Table(name, ["text", "label"], 2, batches())


def read_text(path: str, encoding: str | None) -> str:
    """A small text file, whole."""
    if len(data := first_bytes(path, MAX_ROW_BYTES + 1)) > MAX_ROW_BYTES:
        raise too_long(path)
    return b"".join(decode(path, [data], encoding)).decode()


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
    rows = (
        (f"{folder.name}/{file.name}", read_text(file.path, encoding).rstrip("\r\n"), folder.name)
        for folder in classes
        for file in _visible(folder.path)
        if file.is_file() and file.name.lower() not in ("thumbs.db", "desktop.ini")
    )
    notes = [
        f"passed over {folder.name}/, which is not a class"
        for folder in folders
        if folder not in classes
    ]
    return Table(name, ["file", "text", "label"], 3, in_batches(rows), notes=notes)
