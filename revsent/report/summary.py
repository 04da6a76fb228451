"""A summary on a terminal."""

from itertools import accumulate

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from revsent.analysis.groups import Breakdown, Group
from revsent.analysis.summarize import Side, Summary
from revsent.errors import counted
from revsent.report import terminal
from revsent.report.notes import breakdown_title, headline_share, shown_groups, unjudged_note
from revsent.report.predictions import shortened
from revsent.report.terminal import BAD, GOOD, QUIET, bar, grid, text

MOST_GROUPS = 24
_FILLS = "░▒▓"  # so that the classes differ without colour too; the last class is solid


def _stacked(group: Group, colours: dict[str, str], width: int = 22) -> Text:
    """The classes side by side, from the last to the first."""
    names = list(reversed(group.shares))
    edges = [
        round(edge * width)
        for edge in accumulate((group.shares[n].share for n in names), initial=0.0)
    ]
    fills = ["█", *(_FILLS[(len(names) - 1 - n) % len(_FILLS)] for n in range(1, len(names)))]
    return Text.assemble(
        *(
            (fill * (b - a), colours[n])
            for n, fill, a, b in zip(names, fills, edges, edges[1:], strict=False)
        )
    )


def _groups(breakdown: Breakdown, colours: dict[str, str]) -> list[RenderableType]:
    groups, left_out = shown_groups(breakdown, MOST_GROUPS)
    table = grid(
        "", ">reviews", ">" + shortened(headline_share(groups[0])[0], 10), "", "95% interval"
    )
    for group in groups:
        _, share, interval = headline_share(group)
        table.add_row(
            Text(shortened(group.name, 18)),
            f"{group.rows:,}",
            share,
            _stacked(group, colours),
            Text(interval, QUIET),
        )
    return [table, Text(left_out, QUIET)] if left_out else [table]


def _phrases(side: Side, colour: str) -> RenderableType:
    if not side.phrases:
        return Text("No phrase stands out.", QUIET)
    table: Table = grid(">", "", "")
    table.columns[1].width = 22
    for phrase in side.phrases:
        table.add_row(
            f"{phrase.count:,}",
            text(phrase.phrase, f"bold {colour}"),
            text(f"“{phrase.quotation}”", QUIET),
        )
    return table


def show_summary(summary: Summary) -> None:
    screen, colours = terminal.console(), terminal.colours(list(summary.shares))
    shares = grid("", ">reviews", ">share", "", "95% interval")
    for name, share in summary.shares.items():
        interval = Text("{:.1%} to {:.1%}".format(*share.interval), QUIET)
        shares.add_row(
            text(name, colours[name]),
            f"{share.rows:,}",
            f"{share.share:.1%}",
            bar(share.share, 24, colours[name]),
            interval,
        )
    notes = [Text(unjudged_note(summary.unknown), QUIET)] if summary.unknown else []
    terminal.section(screen, counted(summary.rows, "review"), shares, *notes)
    for breakdown in summary.by:
        terminal.section(screen, breakdown_title(breakdown), *_groups(breakdown, colours))
    tones = {"complaints": BAD, "praise": GOOD} | colours
    for name, side in summary.sides.items():
        if side.rows:
            title = terminal.titled(
                name if name in colours else name.title(),
                f"what sets these {side.rows:,} apart, and how many say it",
            )
            terminal.section(screen, title, _phrases(side, tones[name]))
