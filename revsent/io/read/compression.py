"""gzip, bzip2, xz and zip, known by their first bytes."""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from revsent.errors import RevsentError, listed
from revsent.io.read.streams import Blocks, reading
from revsent.options import BATCH_BYTES
from revsent.parallel import ordered_map

if TYPE_CHECKING:
    from zipfile import ZipFile

_GZIP_FORMAT = 31  # zlib's `wbits`
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    rb"\x1f\x8b": lambda: import_module("zlib").decompressobj(_GZIP_FORMAT),
    rb"BZh\d(1AY&SY|\x17rE8P)": lambda: import_module("bz2").BZ2Decompressor(),
    rb"\xfd7zXZ\0": lambda: import_module("lzma").LZMADecompressor(),
}
_NOT_A_TABLE = re.compile(r"(?i)(^|/)(\.|__MACOSX)|/$|readme|licen[sc]e|\.(md|pdf)$")


def _decompress(name: str, blocks: Blocks, new_decompressor: Callable[[], Any]) -> Blocks:
    """Every stream of the file. `bz2.open` and `lzma.open` stop in silence at a bad later one."""
    decompressor = new_decompressor()
    with reading(name):
        for data in blocks:
            content = b""
            while data or not decompressor.eof:
                if decompressor.eof:
                    data = data.lstrip(b"\0")  # padding
                    if not data:
                        break
                    decompressor = new_decompressor()
                piece = decompressor.decompress(data, BATCH_BYTES - len(content))
                # zlib hands back what it has not read, and the others keep it.
                data = decompressor.unused_data or getattr(decompressor, "unconsumed_tail", b"")
                content += piece
                if len(content) == BATCH_BYTES:
                    yield content
                    content = b""
                elif not piece and not data:
                    break
            if content:
                yield content
        if not decompressor.eof:
            raise EOFError("its end is missing")


def decompressed(name: str, head: bytes, blocks: Blocks) -> Blocks | None:
    """The content, or None if it is not compressed. Threads keep it a few blocks ahead."""
    for magic, new_decompressor in _DECOMPRESSORS.items():
        if re.match(magic, head):
            return ordered_map(bytes, _decompress(name, blocks, new_decompressor), 2)
    return None


def only_member(name: str, archive: "ZipFile") -> str:
    """The one table in a zip file."""
    tables = [path for path in archive.namelist() if not _NOT_A_TABLE.search(path)]
    if len(tables) != 1:
        raise RevsentError(
            f"{name}: a zip file must hold one table, and this one has {listed(tables) or 'none'}. "
            "Unzip it and name the files to read."
        )
    return tables[0]


def member_blocks(name: str, archive: "ZipFile", member: str) -> Blocks:
    with reading(name), archive.open(member) as file:
        yield from iter(partial(file.read, BATCH_BYTES), b"")
