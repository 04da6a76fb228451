"""The parts that both of the pages of `--report` use."""

import os
from collections.abc import Iterable, Sequence

from revsent.classes import leaning
from revsent.errors import counted
from revsent.report.html import Html, tag

SCALE = ("#c2452d", "#e59a6b", "#a9b0ba", "#74bfa3", "#1d8565")  # from negative to positive
_PALETTE = ("#2f63b5", "#c77c1a", "#8453b0", "#1d8565", "#c2452d", "#5d6878")


def colours_of(classes: Sequence[str]) -> dict[str, str]:
    if (lean := leaning(tuple(classes))) is None:
        return {name: _PALETTE[number % len(_PALETTE)] for number, name in enumerate(classes)}
    return {
        name: SCALE[round(2 * side + 2)] for name, side in zip(classes, lean.tolist(), strict=True)
    }


def subtitle(rows: int, sources: Sequence[str], model: str) -> str:
    """File names alone, since the page is for sending on."""
    names = ", ".join(os.path.basename(os.path.normpath(source)) for source in sources)
    return f"{counted(rows, 'review')} from {names} · model: {os.path.basename(model)}"


def bar(parts: Iterable[tuple[float, str]]) -> Html:
    return tag(
        "div.bar",
        (tag("span", style=f"width:{share:.1%};background:{colour}") for share, colour in parts),
    )


def cards(figures: Iterable[tuple[str, str, str]]) -> Html:
    return tag(
        "div.cards",
        (
            tag("div", tag("small", name), tag("b", value), tag("small", more))
            for name, value, more in figures
        ),
    )


def legend(colours: dict[str, str]) -> Html:
    return tag(
        "p",
        (
            [tag("span.key", tag("i", style=f"background:{colour}"), name), " "]
            for name, colour in colours.items()
        ),
    )
