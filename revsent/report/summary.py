"""A summary on a terminal."""

from collections.abc import Sequence
from itertools import cycle, islice

from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from revsent.analysis.summary import Breakdown, Share, Summary, TopicSummary
from revsent.analysis.summary.groups import folded_groups
from revsent.classes import NEGATIVE, POSITIVE, tones_of
from revsent.errors import counted, quoted
from revsent.report import terminal, wording
from revsent.report.predictions import shortened
from revsent.report.terminal import QUIET, bar, grid, text

MOST_GROUPS, MOST_CHANGES, MOST_WORDS = 24, 8, 4
_FILLS = "▒░▓"  # so that the classes differ without colour too; the first class is solid


def _fills(names: list[str]) -> list[tuple[str, str]]:
    """Each class's fill and colour."""
    fills = ["█", *islice(cycle(_FILLS[len(names) == 2 :]), len(names) - 1)]
    return list(zip(fills, terminal.colours(names).values(), strict=True))


def _stacked(shares: dict[str, float], width: int) -> Text:
    stacked, reached = Text(no_wrap=True), 0.0
    for share, (fill, colour) in zip(shares.values(), _fills(list(shares)), strict=True):
        reached += share
        stacked.append(fill * (round(reached * width) - len(stacked)), colour)
    return stacked


def _key(names: list[str]) -> Text:
    pairs = zip(names, _fills(names), strict=True)
    return Text("  ").join(text(f"{fill} {name}", colour) for name, (fill, colour) in pairs)


def _notes(*notes: str) -> list[Text]:
    return [text(note, QUIET) for note in notes if note]


def _shares(shares: dict[str, Share]) -> Table:
    table = grid("", ">reviews", ">share", "", "95% interval")
    for name, colour in terminal.colours(list(shares)).items():
        share = shares[name]
        figures = f"{share.rows:,}", f"{share.share:.1%}", bar(share.share, 24, colour)
        table.add_row(text(name, colour), *figures, Text(wording.interval(share, 1), QUIET))
    return table


def _topics(topics: list[TopicSummary]) -> Table:
    table = grid("", ">reviews", ">negative", ">positive", "", "also as")
    room = terminal.console().width - 47 - max(cell_len(shortened(t.name, 16)) for t in topics)
    most = max(topics[0].mentions, 1)
    for topic in topics:
        others = [word for word in topic.words if topic.name.lower()[:-1] not in word]
        table.add_row(
            Text(shortened(topic.name, 16), "bold"),
            *(f"{count:,}" for count in (topic.mentions, topic.negative, topic.positive)),
            _stacked({name: count / most for name, count in topic.classes.items()}, 12),
            Text(shortened(", ".join(others[:MOST_WORDS]), max(room, 8)), QUIET),
        )
    return table


def _side(
    topics: list[TopicSummary], tone: str, classes: tuple[str, ...], sources: Sequence[str]
) -> Table:
    """The complaints or the praise. Each topic quotes another review, where it can."""
    tones = dict(zip(classes, tones_of(classes) or (), strict=False))
    table, shown = grid(">", ""), set[str]()
    for topic in topics:
        name = text(topic.name, f"bold {terminal.TONES[tone]}")
        title = Text("  ").join([name, text(", ".join(topic.remarks[tone]))])
        table.add_row(f"{getattr(topic, tone):,}", title)
        fitting = [each for each in topic.quotations if tones.get(each.predicted) == tone]
        if fitting:
            quotation = min(fitting, key=lambda each: wording.origin(each, sources) in shown)
            origin = wording.origin(quotation, sources)
            shown.add(origin)
            table.add_row("", text(f"“{quotation.text}” {origin}", QUIET))
    return table


def _changes(summary: Summary) -> list[RenderableType]:
    lines: list[RenderableType] = [
        Text.assemble(
            text(wording.change_subject(change), "bold"),
            text(f": {wording.change_detail(change, summary)}"),
        )
        for change in summary.changes[:MOST_CHANGES]
    ]
    if len(summary.changes) > MOST_CHANGES:
        lines.append(Text(f"And {len(summary.changes) - MOST_CHANGES:,} weaker ones.", QUIET))
    return lines or [Text("No group has more complaints than chance would explain.", QUIET)]


def _groups(breakdown: Breakdown, summary: Summary) -> Table:
    name = wording.headline_class(summary)
    rated = [">rated low"] if summary.ratings else []
    table = grid("", ">reviews", *rated, ">" + shortened(name, 10), "", "95% interval")
    for group in folded_groups(breakdown, MOST_GROUPS):
        share, is_judged = group.shares[name], group.rows > group.unknown + group.empty
        low = [wording.share_or_dash(group.ratings, NEGATIVE)] if rated else []
        table.add_row(
            Text(shortened(group.name, 20)),
            f"{group.rows:,}",
            *low,
            wording.share_or_dash(group.shares, name),
            _stacked({key: each.share for key, each in group.shares.items()}, 14),
            Text(wording.interval(share) if is_judged else "", QUIET),
        )
    return table


def show_summary(summary: Summary, sources: Sequence[str]) -> None:
    screen, classes, ratings = terminal.console(), tuple(summary.shares), summary.ratings
    title: str | Text = counted(summary.rows, "review")
    if ratings:
        own = terminal.titled(str(title), f"by their own ratings, in {quoted(ratings.column)}")
        terminal.section(screen, own, _shares(ratings.shares))
        title = terminal.titled("By their text", "as the model reads it")
    notes = _notes(wording.agreement_note(summary), *wording.coverage_notes(summary))
    terminal.section(screen, title, _shares(summary.shares), *notes)
    if summary.by and summary.has_tones:
        terminal.section(screen, "What stands out", *_changes(summary))
    if summary.topics:
        table, note = _topics(summary.topics), wording.subject_note(summary)
        terminal.section(screen, "Topics", table, _key(list(classes)), *_notes(note))
    for name, topics, tone in (
        ("Complaints", summary.complaints, NEGATIVE),
        ("Praise", summary.praise, POSITIVE),
    ):
        if topics:
            terminal.section(screen, name, _side(topics, tone, classes, sources))
    for breakdown in summary.by:
        heading = wording.breakdown_title(breakdown)
        terminal.section(screen, heading, _groups(breakdown, summary), _key(list(classes)))
