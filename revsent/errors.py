"""The one exception that users see, and the helpers that word it."""

import importlib
from collections.abc import Iterable
from itertools import islice
from typing import Any


class RevsentError(ValueError):
    """Bad input or usage. The message says where, what and how to fix it."""


def quoted(value: str, limit: int = 40) -> str:
    """A user's value in quotes, short enough for a message."""
    return f'"{value[:limit]}…"' if len(value) > limit else f'"{value}"'


def listed(values: Iterable[str], limit: int = 8) -> str:
    """The first few of a user's values, in quotes."""
    first = list(islice(values, limit + 1))
    return ", ".join(map(quoted, first[:limit])) + (", …" if len(first) > limit else "")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def import_extra(module: str, extra: str) -> Any:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise RevsentError(
            f'This needs the {extra} extra. In the revsent folder, run: pip install ".[{extra}]"'
        ) from None
