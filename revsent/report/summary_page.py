"""A summary as one self-contained page."""

from collections.abc import Sequence
from datetime import date

from revsent.analysis.groups import NO_DATE, Breakdown, Share
from revsent.analysis.summarize import Side, Summary
from revsent.errors import counted
from revsent.report import notes
from revsent.report.html import Content, Html, Plot, page, section, table, tag
from revsent.report.widgets import SCALE, bar, cards, colours_of, legend, subtitle

MOST_GROUPS = 60


def _stacked(shares: dict[str, Share], colours: dict[str, str]) -> Html:
    return bar((share.share, colours[name]) for name, share in reversed(shares.items()))


def _trend(breakdown: Breakdown, colours: dict[str, str]) -> Content:
    """The last class's share over time, with its interval. Gaps in time stay gaps."""
    groups = [
        group for group in breakdown.groups if group.name != NO_DATE and group.rows > group.unknown
    ]
    if not breakdown.period or len(groups) < 2:
        return ""
    days = [date.fromisoformat(f"{group.name}-01-01"[:10]).toordinal() for group in groups]
    places = [0.05 + 0.9 * (day - days[0]) / (days[-1] - days[0]) for day in days]
    name, colour = list(colours.items())[-1]
    plot = Plot(breakdown.period, f"share {name}", 460, 230)
    shares = [group.shares[name] for group in groups]
    low, high = (
        [(x, share.interval[end]) for x, share in zip(places, shares, strict=True)]
        for end in (0, 1)
    )
    plot.band(low, high, colour)
    plot.line([(x, share.share) for x, share in zip(places, shares, strict=True)], colour)
    labelled = -1.0
    for x, group, share in zip(places, groups, shares, strict=True):
        plot.dot((x, share.share), colour, f"{group.name}: {share.share:.0%} of {group.rows:,}")
        if x - labelled > 0.165:
            plot.tick(labelled := x, group.name)
    return plot.svg()


def _breakdown(breakdown: Breakdown, colours: dict[str, str]) -> Html:
    groups, left_out = notes.shown_groups(breakdown, MOST_GROUPS)
    rows = []
    for group in groups:
        name, share, interval = notes.headline_share(group)
        figure = [share, Html("<br>"), tag("small", interval)]
        rows.append([group.name, f"{group.rows:,}", figure, _stacked(group.shares, colours)])
    listing = table(["", "reviews", name, ""], rows)
    return section(notes.breakdown_title(breakdown), left_out, _trend(breakdown, colours), listing)


def _side(name: str, side: Side, colour: str) -> Html:
    most = max((phrase.count for phrase in side.phrases), default=1)
    items = (
        tag(
            "div.phrase",
            tag("small", counted(p.count, "review")),
            tag("b", p.phrase),
            bar([(p.count / most, colour)]),
            tag("q", p.quotation),
        )
        for p in side.phrases
    )
    note = (
        f"{'What' if side.phrases else 'No phrase'} stands out in {counted(side.rows, 'review')}."
    )
    return section(name, note, items)


def summary_page(summary: Summary, model_name: str, sources: Sequence[str]) -> str:
    colours = colours_of(list(summary.shares))
    tones = {"complaints": SCALE[0], "praise": SCALE[-1]} | colours
    figures = (
        (
            name,
            f"{share.share:.1%}",
            "{:,} reviews · {:.1%} to {:.1%}".format(share.rows, *share.interval),
        )
        for name, share in reversed(summary.shares.items())
    )
    caveat = "Ranges are 95% intervals. They allow for sampling, not for the model's errors. "
    sides = (
        _side(n if n in colours else n.title(), side, tones[n])
        for n, side in summary.sides.items()
        if side.rows
    )
    return page(
        "What the reviews say",
        subtitle(summary.rows, sources, model_name),
        cards(figures),
        _stacked(summary.shares, colours),
        legend(dict(reversed(colours.items()))),
        tag("p.note", caveat + (notes.unjudged_note(summary.unknown) if summary.unknown else "")),
        tag("div.columns", sides),
        (_breakdown(breakdown, colours) for breakdown in summary.by),
    )
