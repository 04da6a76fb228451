"""A summary as an Excel file: an overview, the topics, the groups and every review."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from revsent.analysis.masking import masked
from revsent.analysis.summary import Share, Summary
from revsent.analysis.summary.survey import Survey
from revsent.classes import NEGATIVE, POLARITIES, POSITIVE
from revsent.errors import RevsentError
from revsent.io.read.table import distinct
from revsent.io.write.workbook import MAX_ROWS, Workbook, open_workbook
from revsent.report import wording

_PERCENT = "0.0%"
Row = Sequence[Any]


def _share_rows(title: str, shares: dict[str, Share]) -> list[Row]:
    return [(f"{title}: {name}", share.rows, share.share) for name, share in shares.items()]


def _overview(book: Workbook, summary: Summary, sources: Sequence[str]) -> None:
    sheet = book.add_sheet("Overview", ["", "reviews", "share"], {0: 48}, {2: _PERCENT})
    sheet.add_rows([(", ".join(wording.source_names(sources).values()), summary.rows)])
    if summary.ratings:
        sheet.add_rows(_share_rows("By their ratings", summary.ratings.shares))
    sheet.add_rows(_share_rows("By what they wrote", summary.shares))
    notes = [
        wording.agreement_note(summary),
        *wording.coverage_notes(summary),
        wording.subject_note(summary),
    ]
    sheet.add_rows((note,) for note in notes if note)
    changes = [
        (f"{wording.change_subject(change)}: {wording.change_detail(change, summary)}",)
        for change in summary.changes
    ]
    parts: dict[str, Sequence[Row]] = {
        "Most complaints": [(topic.name, topic.negative) for topic in summary.complaints],
        "Most praise": [(topic.name, topic.positive) for topic in summary.praise],
        "What stands out": changes,
    }
    for title, rows in parts.items():
        if rows:
            sheet.add_rows([(), (title,)], book.bold)
            sheet.add_rows(rows)


def _topics(book: Workbook, summary: Summary) -> None:
    header = ["topic", "mentions", *POLARITIES, "complaints say", "praise says", "words"]
    sheet = book.add_sheet("Topics", header, {0: 20, 5: 40, 6: 40, 7: 60})
    for topic in summary.all_topics:
        counts = topic.mentions, topic.negative, topic.neutral, topic.positive
        lists = topic.remarks[NEGATIVE], topic.remarks[POSITIVE], topic.words
        sheet.add_rows([(topic.name, *counts, *map(", ".join, lists))])


def _share_cells(shares: dict[str, Share]) -> list[float | str]:
    """Empty, and not 0%, where there is nothing to take a share of."""
    is_counted = any(share.rows for share in shares.values())
    return [share.share if is_counted else "" for share in shares.values()]


def _groups(book: Workbook, summary: Summary) -> None:
    rated = [f"rated {name}" for name in POLARITIES] if summary.ratings else []
    header = ["by", "group", "reviews", *summary.shares, *rated]
    formats = dict.fromkeys(range(3, len(header)), _PERCENT)
    sheet = book.add_sheet("Groups", header, {0: 20, 1: 24}, formats)
    for breakdown in summary.by:
        for group in breakdown.groups:
            shares = _share_cells(group.shares) + _share_cells(group.ratings or {})
            sheet.add_rows([(breakdown.column, group.name, group.rows, *shares)])


def _review_rows(
    survey: Survey, sources: Sequence[str], topics: list[str], with_ratings: bool
) -> Iterator[Row]:
    names = wording.source_names(sources)
    answers, tones = np.array(survey.tally.answers, object), np.array([*POLARITIES, ""], object)
    places = {name: place for place, name in enumerate(topics)}
    hidden = len(topics)  # the column for the other topics, and for the review as a whole
    column_of = np.array([*(places.get(topic.name, hidden) for topic in survey.topics), hidden])
    for batch, scored in survey:
        feelings = np.full((hidden + 1, len(batch.rows)), "", object)
        feelings[column_of[scored.topics], scored.rows] = answers[scored.codes]
        groups = zip(survey.tally.groupings, batch.groups, strict=True)
        yield from zip(
            [names[batch.source]] * len(batch.rows),
            batch.rows.tolist(),
            map(masked, batch.texts.strings()),
            answers[scored.review_codes],
            *([tones[batch.ratings]] if with_ratings else []),
            *([grouping.names[n] for n in numbers] for grouping, numbers in groups),
            *feelings[:hidden],
            strict=True,
        )


def save_summary(path: str, summary: Summary, survey: Survey, sources: Sequence[str]) -> None:
    if summary.rows >= MAX_ROWS:
        raise RevsentError(
            f"{path}: in Excel a sheet holds at most {MAX_ROWS:,} rows, and there are "
            f"{summary.rows:,} reviews. Choose an .html report."
        )
    changed = [change.topic for change in summary.changes if change.topic]
    topics = list(dict.fromkeys([topic.name for topic in summary.all_topics] + changed))
    header = ["source", "row", "text", "predicted", *(["rated"] if summary.ratings else [])]
    header = distinct([*header, *(each.column for each in summary.by), *topics])
    with open_workbook(path) as book:
        _overview(book, summary, sources)
        _topics(book, summary)
        _groups(book, summary)
        sheet = book.add_sheet("Reviews", header, {0: 16, 2: 70})
        sheet.add_rows(_review_rows(survey, sources, topics, bool(summary.ratings)))
        sheet.worksheet.autofilter(0, 0, summary.rows, len(header) - 1)
