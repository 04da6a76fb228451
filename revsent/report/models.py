"""A model on a terminal: while it trains, when it is done, and inspected."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from revsent.analysis.inspect import Inspection, inspect
from revsent.classes import POLARITIES
from revsent.errors import counted
from revsent.linear.metrics import wilson
from revsent.model import Model
from revsent.report import terminal
from revsent.report.terminal import QUIET, bar, grid, text
from revsent.training.dataset import Progress

CURVE_ROWS = 9
_NOUNS = {"ngrams": "words and phrases", "counts": "counts", "encoder": "numbers from an encoder"}
_STARTS = {"scratch": "scratch", "builtin": "the built-in model", "model": "an earlier model"}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = (
        TextColumn("{task.description:26}"),
        BarColumn(24),
        TimeElapsedColumn(),
        TextColumn("{task.fields[loss]}"),
    )
    with Bar(*columns, console=terminal.console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=None, loss="")

        def show(stage: str, done: float | None, loss: float | None) -> None:
            display.tasks[0].total = None if done is None else 1.001  # at 1 its clock would stop
            display.update(
                task,
                description=stage,
                completed=done or 0,
                loss="" if loss is None else f"loss {loss:.5f}",
            )

        yield show


def _method(notes: dict[str, Any]) -> str:
    method = "L-BFGS"
    if notes.get("solver") == "gd":
        epochs = counted(notes.get("epochs") or 0, "epoch")
        method = f"gradient descent, {epochs} at rate {notes.get('learning_rate')}"
    if not notes.get("strength"):
        return f"{method}, no penalty"
    return f"{method}, {str(notes.get('penalty')).upper()} at strength {notes['strength']:g}"


def _facts(model: Inspection) -> Table:
    notes, sizes = model.training, model.training.get("class_rows") or []
    named = [f"{name} ({rows:,})" for name, rows in zip(model.classes, sizes, strict=False)]
    features = ", ".join(f"{width:,} {_NOUNS[kind]}" for kind, width in model.features.items())
    if notes.get("penalty") == "l1":
        features += f"; {model.nonzero_weights:,} with a weight"
    start = notes.get("from")
    facts = {
        "About": notes.get("about"),
        "Classes": ", ".join(named or model.classes)
        + ", weighed equally" * bool(notes.get("balance")),
        "Probability": f"the chance of {model.classes[1]}"
        if len(model.classes) == 2
        else "the winner's chance",
        "Features": features,
        "Started from": start
        and _STARTS.get(start, start) + (f": {notes['why']}" if notes.get("why") else ""),
        "Fit": notes.get("penalty") and _method(notes),
    }
    if set(model.classes) <= set(POLARITIES) and len(model.classes) == 2 and not notes.get("about"):
        del facts["Probability"]
    table = grid("", "")
    table.columns[0].no_wrap = True
    for name, fact in facts.items():
        if fact:
            table.add_row(Text(name, QUIET), text(fact))
    return table


def _show_fit(screen: Console, model: Inspection) -> None:
    if model.counts:
        names = model.classes if len(model.classes) > 2 else [""]
        table = grid("", *(f">{name}" for name in names))
        for name, weights in (model.counts | {"bias": model.bias}).items():
            by_class = weights if isinstance(weights, list) else [weights]
            table.add_row(name, *(f"{weight:.6g}" for weight in by_class))
        terminal.section(screen, "Weights", table)
    if curve := model.training.get("loss_curve"):
        table, highest = grid(">epoch", ">loss", ""), max(loss for _, loss in curve) or 1
        for place in sorted(
            {round(row * (len(curve) - 1) / (CURVE_ROWS - 1)) for row in range(CURVE_ROWS)}
        ):
            epoch, loss = curve[place]
            table.add_row(f"{epoch:,}", f"{loss:.4f}", bar(loss / highest, 40, "cyan"))
        terminal.section(screen, "Loss", table)
    if held := model.training.get("held_out"):
        low, high = wilson(min(max(held["accuracy"], 0), 1) * held["rows"], held["rows"])
        table = grid("", ">", "", "")
        for name, key, style, detail in (
            ("Accuracy", "accuracy", "cyan", f"{low:.1%} to {high:.1%}"),
            ("Balanced accuracy", "balanced_accuracy", "cyan", ""),
            ("Majority baseline", "baseline_accuracy", QUIET, ""),
        ):
            table.add_row(name, f"{held[key]:.1%}", bar(held[key], 24, style), Text(detail, QUIET))
        terminal.section(
            screen, terminal.titled("Held-out score", counted(held["rows"], "review")), table
        )


def show_training(model: Model, path: str) -> None:
    screen, found = terminal.console(), inspect(model, 0)
    terminal.section(
        screen, f"Trained on {counted(model.training['rows'], 'review')}", _facts(found)
    )
    _show_fit(screen, found)
    screen.print()
    if not model.training["held_out"]:
        seen = ", or the starting model had seen them" * (model.training["from"] != "scratch")
        screen.print(Text(f"There is no score: no rows were held out{seen}.", QUIET))
    screen.print(Text.assemble("Saved to ", text(path, "bold")), soft_wrap=True)


def show_inspection(model: Inspection) -> None:
    screen, colours = terminal.console(), terminal.colours(model.classes)
    rows = model.training.get("rows")
    terminal.section(
        screen,
        terminal.titled("Model", f"trained on {counted(rows, 'review')}" if rows else ""),
        _facts(model),
    )
    _show_fit(screen, model)
    lists = [(name, phrases) for name, phrases in model.phrases.items() if phrases]
    heaviest = max((abs(phrase.value) for _, phrases in lists for phrase in phrases), default=1)
    pairs = Table.grid(padding=(1, 2))
    for first in range(0, len(lists), 2):
        tables = []
        for name, phrases in lists[first : first + 2]:
            tables.append(table := grid("", ">weight", ""))
            table.columns[0].header = text(name, f"not dim bold {colours[name]}")
            table.columns[0].width = 19
            for term, weight in phrases:
                table.add_row(
                    text(term), f"{weight:+.2f}", bar(abs(weight) / heaviest, 8, colours[name])
                )
        pairs.add_row(*tables)
    if lists:
        terminal.section(screen, "Most telling phrases", pairs)
