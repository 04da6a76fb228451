"""A summary on a terminal."""

from itertools import cycle, islice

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


def _fills(colours: dict[str, str]) -> list[tuple[str, str, str]]:
    """Each class's name, fill and colour, from the last to the first."""
    fills = [*islice(cycle(_FILLS), len(colours) - 1), "█"]
    return list(zip(colours, fills, colours.values(), strict=True))[::-1]


def _stacked(group: Group, colours: dict[str, str], width: int = 22) -> Text:
    stacked, reached = Text(), 0.0
    for name, fill, colour in _fills(colours):
        reached += group.shares[name].share
        stacked.append(fill * (round(reached * width) - len(stacked)), colour)
    return stacked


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
    keys = [text(f"{fill} {name}", colour) for name, fill, colour in _fills(colours)]
    return [table, *filter(None, [Text("  ").join(keys * (len(keys) > 2)), Text(left_out, QUIET)])]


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
                f"{counted(side.rows, 'review')}: what stands out, and how many say it",
            )
            terminal.section(screen, title, _phrases(side, tones[name]))
