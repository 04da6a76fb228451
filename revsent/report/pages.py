"""Self-contained HTML pages, from the templates beside this file."""

import os
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from revsent.classes import leaning
from revsent.errors import counted
from revsent.report.escape import visible

SCALE = ("#c2452d", "#e59a6b", "#a9b0ba", "#74bfa3", "#1d8565")  # from negative to positive
_PALETTE = ("#2f63b5", "#c77c1a", "#8453b0", "#1d8565", "#c2452d", "#5d6878")


def colours_of(classes: Sequence[str]) -> dict[str, str]:
    lean = leaning(tuple(classes))
    if lean is None:
        return {name: _PALETTE[number % len(_PALETTE)] for number, name in enumerate(classes)}
    return {
        name: SCALE[round(2 * side + 2)] for name, side in zip(classes, lean.tolist(), strict=True)
    }


def _file_name(path: str) -> str:
    """Without its folders, since a page is for sending on."""
    return os.path.basename(os.path.normpath(path))


def render(template: str, **values: object) -> str:
    """Every value is escaped, and its control characters are spelled out."""
    environment = Environment(
        loader=PackageLoader("revsent.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "file_name": _file_name,
        "number": "{:,}".format,
        "percent": lambda share, places=0: f"{share:.{places}%}",
    }
    return visible(environment.get_template(template).render(values), keep="\t\n\r") + "\n"
