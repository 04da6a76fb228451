import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, Annotated

from revsent.cli import reading, shared, writing
from revsent.cli.reading import Source
from revsent.cli.shared import Choice, Run, flag
from revsent.errors import RevsentError
from revsent.options import Format

if TYPE_CHECKING:
    from revsent.io.read.table import Table

NO_CLASS = -1
_FOR_LABELS = ("label_column", "positive", "negative", "scale")


def command(
    texts: reading.TextArguments = None,
    inputs: reading.Inputs = None,
    *,
    model: Annotated[
        str | None,
        flag("Use this model's features, not the three counts.", "--model", "-m", metavar="MODEL"),
    ] = None,
    encoder: shared.EncoderPath = None,
    format: Annotated[
        Format | None,
        flag(
            "table, tsv, csv, jsonl or svmlight.",
            "--format",
            "-f",
            metavar="FORMAT",
            case_sensitive=False,
        ),
    ] = None,
    lexicon: shared.Lexicon = None,
    min_word_length: shared.MinWordLength = None,
    source: Source,
    run: Run,
) -> None:
    """Print the feature matrix x, a row a review."""
    from revsent.features import Features
    from revsent.fitting import make_counts
    from revsent.io.write import matrix_output
    from revsent.io.write.delimited import DELIMITERS, guarded, header_line
    from revsent.linear.matrix import Matrix
    from revsent.parallel import ordered_map
    from revsent.text.rules import rules_for
    from revsent.texts import Texts

    if model is not None and (lexicon or min_word_length):
        raise RevsentError(
            "A model carries its own word lists. Leave out -m, or --lexicon and --min-word-length."
        )
    if model is None and encoder:
        raise RevsentError("--encoder is for a model that has one. Name it with -m.")
    if format != Format.SVMLIGHT or not inputs:
        source.refuse(_FOR_LABELS, "is for --format svmlight on a table. Leave it out.")
    if model is None:
        counts = make_counts(lexicon or (), min_word_length)
        features, classes = Features(rules_for("en"), dense=(counts,)), None
    else:
        loaded = Choice(model, encoder).load(run)
        features, classes = loaded.features, loaded.classes
    format = format or (Format.TABLE if sys.stdout.isatty() else None)
    names = features.names

    def transform(batch: Texts) -> tuple[Texts, Matrix]:
        return batch, features.transform(features.tokenize(batch))

    for number, (table, columns) in enumerate(reading.open_inputs(texts, inputs, source, run)):
        format = format or (Format.TSV if table.is_lines or table.delimiter == "\t" else Format.CSV)
        labels = _labels(table, columns, source, run, classes) if format == Format.SVMLIGHT else ()
        batches = ordered_map(transform, table.texts(columns), run.jobs)
        if format == Format.TABLE:
            from revsent.report.matrix import show_matrix

            show_matrix(names, batches)
            continue
        if number == 0 and format in DELIMITERS:
            writing.write(header_line(guarded(names), DELIMITERS[format]))
        terms = len(features.ngrams.names) if features.ngrams else 0
        for data in matrix_output.rows(format, names, batches, iter(labels), terms):
            writing.write(data)


def _labels(
    table: "Table", columns: list[int], source: Source, run: Run, classes: tuple[str, ...] | None
) -> Iterator[int]:
    """Each row's class number. Labels are understood only as a whole, so the table is kept."""
    from revsent.io.read.columns import NoLabels, label_column

    if table.is_lines:
        return repeat(NO_CLASS)
    try:
        label_column(table, source.label_column, columns)
    except NoLabels:
        return repeat(NO_CLASS)
    batches = list(table.batches)
    copy = replace(table, batches=iter(batches))
    reviews = source.read([copy], run, source.labelling(), classes)
    table.batches = iter(batches)
    by_row = dict(zip(reviews.places.rows.tolist(), reviews.labels.tolist(), strict=True))
    return (by_row.get(row, NO_CLASS) for row in range(1, sum(map(len, batches)) + 1))
