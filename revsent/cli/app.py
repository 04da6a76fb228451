"""The Typer application, and the boundary at which errors become messages."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from revsent import __version__
from revsent.cli.shared import flattened, tell
from revsent.errors import RevsentError

COMMANDS = ("predict", "train", "eval", "summarize", "inspect", "featurize")
BAD_INPUT, INTERRUPTED = 2, 130
_FLAGS = {"start": "--from", "model": "-m", "input": "-i", "output": "-o"}  # the irregular ones


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"revsent {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Sentiment for reviews, explained word by word.

    Start with: revsent predict "Great movie"
    """


def build(arguments: list[str]) -> typer.Typer:
    """The application. When a command is named, only that one is built, for a quicker start."""
    named = [name for name in COMMANDS if arguments[:1] == [name]]
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=not named,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in named or COMMANDS:
        app.command(name)(flattened(import_module(f"revsent.cli.{name}").command))
    return app


def _as_flag(name: str, value: str) -> str:
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    return flag if value in ("", "True") else f"{flag} {value}"


def run(arguments: list[str]) -> int:
    """Run one command, and give its exit status."""
    try:
        try:
            build(arguments)(arguments, prog_name="revsent")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except RevsentError as error:
        message = error.spelled(_as_flag)
    except MemoryError:
        message = "Out of memory. Use fewer rows, or a machine with more."
    except OSError as error:
        message = f"Cannot write the output: {error.strerror or error}."
    else:
        return 0
    tell(f"error: {message}")
    return BAD_INPUT


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and none is needed
    gc.disable()  # nothing here makes cycles in bulk, and looking for them slows imports and rows
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends it quietly
    if sys.stdout is None or sys.stderr is None:  # closed by the shell, as with 2>&-
        nowhere = open(os.devnull, "w")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # the output is flushed, and unloading NumPy would only add to the wait
