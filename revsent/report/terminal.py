"""The terminal's shared look. Rich's markup is off, so text is only ever text."""

from collections.abc import Sequence
from itertools import cycle

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.segment import Segment, SegmentLines
from rich.table import Table
from rich.text import Text

from revsent.classes import NEGATIVE, NEUTRAL, POSITIVE, tones_of
from revsent.report.escape import visible

GOOD, BAD, QUIET = "green", "red", "dim"
WIDEST = 100  # columns; longer lines are hard to read
TONES = {NEGATIVE: BAD, NEUTRAL: "yellow", POSITIVE: GOOD}
_PALETTE = ("blue", "magenta", "cyan", "yellow")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def console(stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    screen.width = min(screen.width, WIDEST)
    return screen


def text(value: str, style: str = "") -> Text:
    """Users' text, on one line."""
    return Text(visible(" ".join(value.split())), style)


def colours(classes: Sequence[str]) -> dict[str, str]:
    tones = tones_of(tuple(classes))
    styles = map(TONES.__getitem__, tones) if tones else cycle(_PALETTE)
    return dict(zip(classes, styles, strict=False))


def bar(share: float, width: int, style: str = "") -> Text:
    whole, part = divmod(round(min(max(share, 0), 1) * width * 8), 8)
    return Text(("█" * whole + _EIGHTHS[part].strip()).ljust(width), style)


def grid(*columns: str) -> Table:
    """A table with no rules. A heading that starts with > is aligned to the right."""
    headed = any(column.lstrip(">") for column in columns)
    table = Table(box=None, show_header=headed, header_style=QUIET, pad_edge=False)
    for column in columns:
        right = column.startswith(">")
        table.add_column(
            text(column.removeprefix(">")), justify="right" if right else "left", overflow="fold"
        )
    return table


def _stripped(line: list[Segment]) -> list[Segment]:
    """Tables pad their lines, which shows when they are piped or pasted."""
    inked = "".join(piece.text for piece in line).rstrip()
    return Segment.adjust_line_length(line, cell_len(inked))


def section(screen: Console, title: str | Text, *parts: RenderableType) -> None:
    screen.print()
    screen.print(text(title, "bold") if isinstance(title, str) else title)
    lines = screen.render_lines(Padding(Group(*parts), (0, 0, 0, 2)), pad=False)
    screen.print(SegmentLines(map(_stripped, lines), new_lines=True), end="", crop=False)


def titled(title: str, detail: str) -> Text:
    return Text.assemble(text(title, "bold"), "  ", text(detail, QUIET))
