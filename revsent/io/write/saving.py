"""Writing a file so that a failure leaves the old one whole, and no input is ever replaced."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress

from revsent.errors import RevsentError
from revsent.io.read.streams import STDIN


def check_output(path: str, inputs: Iterable[str], flag: str) -> None:
    """Refuse a path that cannot or must not be written, before any work is done."""
    real = os.path.realpath(path)
    if path == STDIN or (os.path.exists(real) and not os.path.isfile(real)):
        raise RevsentError(f"{path}: this is not a regular file. Give {flag} the name of a file.")
    if not os.path.isdir(os.path.dirname(real)):
        raise RevsentError(f"{path}: its folder does not exist. Create it, or choose another path.")
    if not os.path.exists(real):
        return
    for source in inputs:
        with suppress(OSError):
            inside = os.path.dirname(os.path.dirname(real)) == os.path.realpath(source)  # pos/x
            if inside or os.path.samestat(os.stat(real), os.stat(0 if source == STDIN else source)):
                raise RevsentError(
                    f"{path}: this is one of the inputs. Choose another {flag} path."
                )


def save_atomically(path: str, data: bytes) -> None:
    real = os.path.realpath(path)  # a link keeps pointing at the file
    temporary = os.path.join(os.path.dirname(real), f".revsent-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(real).st_mode))
            file.write(data)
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
