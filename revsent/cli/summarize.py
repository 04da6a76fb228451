from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from revsent.cli import ends, shared
from revsent.cli.shared import Choice, Run, Source, option
from revsent.errors import RevsentError
from revsent.options import DateOrder, Period


def command(
    sources: shared.Sources,
    *,
    choice: Choice,
    by: Annotated[
        list[str] | None,
        option("Split by a product, version or date; can repeat.", metavar="COLUMN"),
    ] = None,
    period: Annotated[
        Period | None,
        option("For dates: day, week, month or year.", metavar="UNIT", case_sensitive=False),
    ] = None,
    date_order: Annotated[
        DateOrder | None,
        option("dmy, mdy or ymd, for dates like 01/02/26.", metavar="ORDER", case_sensitive=False),
    ] = None,
    top: Annotated[
        int, option("Phrases for each side (default: 10).", metavar="N", min=0, max=100)
    ] = 10,
    min_confidence: shared.MinConfidence = 0,
    as_json: shared.AsJson = False,
    report: shared.ReportPath = None,
    source: Source,
    run: Run,
) -> None:
    """Say how reviewers feel, about what, and when. No labels are needed."""
    from revsent.analysis.summarize import Batch, summarize
    from revsent.io.read.columns import find_column
    from revsent.io.read.streams import name_of
    from revsent.io.read.table import joined
    from revsent.model import Rule

    if (period or date_order) and not by:
        raise RevsentError("--period and --date-order need --by with a column of dates.")
    ends.check_report(report, sources, choice)
    model, rule = choice.load(run), Rule(min_confidence=min_confidence)
    rule.check(model.classes)

    first = next(tables := source.open(sources))
    first.require_rows()
    names = [first.names[find_column(first, name, "--by")] for name in by or ()]

    def batches() -> Iterator[Batch]:
        for table in chain([first], tables):
            columns = ends.text_columns(table, source, run, from_file=True)
            groups = [find_column(table, name, "--by") for name in by or ()]
            for rows in table.batches:
                reviews = joined(rows, columns, table.name)
                if (kept := rows.filled(reviews, table.width)).any():
                    yield reviews.select(kept), [rows.column(n).select(kept) for n in groups]

    summary = summarize(
        model,
        batches(),
        names,
        rule=rule,
        most=top,
        date_order=date_order,
        period=period,
        jobs=run.jobs,
    )
    if report:
        from revsent.report.summary_page import summary_page

        ends.write_report(
            report, summary_page(summary, choice.name, list(map(name_of, sources))), run
        )
    if as_json:
        ends.write_json(summary)
    else:
        from revsent.report.summary import show_summary

        show_summary(summary)
