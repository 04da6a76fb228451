"""Where a command's reviews come from: the flags that say how they are read, and the notes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from glob import glob
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from revsent.cli.shared import Many, Run, as_flag, flag
from revsent.errors import RevsentError
from revsent.options import Header, Labelling, Quotes, Reading

if TYPE_CHECKING:
    from revsent.io.read.table import Table
    from revsent.reviews import Reviews

_DATA_ENDINGS = "csv tsv txt json jsonl ndjson gz bz2 xz zip xlsx xls ods parquet".split()
_FOR_TABLES = ("text_column", "sheet", "delimiter", "quotes", "header")


def _expanded(paths: list[str] | None) -> list[str]:
    """Windows' shells leave wildcards to the program. Reviews are never expanded, only paths."""
    expanded = []
    for path in paths or ():
        matches = [] if os.path.lexists(path) else sorted(glob(os.path.expanduser(path)))
        expanded += matches or [path]
    return expanded


Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...",
        help="Files, a folder with pos/ and neg/, or - for standard input.",
        callback=_expanded,
    ),
]
TextArguments = Annotated[
    list[str] | None,
    Argument(
        metavar="[TEXT]...",
        help="Reviews. With none, each line of standard input is one.",
        show_default=False,
    ),
]
Inputs = Annotated[
    list[str] | None,
    flag(
        "Read a file, or - for a table on standard input.",
        "--input",
        "-i",
        metavar="SOURCE",
        callback=_expanded,
    ),
]


@dataclass(frozen=True)
class TextSource:
    """How reviews are read."""

    text_column: Annotated[Many, flag("The text column; can repeat.", metavar="NAME|N")] = None
    sheet: Annotated[
        str | None, flag("The sheet, or JSON list, that holds the reviews.", metavar="NAME")
    ] = None
    encoding: Annotated[str | None, flag("The text's encoding.", metavar="NAME")] = None
    delimiter: Annotated[str | None, flag("The separator between cells.", metavar="CHAR")] = None
    quotes: Annotated[
        Quotes | None, flag("Whether quotes wrap cells, or are text.", metavar="standard|none")
    ] = None
    header: Annotated[
        Header | None, flag("Whether the first row names the columns.", metavar="yes|no")
    ] = None

    @property
    def reading(self) -> Reading:
        columns = tuple(self.text_column or ())
        return Reading(
            columns, None, self.encoding, self.delimiter, self.quotes, self.header, self.sheet
        )

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """An error if any of these flags is given, since it would do nothing."""
        for name in names:
            if getattr(self, name):
                raise RevsentError(f"{as_flag(name)} {reason}")

    def open(self, sources: Sequence[str], run: Run) -> Iterator["Table"]:
        """One at a time. Notes that reading it leaves, such as of an encoding, follow each."""
        from revsent.io.read.sources import SETTINGS, open_table

        idle = set().union(*SETTINGS.values())  # until a source of a kind that takes it is met
        for number, source in enumerate(sources, 1):
            table = open_table(source, self.reading)
            idle -= SETTINGS[table.kind]
            if number == len(sources) and table.sample:
                self.refuse(sorted(idle), f"does nothing for {table.name}. Leave it out.")
            yield table
            for note in dict.fromkeys(table.notes):
                run.note(f"{table.name}: {note}")


@dataclass(frozen=True)
class Source(TextSource):
    """How reviews and their labels are read."""

    label_column: Annotated[str | None, flag("The label column.", metavar="NAME|N")] = None
    positive: Annotated[Many, flag("Labels that are positive.", metavar="LABEL")] = None
    negative: Annotated[Many, flag("Labels that are negative.", metavar="LABEL")] = None
    scale: Annotated[str | None, flag("The ratings' scale.", metavar="LOW-HIGH")] = None

    @property
    def reading(self) -> Reading:
        return replace(super().reading, label_column=self.label_column)

    def labelling(self, classes: str = "auto") -> Labelling:
        return Labelling(
            classes, tuple(self.positive or ()), tuple(self.negative or ()), self.scale
        )

    def read(
        self,
        tables: Iterable["Table"],
        run: Run,
        labelling: Labelling,
        classes: tuple[str, ...] | None,
    ) -> "Reviews":
        """All the reviews, with their labels as `classes` if those are given."""
        from revsent.io.read.labelled import read_reviews
        from revsent.report.notes import label_notes

        reviews = read_reviews(tables, self.reading, labelling, classes, partial(note_columns, run))
        for line in label_notes(reviews):
            run.note(line)
        return reviews


def note_columns(run: Run, table: "Table", texts: Sequence[int], label: int | None = None) -> None:
    from revsent.report.notes import columns_note

    if not table.is_lines:
        run.note(columns_note(table, texts, label))
        table.notes.clear()


def sources_of(texts: list[str] | None, inputs: list[str] | None) -> list[str]:
    """The files that will be read, with - for standard input."""
    return inputs or ([] if texts and texts != ["-"] else ["-"])


def open_inputs(
    texts: list[str] | None, inputs: list[str] | None, source: TextSource, run: Run
) -> Iterator[tuple["Table", list[int]]]:
    """The sources of -i, else the arguments or standard input, each with its columns of text."""
    from revsent.io.write.saving import check_standard_output

    if texts and inputs:
        raise RevsentError("Give reviews as arguments or with -i, not both.")
    sources = sources_of(texts, inputs)
    check_standard_output(sources)
    if not inputs:
        source.refuse(_FOR_TABLES, "is for tables. Name one with -i, or -i - for standard input.")
        lines = _arguments(texts, source) if texts and not sources else _standard_input(source, run)
        yield lines, [0]
        return
    from revsent.io.read.columns import text_columns

    for table in source.open(inputs, run):
        columns = text_columns(table, source.reading.text_columns)
        note_columns(run, table, columns)
        yield table, columns


def _standard_input(source: TextSource, run: Run) -> "Table":
    from revsent.io.read.sources import open_lines

    if os.isatty(0):
        run.note("Waiting for text: type one review a line, and Ctrl-D to finish.")
    return open_lines(source.encoding)


def _is_data_file(path: str) -> bool:
    return os.path.isfile(path) and path.lower().rpartition(".")[2] in _DATA_ENDINGS


def _arguments(texts: list[str], source: TextSource) -> "Table":
    from revsent.io.read.table import lines_table
    from revsent.texts import Texts

    source.refuse(["encoding"], "is for files and pipes, not arguments. Leave it out.")
    if all(map(_is_data_file, texts)):
        raise RevsentError(
            f"{texts[0]} is a file, and arguments are reviews. To read it, use -i {texts[0]}"
        )
    typed = [os.fsencode(text).decode(errors="replace") for text in texts]  # in any locale
    return lines_table("arguments", Texts.of(typed).batches())
