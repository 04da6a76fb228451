"""From a path or a pipe to blocks of bytes, whatever its compression."""

import io
import os
import re
import select
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Any

import numpy as np

from revsent.errors import RevsentError, listed
from revsent.options import BATCH_BYTES, MAX_REVIEW_BYTES
from revsent.texts import NEWLINE

STDIN = "-"
MAX_ROW_BYTES = MAX_REVIEW_BYTES + (1 << 20)  # a review, and room for the other columns
_COMPRESSIONS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY&SY": "bz2", rb"\xfd7zXZ\0": "lzma"}


def name_of(source: str) -> str:
    return "standard input" if source == STDIN else source


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Word whatever a file or another library's reader raises as an error about this source."""
    try:
        yield
    except (RevsentError, MemoryError):
        raise
    except FileNotFoundError:
        raise RevsentError(f"{name}: no such file. Check the path.") from None
    except Exception as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise RevsentError(f"{name}: cannot be read: {reason}.") from None


def first_bytes(path: str, most: int) -> bytes:
    with reading(path), open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe; `read` sets aside all it is asked
        return file.read(min(size or most, most))


class Stream(io.RawIOBase):
    """A file or pipe whose first block, `head`, can be looked at before it is read."""

    def __init__(self, name: str, file: IO[bytes], patience: float = 0) -> None:
        """`patience` is how many seconds to wait for a slow pipe to fill `head`."""
        self.name, self._file = name, file
        can_wait = isinstance(file, io.FileIO) and os.name == "posix"
        self._is_pipe = can_wait and not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        self.head = self._unread = self._block(patience)

    def _block(self, patience: float = 0.002) -> bytes:
        """A full block, or from a pipe whatever has come by the time it falls quiet."""
        with reading(self.name):
            block = piece = self._file.read(BATCH_BYTES)
            while self._is_pipe and piece and len(block) < BATCH_BYTES:
                if not select.select([self._file], [], [], patience)[0]:
                    break
                block += (piece := self._file.read(BATCH_BYTES - len(block)))
                patience *= 0.9  # so that a steady trickle is not waited on for ever
            self._ended = not piece
            return block

    def blocks(self) -> Iterator[bytes]:
        yield self._unread
        yield from iter(lambda: b"" if self._ended else self._block(), b"")
        self._file.close()

    def readinto(self, buffer: Any) -> int:
        """For the standard library's decompressors."""
        if not self._unread and not self._ended:
            self._unread = self._block()
        view = memoryview(self._unread)
        size = min(len(buffer), len(view))
        buffer[:size], self._unread = view[:size], view[size:]  # type: ignore[assignment]
        return size

    def readable(self) -> bool:
        return True

    def seekable_file(self) -> IO[bytes]:
        """The whole content, for formats that keep their index at the end."""
        if isinstance(self._file, io.FileIO) and not self._is_pipe:
            self._file.seek(0)
            return self._file
        import tempfile

        copy = tempfile.TemporaryFile()  # noqa: SIM115 - closed with its reader
        copy.writelines(self.blocks())
        copy.seek(0)
        return copy


def open_stream(source: str, patience: float = 0) -> Stream:
    """Open a path or `-`, and undo gzip, bzip2 or xz, known by their first bytes."""
    name = name_of(source)
    with reading(name):
        file = io.FileIO(0, closefd=False) if source == STDIN else io.FileIO(source)
    stream = Stream(name, file, patience)
    for magic, module in _COMPRESSIONS.items():
        if re.match(magic, stream.head):
            return Stream(name, import_module(module).open(stream))
    return stream


def zip_member(name: str, archive: Any) -> Stream:
    """The one table in a zip file."""
    members = [path for path in archive.namelist() if not re.search(r"(^|/)(\.|__MACOSX)|/$", path)]
    tables = [path for path in members if not re.search(r"(?i)readme|licen[sc]e|\.(md|pdf)$", path)]
    if len(tables) != 1:
        raise RevsentError(
            f"{name}: a zip file must hold one table, and this one has {listed(tables) or 'none'}. "
            "Unzip it and name the files to read."
        )
    return Stream(name, archive.open(tables[0]))


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == NEWLINE))


def too_long(place: str) -> RevsentError:
    return RevsentError(
        f"{place}: a row is over the limit of {MAX_REVIEW_BYTES >> 20} MB. "
        "Split it or leave it out."
    )


def whole_lines(name: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes in blocks that each end with a newline."""
    held: list[bytes | memoryview] = []
    size = 0
    for block in blocks:
        if cut := block.rfind(b"\n") + 1:
            yield b"".join([*held, memoryview(block)[:cut]])
            held, size = [], 0
        held.append(block[cut:])
        if (size := size + len(block) - cut) > MAX_ROW_BYTES:
            raise too_long(name)
    if size:
        yield b"".join([*held, b"\n"])
