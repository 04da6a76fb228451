"""Options that several commands take."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from revsent.errors import RevsentError
from revsent.options import BUILTIN
from revsent.report.escape import visible

if TYPE_CHECKING:
    from revsent.model import Model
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


def as_flag(name: str, value: str = "") -> str:
    """How the command line spells an `errors.option`."""
    spelled = _FLAGS.get(name, "--" + name.replace("_", "-"))
    return spelled if value in ("", "True") else f"{spelled} {value}"


def flag(help: str, *names: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


Many = list[str] | None  # an option that can repeat
EncoderPath = Annotated[str | None, flag("Fetch or find the model's encoder.", metavar="NAME|DIR")]
AsJson = Annotated[bool, flag("Print JSON.", "--json")]
ReportPath = Annotated[str | None, flag("Also write a page to share.", metavar="FILE.html")]
AnswerClasses = Annotated[str, flag("binary never answers neutral.", metavar="auto|binary")]
MinConfidence = Annotated[float, flag("Answer unsure when no class is this likely.", metavar="P")]
Lexicon = Annotated[
    list[str] | None,
    flag("Word lists for counts: a word<TAB>score file, or a folder.", metavar="PATH"),
]
MinWordLength = Annotated[
    int | None, flag("The shortest word that word_count counts.", metavar="N", min=1)
]


@dataclass(frozen=True)
class About:
    about: Annotated[
        Many, flag('A topic, such as "price: cost, fare"; can repeat.', metavar="TOPIC")
    ] = None
    topics: Annotated[Many, flag("A file with a topic on each line.", metavar="FILE")] = None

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
        flag("Processors to use (default: all).", "--jobs", "-j", metavar="N", min=1, max=256),
    ] = None
    quiet: Annotated[bool, flag("No notes or progress.", "--quiet", "-q")] = False

    def note(self, message: str, warning: bool = False) -> None:
        if warning or not self.quiet:
            tell(f"warning: {message}" if warning else message)


@dataclass(frozen=True)
class Choice:
    model: Annotated[
        str | None,
        flag(
            "A model file, builtin, or one language as in builtin:de. "
            f"Default: ${MODEL_VARIABLE}, ./{DEFAULT_MODEL}, builtin.",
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
