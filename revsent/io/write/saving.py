"""Writing a file so that a failure leaves the old one whole, and no input is ever replaced."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from revsent.errors import RevsentError
from revsent.io.read.streams import STDIN, name_of


def _is_input(target: os.stat_result, source: str) -> bool:
    try:
        return os.path.samestat(target, os.fstat(0) if source == STDIN else os.stat(source))
    except OSError:  # which its reader will report
        return False


def check_output(path: str, inputs: Iterable[str], flag: str) -> None:
    """Refuse a path that cannot or must not be written, before any work is done."""
    real = os.path.realpath(path)
    if path == STDIN or (os.path.exists(real) and not os.path.isfile(real)):
        raise RevsentError(f"{path}: this is not a regular file. Give {flag} the name of a file.")
    if not os.path.isdir(os.path.dirname(real)):
        raise RevsentError(f"{path}: its folder does not exist. Create it, or choose another path.")
    if not os.path.exists(real):
        return
    above = os.path.dirname(os.path.dirname(real))  # the source that pos/1.txt belongs to
    for source in inputs:
        if above == os.path.realpath(source) or _is_input(os.stat(real), source):
            raise RevsentError(f"{path}: this is one of the inputs. Choose another {flag} path.")


def check_standard_output(inputs: Iterable[str]) -> None:
    """A command that appends to its own input would never reach the end of it."""
    try:
        target = os.fstat(1)
    except OSError:  # closed by the shell
        return
    for source in inputs:
        if stat.S_ISREG(target.st_mode) and _is_input(target, source):
            raise RevsentError(
                f"{name_of(source)}: the output is sent to this same file. Send it to another."
            )


@contextmanager
def atomic_file(path: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block ends well."""
    real = os.path.realpath(path)  # a link keeps pointing at the file
    temporary = os.path.join(os.path.dirname(real), f".revsent-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(real).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, real)
    except OSError as error:
        raise RevsentError(
            f"{path}: cannot be saved: {error.strerror}. Nothing was changed."
        ) from None
    finally:
        with suppress(OSError):
            os.remove(temporary)


def save_atomically(path: str, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)
