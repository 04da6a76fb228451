"""From a path or a pipe to blocks of bytes."""

import io
import os
import select
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

import numpy as np

from revsent.errors import RevsentError
from revsent.options import BATCH_BYTES, MAX_REVIEW_BYTES

STDIN = "-"
MAX_ROW_BYTES = MAX_REVIEW_BYTES + (1 << 20)  # a review, and room for the other columns
BRIEFLY = 0.002  # seconds; a busy pipe has more by then

Blocks = Iterator[bytes]  # none of them empty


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


def _has_more(file: io.FileIO, patience: float) -> bool:
    """Windows cannot ask a pipe this, so there each read makes a block."""
    return os.name == "posix" and bool(select.select([file], [], [], patience)[0])


def read_blocks(source: str, patience: float = BRIEFLY) -> Blocks:
    """Full blocks, or from a pipe whatever has come by the time it falls quiet.

    `patience` is how many seconds of quiet end the first block.
    """
    is_stdin = source == STDIN
    with reading(name_of(source)), io.FileIO(0 if is_stdin else source, "r", not is_stdin) as file:
        block = b""
        while piece := file.read(BATCH_BYTES - len(block)):
            block += piece
            patience *= 0.9  # so that a steady trickle is not waited on for ever
            if len(block) == BATCH_BYTES or not _has_more(file, patience):
                yield block
                block, patience = b"", BRIEFLY
        if block:
            yield block


def peek(blocks: Blocks) -> tuple[bytes, Blocks]:
    """The first block, and all of them again."""
    head = next(blocks, b"")
    return head, chain([head], blocks) if head else blocks


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def too_long(place: str) -> RevsentError:
    return RevsentError(
        f"{place}: a row is over the limit of {MAX_REVIEW_BYTES >> 20} MB. "
        "Split it or leave it out."
    )


def whole_lines(name: str, blocks: Iterable[bytes]) -> Blocks:
    """The same bytes in blocks that each end with a newline."""
    held = bytearray()
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if end:
            yield b"".join([held, memoryview(block)[:end]])
            held.clear()
        held += block[end:]
        if len(held) > MAX_ROW_BYTES:
            raise too_long(name)
    if held:
        yield bytes(held + b"\n")


def returns_as_newlines(blocks: Iterable[bytes]) -> Blocks:
    """For a source whose lines end in a lone CR, as in Excel's "CSV (Macintosh)"."""
    after_return = False
    for block in blocks:
        rest = block.removeprefix(b"\n") if after_return else block
        after_return = block.endswith(b"\r")
        if rest:
            yield rest.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
