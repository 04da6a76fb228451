"""Options that several commands take."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from glob import glob
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from revsent.cli.heap import keep_freed_memory
from revsent.errors import RevsentError
from revsent.options import BUILTIN, Header, Labelling, Quotes, Reading
from revsent.report.escape import visible

if TYPE_CHECKING:
    from revsent.io.read.table import Rows, Table
    from revsent.model import Model
    from revsent.reviews import Reviews
    from revsent.topics import Topic

DEFAULT_MODEL = "revsent-model.json"
MODEL_VARIABLE = "REVSENT_MODEL"
_FLAGS = {"start": "--from", "model": "-m", "input": "-i", "output": "-o"}  # the irregular ones


def tell(message: str) -> None:
    """One line on standard error, broken between words for a terminal.

    If it cannot be written there is nowhere to say so, and the results still matter.
    """
    line = visible(message)
    with suppress(OSError):  # Windows' NUL claims to be a terminal, but has no size
        if len(line) > 40 and sys.stderr.isatty():
            import textwrap

            width = max(os.get_terminal_size(sys.stderr.fileno()).columns or 80, 40)
            words = textwrap.TextWrapper(width - 2, break_long_words=False, break_on_hyphens=False)
            line = "\n  ".join(words.wrap(line))
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)


def _expanded(paths: list[str] | None) -> list[str]:
    """Windows' shells leave wildcards to the program. Reviews are never expanded, only paths."""
    expanded = []
    for path in paths or ():
        matches = [] if os.path.lexists(path) else sorted(glob(os.path.expanduser(path)))
        expanded += matches or [path]
    return expanded


def as_flag(name: str, value: str) -> str:
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    return flag if value in ("", "True") else f"{flag} {value}"


def option(help: str, *names: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


Many = list[str] | None  # an option that can repeat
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
    option(
        "Read a file, or - for a table on standard input.",
        "--input",
        "-i",
        metavar="SOURCE",
        callback=_expanded,
    ),
]
EncoderPath = Annotated[
    str | None, option("Fetch or find the model's encoder.", metavar="NAME|DIR")
]
AsJson = Annotated[bool, option("Print JSON.", "--json")]
ReportPath = Annotated[str | None, option("Also write a page to share.", metavar="FILE.html")]
AnswerClasses = Annotated[str, option("binary never answers neutral.", metavar="auto|binary")]
MinConfidence = Annotated[float, option("Answer unsure when no class is this likely.", metavar="P")]
Lexicon = Annotated[
    list[str] | None,
    option("Word lists for counts: a word<TAB>score file, or a folder.", metavar="PATH"),
]
MinWordLength = Annotated[
    int | None, option("The shortest word that word_count counts.", metavar="N", min=1)
]


@dataclass(frozen=True)
class TextSource:
    """How reviews are read."""

    text_column: Annotated[Many, option("The text column; can repeat.", metavar="NAME|N")] = None
    sheet: Annotated[
        str | None, option("The sheet, or JSON list, that holds the reviews.", metavar="NAME")
    ] = None
    encoding: Annotated[str | None, option("The text's encoding.", metavar="NAME")] = None
    delimiter: Annotated[str | None, option("The separator between cells.", metavar="CHAR")] = None
    quotes: Annotated[
        Quotes | None, option("Whether quotes wrap cells, or are text.", metavar="standard|none")
    ] = None
    header: Annotated[
        Header | None, option("Whether the first row names the columns.", metavar="yes|no")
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
                raise RevsentError(f"--{name.replace('_', '-')} {reason}")

    def open(self, sources: Sequence[str]) -> Iterator["Table"]:
        from revsent.io.read.sources import SETTINGS, open_table

        idle = set().union(*SETTINGS.values())  # until a source of a kind that takes it is met
        for number, source in enumerate(sources, 1):
            table = open_table(source, self.reading)
            idle -= SETTINGS[table.kind]
            if number == len(sources) and table.sample:
                self.refuse(sorted(idle), f"does nothing for {table.name}. Leave it out.")
            yield table


@dataclass(frozen=True)
class Source(TextSource):
    """How reviews and their labels are read."""

    label_column: Annotated[str | None, option("The label column.", metavar="NAME|N")] = None
    positive: Annotated[Many, option("Labels that are positive.", metavar="LABEL")] = None
    negative: Annotated[Many, option("Labels that are negative.", metavar="LABEL")] = None
    scale: Annotated[str | None, option("The ratings' scale.", metavar="LOW-HIGH")] = None

    @property
    def reading(self) -> Reading:
        return replace(super().reading, label_column=self.label_column)

    def labelling(self, classes: str = "auto") -> Labelling:
        return Labelling(
            classes, tuple(self.positive or ()), tuple(self.negative or ()), self.scale
        )


@dataclass(frozen=True)
class About:
    about: Annotated[
        Many, option('A topic, such as "price: cost, fare"; can repeat.', metavar="TOPIC")
    ] = None
    topics: Annotated[Many, option("A file with a topic on each line.", metavar="FILE")] = None

    @property
    def files(self) -> list[str]:
        return self.topics or []

    def read(self) -> tuple["Topic", ...]:
        if not (self.about or self.topics):
            return ()
        from revsent.io.read.plain import read_text
        from revsent.topics import parse_topics

        lines = list(self.about or ())
        for path in self.files:
            listed = [line.strip() for line in read_text(path, None).splitlines()]
            listed = [line for line in listed if line and not line.startswith("#")]
            if not listed:
                raise RevsentError(f"{path}: it has no topics. Write one on each line.")
            lines += listed
        return parse_topics(lines)


@dataclass(frozen=True)
class Run:
    jobs: Annotated[
        int | None,
        option("Processors to use (default: all).", "--jobs", "-j", metavar="N", min=1, max=256),
    ] = None
    quiet: Annotated[bool, option("No notes or progress.", "--quiet", "-q")] = False

    def note(self, message: str, warning: bool = False) -> None:
        if warning or not self.quiet:
            tell(f"warning: {message}" if warning else message)

    def note_columns(self, table: "Table", texts: Sequence[int], label: int | None = None) -> None:
        from revsent.report.notes import columns_note

        if not table.is_lines:
            self.note(columns_note(table, texts, label))
            table.notes.clear()
        table.batches = chain(table.batches, self._later_notes(table))

    def _later_notes(self, table: "Table") -> Iterator["Rows"]:
        """No rows, but the notes that reading them has left, such as of an encoding."""
        for note in dict.fromkeys(table.notes):
            self.note(f"{table.name}: {note}")
        yield from ()

    def read_labelled(
        self,
        tables: Iterator["Table"],
        source: Source,
        labelling: Labelling,
        classes: tuple[str, ...] | None,
    ) -> "Reviews":
        from revsent.io.read.labelled import read_reviews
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

        from_variable = not self.model and os.environ.get(MODEL_VARIABLE)
        run.note(f"model: {self.name}" + (f" (from ${MODEL_VARIABLE})" if from_variable else ""))
        return load(self.path, encoder=self.encoder)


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
        keep_freed_memory()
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
