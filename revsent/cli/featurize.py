import sys
from collections.abc import Iterator
from itertools import islice, repeat
from typing import TYPE_CHECKING, Annotated

from revsent.cli import shared
from revsent.cli.shared import Choice, Run, Source, option
from revsent.errors import RevsentError
from revsent.options import Format

if TYPE_CHECKING:
    from revsent.files.table import Table

NO_CLASS = -1


def command(
    texts: shared.TextArguments = None,
    inputs: shared.Inputs = None,
    *,
    model: Annotated[
        str | None,
        option(
            "Use this model's features, not the three counts.", "--model", "-m", metavar="MODEL"
        ),
    ] = None,
    encoder: shared.EncoderPath = None,
    format: Annotated[
        Format | None,
        option(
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
    from revsent.api import make_counts
    from revsent.features import Features
    from revsent.files import matrix_output
    from revsent.files.writers import TableWriter
    from revsent.maths.matrix import Matrix
    from revsent.parallel import ordered_map
    from revsent.reviews import Texts
    from revsent.text.tokens import Tokenized

    if model is not None and (lexicon or min_word_length):
        raise RevsentError(
            "A model carries its own word lists. Leave out -m, or --lexicon and --min-word-length."
        )
    tables = shared.open_inputs(texts, inputs, source, run)
    loaded = Choice(model, encoder).load(run) if model is not None else None
    features = (
        loaded.features
        if loaded
        else Features(dense=(make_counts(lexicon or (), min_word_length),))
    )
    format, names = format or (Format.TABLE if sys.stdout.isatty() else None), features.names

    def transform(batch: Texts) -> tuple[Texts, Matrix]:
        return batch, features.transform(Tokenized(batch))

    for number, table in enumerate(tables):
        columns = shared.text_columns(table, source, run, from_file=bool(inputs))
        format = format or (Format.TSV if table.is_lines or table.delimiter == "\t" else Format.CSV)
        delimiter = "\t" if format == Format.TSV else ","
        classes = (
            _classes(table, columns, source, run, loaded and loaded.classes)
            if format == Format.SVMLIGHT
            else repeat(0)
        )
        if number == 0 and format in (Format.TSV, Format.CSV):
            shared.write(
                delimiter.encode().join(TableWriter(table, [], delimiter, True).quoted(names))
                + b"\n"
            )
        batches = ordered_map(transform, table.texts(columns), run.jobs)
        if format == Format.TABLE:
            from revsent.report.matrix import show_matrix

            show_matrix(names, batches)
            continue
        for batch, x in batches:
            if format == Format.JSONL:
                shared.write(matrix_output.json_lines(x, batch, names))
            elif format == Format.SVMLIGHT:
                shared.write(matrix_output.svmlight(x, list(islice(classes, len(x)))))
            else:
                for data in matrix_output.delimited(x, delimiter):
                    shared.write(data)


def _classes(
    table: "Table", columns: list[int], source: Source, run: Run, classes: tuple[str, ...] | None
) -> Iterator[int]:
    """Each row's class number. Labels are understood only as a whole, so the table is kept."""
    from revsent.files.columns import NoLabels, label_column

    if table.is_lines:
        return repeat(0)
    try:
        label_column(table, source.label_column, columns)
    except NoLabels:
        return repeat(0)
    batches = list(table.batches)
    table.batches = iter(batches)
    reviews = run.read_labelled(iter([table]), source, source.labelling(), classes)
    table.batches = iter(batches)
    by_row = dict(zip(reviews.places.rows.tolist(), reviews.labels.tolist(), strict=True))
    return (by_row.get(row, NO_CLASS) for row in range(1, sum(map(len, batches)) + 1))
