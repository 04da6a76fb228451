import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from revsent.cli import reading, shared, writing
from revsent.cli.reading import TextSource
from revsent.cli.shared import About, Choice, Run, flag
from revsent.errors import RevsentError
from revsent.options import Format

if TYPE_CHECKING:
    from revsent.io.write.layout import Layout

XLSX = "xlsx"
_ENDINGS = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".xlsx": XLSX}


def command(
    texts: reading.TextArguments = None,
    inputs: reading.Inputs = None,
    output: Annotated[
        str | None, flag("Save as .csv, .tsv, .jsonl or .xlsx.", "--output", "-o", metavar="FILE")
    ] = None,
    *,
    choice: Choice,
    explain: Annotated[bool, flag("Show which words moved each score.", "--explain")] = False,
    about: About,
    format: Annotated[
        Format | None,
        flag("table, tsv, csv or jsonl.", "--format", "-f", metavar="FORMAT", case_sensitive=False),
    ] = None,
    no_text: Annotated[bool, flag("Leave the review out of the output.", "--no-text")] = False,
    classes: shared.AnswerClasses = "auto",
    threshold: Annotated[
        float | None, flag("Positive from this probability up.", metavar="P")
    ] = None,
    min_confidence: shared.MinConfidence = 0,
    keep_formulas: Annotated[
        bool, flag("Leave cells that a spreadsheet would run.", "--keep-formulas")
    ] = False,
    source: TextSource,
    run: Run,
) -> None:
    """Label reviews: arguments, lines of standard input, or a file."""
    from revsent.io.write.answers import Answers
    from revsent.io.write.layout import Layout
    from revsent.io.write.saving import check_output
    from revsent.predictions import Rule

    form = _form(format, output)
    if keep_formulas and form in (Format.TABLE, XLSX):
        raise RevsentError("--keep-formulas is for CSV and TSV tables. Leave it out.")
    if output is not None:
        check_output(output, [*reading.sources_of(texts, inputs), *about.files, choice.path], "-o")
    model, rule = choice.load(run), Rule.of(threshold, min_confidence, classes)
    rule.check(model.classes)
    answers = Answers(model, rule, explain, about.read())
    layouts = (
        Layout(table, columns, not no_text, answers)
        for table, columns in reading.open_inputs(texts, inputs, source, run)
    )
    jobs = 1 if texts and texts != ["-"] else run.jobs  # arguments are one batch

    if form == Format.TABLE:
        from revsent.report.predictions import show_predictions

        for layout in layouts:
            batches = layout.table.texts(layout.text_columns)
            show_predictions(model, batches, rule, answers.topics, explain, not no_text, jobs)
    else:
        _write(layouts, form, output, not keep_formulas, jobs)
    if output is not None:
        run.note(f"saved: {output}")


def _form(format: Format | None, output: str | None) -> str | None:
    """The output's format, or None for the source's own."""
    if format == Format.SVMLIGHT:
        raise RevsentError("--format svmlight is for featurize. Use table, tsv, csv or jsonl.")
    if output is None:
        return format or (Format.TABLE if sys.stdout.isatty() else None)
    named = _ENDINGS.get(os.path.splitext(output)[1].lower())
    if not named:
        raise RevsentError(f"{output}: give -o a name that ends in .csv, .tsv, .jsonl or .xlsx.")
    if format and format != named:
        raise RevsentError(f"{output}: its ending says {named}. Leave out --format {format}.")
    return named


def _write(
    layouts: Iterator["Layout"], form: str | None, path: str | None, guards: bool, jobs: int | None
) -> None:
    from revsent.io.write.output import as_blocks, save_workbook, writer_for
    from revsent.io.write.saving import atomic_file

    writers = (writer_for(layout, form, guards, to_file=bool(path)) for layout in layouts)
    if path is None:
        for block in as_blocks(writers, jobs):
            writing.write(block)
    elif form == XLSX:
        save_workbook(path, layouts, jobs)
    else:
        with atomic_file(path) as file:
            file.writelines(as_blocks(writers, jobs))
