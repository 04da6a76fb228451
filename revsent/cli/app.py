"""The Typer application, and the boundary at which errors become messages and exit statuses."""

import gc
import inspect
import io
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import wraps
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand

from revsent import __version__
from revsent.cli.heap import keep_freed_memory, keep_heap_whole
from revsent.cli.shared import as_flag, tell
from revsent.errors import RevsentError

COMMANDS = ("predict", "train", "eval", "summarize", "inspect", "featurize")
FAILED_UNDER, BAD_INPUT, CRASHED, INTERRUPTED, CLOSED_PIPE = 1, 2, 70, 130, 141


class _Command(TyperCommand):
    """Refuses a second value for a flag that takes one, where Typer would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            can_repeat = flag.multiple or getattr(flag, "is_flag", False)
            if times > 1 and not can_repeat and not ctx.resilient_parsing:
                raise RevsentError(f"{'/'.join(flag.opts)} is given {times} times. Give it once.")
        return super().parse_args(ctx, args)


def _flattened(command: Callable[..., None]) -> Callable[..., None]:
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
        if not values.get("texts"):  # arguments are one small batch
            keep_heap_whole()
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
        app.command(name, cls=_Command)(_flattened(import_module(f"revsent.cli.{name}").command))
    return app


def _status(stop: SystemExit) -> int:
    """Typer and Rich also exit with 1, which here means `--fail-under` alone."""
    if stop.code != FAILED_UNDER or isinstance(stop.__context__, typer.Exit):
        return int(stop.code or 0)
    return CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else BAD_INPUT


def run(arguments: list[str]) -> int:
    """Run one command, and give its exit status."""
    try:
        try:
            build(arguments)(arguments, prog_name="revsent")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return _status(stop)
    except KeyboardInterrupt:
        return INTERRUPTED
    except RevsentError as error:
        message = error.spelled(as_flag)
    except MemoryError:
        message = "Out of memory. Use fewer rows, or a machine with more."
    except OSError as error:
        message = f"Cannot write the output: {error.strerror or error}."
    else:
        return 0
    tell(f"error: {message}")
    return BAD_INPUT


def _prepare_streams() -> None:
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends it quietly
    if sys.stdout is None or sys.stderr is None:  # closed by the shell, as with 2>&-
        nowhere = open(os.devnull, "w")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file gets UTF-8, not Windows' code page
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and none is needed
    gc.disable()  # nothing here makes cycles in bulk, and looking for them slows imports and rows
    _prepare_streams()
    try:
        status = run(sys.argv[1:])
    except Exception as error:  # a fault in revsent itself, for which Python would exit with 1
        sys.__excepthook__(type(error), error, error.__traceback__)
        status = CRASHED
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # the output is flushed, and a thread may still be waiting on a silent pipe
