"""Batches kept in a temporary file, so that a pipe can be read again in flat memory."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")

IN_MEMORY_BYTES = 8 << 20


class Spool(Generic[Item]):
    """The file has no name, so nothing else can read it, and it is gone once closed."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 - see close
        self._size = 0

    def append(self, item: Item) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._size += 1

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._size))

    def close(self) -> None:
        self._file.close()
