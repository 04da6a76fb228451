"""A model on a terminal: while it trains, when it is done, and inspected."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from revsent.analysis.inspect import Entry, Inspection, Weight, inspect
from revsent.classes import NEGATIVE, POLARITIES, POSITIVE
from revsent.errors import counted
from revsent.linear.metrics import wilson
from revsent.model import Model
from revsent.predictions import has_one_score
from revsent.report import terminal
from revsent.report.terminal import BAD, GOOD, QUIET, bar, grid, text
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


def _provenance(notes: dict[str, Any]) -> str:
    verb = "corrected" if "corrected" in notes else "trained"
    return f"{verb} on {counted(notes['rows'], 'review')}" if notes.get("rows") else ""


def _facts(model: Inspection) -> Table:
    notes, sizes = model.training, model.training.get("class_rows") or []
    named = [f"{name} ({rows:,})" for name, rows in zip(model.classes, sizes, strict=False)]
    classes = ", ".join(named or model.classes)
    if notes.get("balance"):
        classes += ", weighed equally"
    features = ", ".join(f"{width:,} {_NOUNS[kind]}" for kind, width in model.features.items())
    if notes.get("penalty") == "l1":
        features += f"; {model.nonzero_weights:,} with a weight"
    start = notes.get("from") or ""
    start = _STARTS.get(start, start)
    if start and notes.get("why"):
        start += f": {notes['why']}"
    probability = "the winner's chance"
    if has_one_score(model.classes):
        probability = f"the chance of {model.classes[-1]}"
    if model.classes == POLARITIES:
        probability += " against negative"
    is_plain = model.classes == (NEGATIVE, POSITIVE) and not notes.get("about")
    own_languages = ", ".join(notes.get("own_languages") or ())
    facts = {
        "About": notes.get("about"),
        "Classes": classes,
        "Probability": None if is_plain else probability,
        "Features": features,
        "Started from": start,
        "Reads": own_languages and f"{own_languages}; other languages go to the built-in models",
        "Fit": notes.get("penalty") and _method(notes),
    }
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


def show_training(model: Model, path: str, advice: str) -> None:
    screen, found = terminal.console(), inspect(model, 0)
    terminal.section(screen, _provenance(model.training).capitalize(), _facts(found))
    _show_fit(screen, found)
    screen.print()
    screen.print(Text.assemble("Saved to ", text(path, "bold")), soft_wrap=True)
    screen.print(text(advice), soft_wrap=True)


def _weight_cells(weight: Weight) -> list[Text]:
    if isinstance(weight, list):
        return [Text(f"{each:+.2f}") for each in weight]
    return [Text(f"{weight:+.2f}", GOOD if weight > 0 else BAD)]


def show_entries(entries: list[Entry], classes: tuple[str, ...]) -> None:
    screen = terminal.console()
    headings = ["weight"] if has_one_score(classes) else classes
    for entry in entries:
        table = grid("", *(f">{name}" for name in headings))
        if entry.weight is not None:
            table.add_row(text(entry.word, "bold"), *_weight_cells(entry.weight))
        for term, weight in entry.phrases.items():
            table.add_row(text(term), *_weight_cells(weight))
        parts = [Text("It has no weight of its own.", QUIET)] if entry.weight is None else []
        terminal.section(screen, entry.word, *parts, *([table] if table.rows else []))


def show_inspection(model: Inspection) -> None:
    screen, colours = terminal.console(), terminal.colours(model.classes)
    terminal.section(screen, terminal.titled("Model", _provenance(model.training)), _facts(model))
    _show_fit(screen, model)
    lists = [(name, phrases) for name, phrases in model.phrases.items() if phrases]
    heaviest = max((abs(phrase.value) for _, phrases in lists for phrase in phrases), default=1)
    pairs = Table.grid(padding=(1, 2))
    for first in range(0, len(lists), 2):
        tables = []
        for name, phrases in lists[first : first + 2]:
            table = grid("", ">weight", "")
            tables.append(table)
            table.columns[0].header = text(name, f"not dim bold {colours[name]}")
            table.columns[0].width = 19
            for term, weight in phrases:
                table.add_row(
                    text(term), f"{weight:+.2f}", bar(abs(weight) / heaviest, 8, colours[name])
                )
        pairs.add_row(*tables)
    if lists:
        terminal.section(screen, "Most telling phrases", pairs)
