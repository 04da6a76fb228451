"""A summary as one self-contained page."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from revsent.analysis.summary import Breakdown, Summary
from revsent.analysis.summary.groups import NO_DATE, folded_groups
from revsent.classes import NEGATIVE, POLARITIES
from revsent.report import wording
from revsent.report.pages import colours_of, render

Point = tuple[float, float]
MOST_DOTS = 40
TICK_GAP = 0.26  # of a chart's width, so that dates fit under it on a phone


@dataclass(frozen=True)
class Trend:
    """Shares over time. Points run from 0 to 1 on both axes, and gaps in time stay gaps."""

    top: float  # the share at the top of the chart
    text: list[Point]  # by the model
    ratings: list[Point]
    dots: list[tuple[Point, str]]
    ticks: list[tuple[float, str]]


def _trend(breakdown: Breakdown, name: str) -> Trend | None:
    groups = [g for g in breakdown.groups if g.name != NO_DATE and g.rows > g.unknown + g.empty]
    if not breakdown.period or len(groups) < 2:
        return None
    days = [wording.first_day(group.name).toordinal() for group in groups]
    text, ratings, labels, ticks = [], [], [], list[tuple[float, str]]()
    for day, group in zip(days, groups, strict=True):
        x = 0.04 + 0.92 * (day - days[0]) / (days[-1] - days[0])
        label = wording.group_name(group.name, breakdown.period)
        text.append((x, group.shares[name].share))
        labels.append(f"{label}: {group.shares[name].share:.0%} of {group.rows:,}")
        if group.ratings and any(share.rows for share in group.ratings.values()):
            ratings.append((x, group.ratings[NEGATIVE].share))
        if not ticks or x - ticks[-1][0] > TICK_GAP:
            ticks.append((x, label))
    top = max(ceil(5 * max(share for _, share in text + ratings)), 1) / 5
    text, ratings = ([(x, share / top) for x, share in line] for line in (text, ratings))
    dots = list(zip(text, labels, strict=True)) if len(text) <= MOST_DOTS else []
    return Trend(top, text, ratings, dots, ticks)


def summary_page(summary: Summary, sources: Sequence[str] = ()) -> str:
    classes = tuple(summary.shares)
    headline = wording.headline_class(summary)
    return render(
        "summary.html",
        summary=summary,
        sources=sources,
        colours=colours_of(POLARITIES) | colours_of(classes),
        headline=headline,
        trends=[_trend(breakdown, headline) for breakdown in summary.by],
        folded_groups=folded_groups,
        wording=wording,
    )


def notebook_frame(summary: Summary) -> str:
    """In a frame, so that the page's styles and the notebook's leave each other alone."""
    page = html.escape(summary_page(summary))
    return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:44rem;border:0"></iframe>'
