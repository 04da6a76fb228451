"""A summary as one self-contained page."""

from collections.abc import Sequence
from datetime import date

from revsent.analysis.groups import NO_DATE, Breakdown, Group
from revsent.analysis.summarize import Summary
from revsent.report import notes
from revsent.report.pages import colours_of, render


def _timeline(breakdown: Breakdown) -> list[tuple[float, Group]]:
    """Each period with its place from 0 to 1, so that gaps in time stay gaps."""
    groups = [g for g in breakdown.groups if g.name != NO_DATE and g.rows > g.unknown]
    if not breakdown.period or len(groups) < 2:
        return []
    days = [date.fromisoformat(f"{group.name}-01-01"[:10]).toordinal() for group in groups]
    places = [0.05 + 0.9 * (day - days[0]) / (days[-1] - days[0]) for day in days]
    return list(zip(places, groups, strict=True))


def summary_page(summary: Summary, model_name: str, sources: Sequence[str]) -> str:
    return render(
        "summary.html",
        summary=summary,
        sources=sources,
        model_name=model_name,
        colours=colours_of(list(summary.shares)),
        timeline=_timeline,
        notes=notes,
    )
