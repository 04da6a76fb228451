import sys
from typing import Annotated

from revsent.cli import ends, shared
from revsent.cli.shared import Choice, Run, Source, option
from revsent.errors import RevsentError
from revsent.options import Format


def command(
    texts: shared.TextArguments = None,
    inputs: shared.Inputs = None,
    *,
    choice: Choice,
    explain: Annotated[bool, option("Show which words moved each score.", "--explain")] = False,
    format: Annotated[
        Format | None,
        option(
            "table, tsv, csv or jsonl.", "--format", "-f", metavar="FORMAT", case_sensitive=False
        ),
    ] = None,
    no_text: Annotated[bool, option("Leave the review out of the output.", "--no-text")] = False,
    threshold: Annotated[
        float | None, option("Positive from this probability up.", metavar="P")
    ] = None,
    min_confidence: shared.MinConfidence = 0,
    keep_formulas: Annotated[
        bool, option("Leave cells that a spreadsheet would run.", "--keep-formulas")
    ] = False,
    source: Source,
    run: Run,
) -> None:
    """Label reviews: arguments, lines of standard input, or a file."""
    from revsent.io.write.output import Layout, output_for
    from revsent.model import Rule
    from revsent.parallel import ordered_map

    if format == Format.SVMLIGHT:
        raise RevsentError("--format svmlight is for featurize. Use table, tsv, csv or jsonl.")
    model, rule = choice.load(run), Rule(threshold, min_confidence)
    rule.check(model.classes)
    tables = ends.open_inputs(texts, inputs, source, run)
    format = format or (Format.TABLE if sys.stdout.isatty() else None)
    layout, first = Layout(format, not no_text, explain, not keep_formulas), None
    for table in tables:
        columns = ends.text_columns(table, source, run, from_file=bool(inputs))
        if format == Format.TABLE:
            from revsent.report.predictions import show_predictions

            show_predictions(model, table.texts(columns), rule, explain, not no_text, run.jobs)
            continue
        output = output_for(model, rule, table, columns, layout)
        if first is None:
            ends.write((first := output).heading)
        elif (type(output), output.heading) != (type(first), first.heading):
            raise RevsentError(
                f"{table.name}: its columns differ from those of {first.table.name}. "
                "Pass --format jsonl, or score it by itself."
            )
        for data in ordered_map(output.answer, table.batches, 1 if texts else run.jobs):
            ends.write(data)
