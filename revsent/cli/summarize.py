import shlex
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from revsent.cli import reading, shared, writing
from revsent.cli.reading import Source
from revsent.cli.shared import About, Choice, Run, flag
from revsent.errors import RevsentError
from revsent.options import DateOrder, Period

if TYPE_CHECKING:
    from revsent.analysis.summary import Summary
    from revsent.analysis.summary.intake import Batch
    from revsent.analysis.summary.survey import Survey
    from revsent.io.read.table import Table

_WORKBOOK = ".xlsx"


def command(
    sources: reading.Sources,
    *,
    choice: Choice,
    by: Annotated[
        list[str] | None, flag("Split by a product, version or date; can repeat.", metavar="COLUMN")
    ] = None,
    period: Annotated[
        Period | None,
        flag("For dates: day, week, month or year.", metavar="UNIT", case_sensitive=False),
    ] = None,
    date_order: Annotated[
        DateOrder | None,
        flag("dmy, mdy or ymd, for dates like 01/02/26.", metavar="ORDER", case_sensitive=False),
    ] = None,
    about: About,
    top: Annotated[
        int | None, flag("Topics in each list (default: 10).", metavar="N", min=0, max=500)
    ] = None,
    classes: shared.AnswerClasses = "auto",
    min_confidence: shared.MinConfidence = 0,
    as_json: shared.AsJson = False,
    report: Annotated[
        str | None, flag("Also write an .html page or .xlsx workbook.", metavar="FILE")
    ] = None,
    source: Source,
    run: Run,
) -> None:
    """Say how reviewers feel, about what, and what changed. No labels are needed."""
    from revsent.analysis.summary.intake import Columns
    from revsent.analysis.summary.survey import survey
    from revsent.io.read.columns import find_column
    from revsent.predictions import Rule

    writing.check_report(
        report, [*sources, *about.files], choice, endings=(*writing.HTML, _WORKBOOK)
    )
    topics, rule = about.read(), Rule.of(None, min_confidence, classes)
    model = choice.load(run)
    rule.check(model.classes)

    tables = source.open(sources, run)
    first = next(tables)
    first.require_rows()
    names = [first.names[find_column(first, name, "--by")] for name in by or ()]
    reader = _Reader(by or [], source, run)
    batches = chain.from_iterable(map(reader.batches, chain([first], tables)))
    columns = Columns(names, period, date_order, reader.read_ratings)
    with survey(model, batches, columns, topics, rule, run.jobs) as surveyed:
        summary = surveyed.summary(top)
        source_names = list(reader.rating_columns)
        if report:
            _write_report(report, summary, surveyed, source_names, run)
    if as_json:
        writing.write_json(summary)
    else:
        from revsent.report.summary import show_summary

        show_summary(summary, source_names)
    if summary.ratings and summary.ratings.misleading:
        run.note(
            "the model often disagrees with these ratings. Teach it, and summarize again with the "
            f"model that this saves: {_train_command(sources, source)}",
            warning=True,
        )


def _write_report(
    path: str, summary: "Summary", surveyed: "Survey", sources: list[str], run: Run
) -> None:
    if path.lower().endswith(_WORKBOOK):
        from revsent.report.summary_workbook import save_summary

        save_summary(path, summary, surveyed, sources)
        run.note(f"report: {path}")
    else:
        from revsent.report.summary_page import summary_page

        writing.write_report(path, summary_page(summary, sources), run)


class _Reader:
    def __init__(self, by: list[str], source: Source, run: Run) -> None:
        self.by, self.source, self.run = by, source, run
        self.rating_columns: dict[str, str] = {}  # by source, and empty for one that has none

    def batches(self, table: "Table") -> Iterator["Batch"]:
        from revsent.analysis.summary.intake import Batch
        from revsent.io.read.columns import find_column, rating_column, text_columns

        texts = text_columns(table, self.source.reading.text_columns)
        rating = rating_column(table, self.source.label_column, texts)
        if rating is None:
            self.source.refuse(
                ["positive", "negative", "scale"], "needs ratings. Name them with --label-column."
            )
        reading.note_columns(self.run, table, texts, rating)
        name = "" if rating is None else table.names[rating]
        self.rating_columns[table.name] = name
        groups = [find_column(table, column, "--by") for column in self.by]
        for rows in table.batches:
            reviews = table.reviews(rows, texts)
            kept = rows.filled(reviews, table.width)
            if kept.any():
                cells = [rows.column(index).select(kept).strings() for index in groups]
                ratings = None if rating is None else rows.column(rating).select(kept).strings()
                numbers = rows.first + kept.nonzero()[0]
                yield Batch(table.name, numbers, reviews.select(kept), cells, ratings, name)

    def read_ratings(self, name: str, uses: Mapping[str, int]) -> Mapping[str, str]:
        """Ratings that nobody asked for are left out if they are ambiguous."""
        from revsent.io.labels.rules import sides_of

        source = self.source
        try:
            return sides_of(uses, name, self.rating_columns[name], source.labelling())
        except RevsentError as error:
            if source.label_column or source.scale or source.positive or source.negative:
                raise
            self.run.note(
                f"the ratings are left out. {error.spelled(shared.as_flag)}", warning=True
            )
            return {}


def _train_command(sources: list[str], source: Source) -> str:
    """It reads the sources as this command did."""
    words = ["revsent", "train", *sources]
    for name, given in vars(source).items():
        for value in given if isinstance(given, list) else filter(None, [given]):
            words += [shared.as_flag(name), str(value)]
    return shlex.join(words)
