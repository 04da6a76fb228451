"""Options that several commands take, and the steps that follow from them."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from revsent.errors import RevsentError
from revsent.options import BUILTIN, Labelling, Reading
from revsent.report.escape import visible

if TYPE_CHECKING:
    from revsent.files.table import Table
    from revsent.model import Model
    from revsent.reviews import Reviews

DEFAULT_MODEL = "revsent-model.json"
MODEL_VARIABLE = "REVSENT_MODEL"
_DATA_ENDINGS = "csv tsv txt json jsonl ndjson gz bz2 xz zip xlsx xls ods parquet".split()


def option(help: str, *names: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...", help="Files, a folder with pos/ and neg/, or - for standard input."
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
    option("Read a file, or - for a table on standard input.", "--input", "-i", metavar="SOURCE"),
]
EncoderPath = Annotated[
    str | None, option("Fetch or find the model's encoder.", metavar="NAME|DIR")
]
AsJson = Annotated[bool, option("Print JSON.", "--json")]
ReportPath = Annotated[str | None, option("Also write a page to share.", metavar="FILE.html")]
MinConfidence = Annotated[float, option("Answer unsure when no class is this likely.", metavar="P")]
Lexicon = Annotated[
    list[str] | None,
    option("Word lists for counts: a word<TAB>score file, or a folder.", metavar="PATH"),
]
MinWordLength = Annotated[
    int | None, option("The shortest word that word_count counts.", metavar="N", min=1)
]


@dataclass(frozen=True)
class Source:
    text_column: Annotated[
        list[str] | None, option("The reviews' column; repeat to join.", metavar="NAME|N")
    ] = None
    label_column: Annotated[str | None, option("The labels' column.", metavar="NAME|N")] = None
    positive: Annotated[list[str] | None, option("Labels that are positive.", metavar="LABEL")] = (
        None
    )
    negative: Annotated[list[str] | None, option("Labels that are negative.", metavar="LABEL")] = (
        None
    )
    scale: Annotated[str | None, option("The ratings' scale.", metavar="LOW-HIGH")] = None
    encoding: Annotated[str | None, option("The text's encoding.", metavar="NAME")] = None
    delimiter: Annotated[str | None, option("The separator between cells.", metavar="CHAR")] = None

    @property
    def reading(self) -> Reading:
        return Reading(
            tuple(self.text_column or ()), self.label_column, self.encoding, self.delimiter
        )

    def labelling(self, classes: str = "auto") -> Labelling:
        return Labelling(
            classes, tuple(self.positive or ()), tuple(self.negative or ()), self.scale
        )

    def open(self, sources: Sequence[str]) -> Iterator["Table"]:
        from revsent.files.sources import open_table

        return (open_table(source, self.reading) for source in sources)


@dataclass(frozen=True)
class Run:
    jobs: Annotated[
        int | None,
        option("Processors to use (default: all).", "--jobs", "-j", metavar="N", min=1, max=256),
    ] = None
    quiet: Annotated[bool, option("No notes or progress.", "--quiet", "-q")] = False

    def note(self, message: str, warning: bool = False) -> None:
        if warning or not self.quiet:
            print("warning: " * warning + visible(message), file=sys.stderr, flush=True)

    def note_columns(self, table: "Table", texts: Sequence[int], label: int | None = None) -> None:
        from revsent.report.notes import columns_note

        if not table.is_lines:
            self.note(columns_note(table, texts, label))

    def read_labelled(
        self,
        tables: Iterator["Table"],
        source: Source,
        labelling: Labelling,
        classes: tuple[str, ...] | None,
    ) -> "Reviews":
        from revsent.files.labelled import read_reviews
        from revsent.report.notes import label_notes

        reviews = read_reviews(tables, source.reading, labelling, classes, self.note_columns)
        for line in label_notes(reviews):
            self.note(line)
        return reviews


@dataclass(frozen=True)
class Choice:
    model: Annotated[
        str | None,
        option(
            f"A model file, or builtin. Default: ${MODEL_VARIABLE}, ./{DEFAULT_MODEL}, builtin.",
            "--model",
            "-m",
            metavar="MODEL",
        ),
    ] = None
    encoder: EncoderPath = None

    @property
    def path(self) -> str:
        nearby = f"./{DEFAULT_MODEL}" if os.path.lexists(DEFAULT_MODEL) else BUILTIN
        if self.model == "":
            raise RevsentError("-m is empty. Give it a model file, or builtin.")
        return self.model or os.environ.get(MODEL_VARIABLE) or nearby

    @property
    def name(self) -> str:
        return "built-in" if self.path == BUILTIN else self.path

    def load(self, run: Run) -> "Model":
        from revsent.api import load

        model = load(self.path, encoder=self.encoder)
        from_variable = not self.model and os.environ.get(MODEL_VARIABLE)
        run.note(f"model: {self.name}" + (f" (from ${MODEL_VARIABLE})" if from_variable else ""))
        return model


def open_inputs(
    texts: list[str] | None, inputs: list[str] | None, source: Source, run: Run
) -> Iterator["Table"]:
    """Arguments, else the sources of -i, else the lines of standard input."""
    if texts and inputs:
        raise RevsentError("Give reviews as arguments or with -i, not both.")
    if inputs:
        return source.open(inputs)
    if source.text_column or source.delimiter:
        raise RevsentError(
            "--text-column and --delimiter are for tables. Name one with -i, or -i - for standard input."
        )
    if texts and texts != ["-"]:
        from revsent.files.table import lines_table
        from revsent.reviews import Texts

        if all(
            os.path.isfile(text) and text.lower().rpartition(".")[2] in _DATA_ENDINGS
            for text in texts
        ):
            raise RevsentError(
                f"{texts[0]} is a file, and arguments are reviews. To read it, use -i {texts[0]}"
            )
        typed = [
            os.fsencode(text).decode(errors="replace") for text in texts
        ]  # right in any locale
        return iter([lines_table("arguments", Texts.of(typed).batches())])
    from revsent.files.sources import open_lines

    if os.isatty(0):
        run.note("Waiting for text: type one review a line, and Ctrl-D to finish.")
    return iter([open_lines(source.encoding)])


def text_columns(table: "Table", source: Source, run: Run, from_file: bool) -> list[int]:
    """Choose the reviews' columns, and say which. An empty pipe is no fault, but an empty file is."""
    if not from_file:
        return [0]
    from revsent.files.columns import text_columns

    table.require_rows()
    run.note_columns(table, columns := text_columns(table, source.reading.text_columns))
    return columns


