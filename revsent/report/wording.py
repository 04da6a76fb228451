"""A summary's findings in words, for the terminal, the page and the workbook."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
from pathlib import Path

from revsent.analysis.summary import Breakdown, Change, Quotation, Share, Summary
from revsent.errors import counted
from revsent.languages import LANGUAGES
from revsent.options import Period

_PERIOD_TITLES = {"day": "Day by day", "week": "Week by week", "month": "Month by month"}


def first_day(period_name: str) -> date:
    return date.fromisoformat(f"{period_name}-01-01"[:10])


def group_name(name: str, period: str | None) -> str:
    """`2026-03` is Mar 2026."""
    if not period or period == Period.YEAR or not re.fullmatch(r"[\d-]+", name):
        return name
    day = first_day(name)
    return f"{day:%b %Y}" if period == Period.MONTH else f"{day.day} {day:%b %Y}"


def breakdown_title(breakdown: Breakdown) -> str:
    """`appVersion` and `app_version` are both "By app version"."""
    if breakdown.period:
        return _PERIOD_TITLES.get(breakdown.period, "Year by year")
    return "By " + re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", breakdown.column).lower()


def small_share(share: float) -> str:
    """With a decimal where a whole number would hide the difference."""
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def change_subject(change: Change) -> str:
    return f"{change.topic} complaints" if change.topic else "negative reviews"


def change_detail(change: Change, summary: Summary) -> str:
    """9% of reviews in 4.5, against 5% elsewhere."""
    period = next(each.period for each in summary.by if each.column == change.by)
    joiner = {"day": "on", "week": "in the week of"}.get(period or "", "in")
    return (
        f"{small_share(change.share)} of reviews {joiner} {group_name(change.group, period)}, "
        f"against {small_share(change.rest)} elsewhere"
    )


def source_names(sources: Sequence[str]) -> dict[str, str]:
    """Each file without the folders that all of them are in, which are the sender's business."""
    paths = [Path(source).absolute().parts for source in sources]
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    names = (str(Path(*parts[shared:])) for parts in paths)
    return dict(zip(sources, names, strict=True))


def origin(quotation: Quotation, sources: Sequence[str]) -> str:
    """Its row, and its file if there are several."""
    row = f"row {quotation.row}"
    return f"{source_names(sources)[quotation.source]}, {row}" if len(sources) > 1 else row


def interval(share: Share, places: int = 0) -> str:
    return " to ".join(f"{end:.{places}%}" for end in share.interval)


def agreement_note(summary: Summary) -> str:
    ratings = summary.ratings
    if not ratings or ratings.agreement is None:
        return ""
    note = f"Where both take a side, text and rating agree in {ratings.agreement:.0%} of reviews."
    if ratings.trained_on:
        note += " The model learned from these reviews, so new ones would agree less."
    return note


def subject_note(summary: Summary) -> str:
    if not summary.subjects or not summary.topics:
        return ""
    names = ", ".join(f"“{name}”" for name in summary.subjects)
    return f"Complaints and praise leave out the thing reviewed: {names}."


def coverage_notes(summary: Summary) -> list[str]:
    """Which reviews the shares leave out, and the languages of the others."""
    reasons = {
        "with no text": summary.empty,
        "in a language with no model": summary.unsupported,
        "with no answer": summary.unknown - summary.unsupported,
    }
    left_out = [f"{counted(rows, 'review')} {reason}" for reason, rows in reasons.items() if rows]
    notes = [f"Left out: {', '.join(left_out)}."] if left_out else []
    languages = [f"{LANGUAGES.get(code, code)} {n:,}" for code, n in summary.languages.items()]
    if summary.languages.keys() - {"en"}:
        notes.append(f"Languages: {', '.join(languages)}.")
    return notes


def headline_class(summary: Summary) -> str:
    """The class that groups are compared by: negative, or else the last."""
    return "negative" if "negative" in summary.shares else list(summary.shares)[-1]


def share_or_dash(shares: dict[str, Share] | None, name: str) -> str:
    """A dash where there is nothing to take a share of."""
    is_counted = shares and any(share.rows for share in shares.values())
    return f"{shares[name].share:.0%}" if shares and is_counted else "-"
