"""The one exception that users see, and the helpers that word it."""

import importlib
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

# An option in a message, between code points that Unicode keeps for a program's own use.
_OPTION = re.compile("\ufdd0(\\w+)\ufdd1(.*?)\ufdd2")


class RevsentError(ValueError):
    """Bad input or usage. The message says where, what and how to fix it."""

    def __str__(self) -> str:
        return self.spelled(_as_keyword)

    def spelled(self, spell: Callable[[str, str], str]) -> str:
        """The message, with each `option` in it written by `spell(name, value)`."""
        return _OPTION.sub(lambda match: spell(match[1], match[2]), super().__str__())


def option(name: str, value: object = "") -> str:
    """An option in a message: a keyword to Python users, and a flag on the command line."""
    return f"\ufdd0{name}\ufdd1{value}\ufdd2"


def _as_keyword(name: str, value: str) -> str:
    if not value:
        return name
    is_literal = re.fullmatch(r"[\d.]+|True|\".*\"", value)
    return f"{name}={value}" if is_literal else f'{name}="{value}"'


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
    except Exception as error:  # a binary that does not match raises all sorts
        absent = error.name if isinstance(error, ModuleNotFoundError) else None
        if absent and f"{module}.".startswith(f"{absent}."):
            problem, flags = f"This needs the {extra} extra", ""
        else:
            problem = f"The {extra} extra is installed, but {module} fails to load ({error})"
            flags = "--force-reinstall "
        raise RevsentError(
            f'{problem}. In the revsent folder, run: pip install {flags}".[{extra}]"'
        ) from None