def write(data: bytes) -> None:
    """To standard output at once, so that a slow stream is answered line by line."""
    if sys.stdout.isatty():
        data = visible(data.decode(), keep="\t\n").encode()
    pending = memoryview(data)
    while pending:  # unbuffered output may take only a part
        pending = pending[sys.stdout.buffer.write(pending) or 0 :]
    sys.stdout.buffer.flush()


def write_json(result: Any) -> None:
    import json

    from revsent.files.writers import json_bytes

    write(json_bytes(json.dumps(_plain(asdict(result)), ensure_ascii=False, indent=2) + "\n"))


def _plain(value: Any) -> Any:
    """Named tuples as objects."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def check_report(path: str | None, sources: Sequence[str], choice: Choice) -> None:
    from revsent.files.saving import check_output

    if path is not None:
        check_output(path, [*sources, choice.path])
        if os.path.exists(path) and not path.lower().endswith((".html", ".htm")):
            raise RevsentError(
                f"{path}: it exists and is not an .html file. Choose another --report path."
            )


def write_report(path: str, page: str, run: Run) -> None:
    from revsent.files.saving import save_atomically

    save_atomically(path, page.encode(errors="replace"))
    run.note(f"report: {path}")


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of a dataclass parameter as options, so a group is declared once."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if is_dataclass(p.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def call(**values: Any) -> None:
        built = {
            name: group(**{key: values.pop(key) for key in members[name]})
            for name, group in groups.items()
        }
        command(**values, **built)

    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for parameter in parameters
        for member in (
            members[parameter.name].values() if parameter.name in groups else [parameter]
        )
    ]
    call.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return call
