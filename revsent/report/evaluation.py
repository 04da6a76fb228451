"""An evaluation on a terminal."""

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from revsent.analysis.evaluate import Evaluation, Mistake
from revsent.errors import counted
from revsent.report import terminal
from revsent.report.notes import headline_figures, reasons, remarks
from revsent.report.predictions import highlighted, shortened
from revsent.report.terminal import QUIET, bar, grid, text

WIDEST_MATRIX = 10  # classes; with more, the commonest confusions are listed


def _confusion(result: Evaluation) -> Table:
    names = list(result.classes)
    if len(names) > WIDEST_MATRIX:
        table = grid("label", "predicted", ">reviews")
        cells = [
            (n, a, b)
            for a, row in zip(names, result.confusion, strict=True)
            for b, n in zip(names, row, strict=True)
        ]
        for count, label, predicted in sorted(
            (c for c in cells if c[0] and c[1] != c[2]), reverse=True
        )[:15]:
            table.add_row(text(label), text(predicted), f"{count:,}")
        return table
    table = grid("", *(">" + shortened(name, max(60 // len(names) - 2, 4)) for name in names))
    for number, (name, row) in enumerate(zip(names, result.confusion, strict=True)):
        counts = (
            Text(f"{n:,}", "bold" if column == number else "" if n else QUIET)
            for column, n in enumerate(row)
        )
        table.add_row(Text(shortened(name, 16)), *counts)
    return table


def _mistake(mistake: Mistake, name_source: bool) -> list[RenderableType]:
    place = f"{mistake.source}, " * name_source + f"row {mistake.row}"
    verdict = f"labelled {mistake.label}, predicted {mistake.predicted} ({mistake.confidence:.0%})"
    return [
        "",
        terminal.titled(place, verdict),
        highlighted(mistake.explanation, 300),
        text(reasons(mistake), QUIET),
    ]


def show_evaluation(result: Evaluation) -> None:
    screen, colours = terminal.console(), terminal.colours(list(result.classes))
    figures = grid("", ">", "95% interval")
    for number, (name, value, interval) in enumerate(headline_figures(result)):
        figures.add_row(name, Text(value, "" if number else "bold"), Text(interval, QUIET))
    terminal.section(
        screen,
        terminal.titled("Scores", counted(result.rows, "review")),
        figures,
        "",
        *(text(line, QUIET) for line in remarks(result)),
    )

    classes = grid("", ">precision", ">recall", ">F1", "", ">reviews")
    for name, score in result.classes.items():
        rates = (f"{rate:.1%}" for rate in (score.precision, score.recall, score.f1))
        classes.add_row(
            text(name, colours[name]), *rates, bar(score.f1, 16, colours[name]), f"{score.rows:,}"
        )
    terminal.section(screen, "Classes", classes)
    terminal.section(
        screen, terminal.titled("Confusion", "labels down, predictions across"), _confusion(result)
    )
    if result.mistakes:
        several = len({mistake.source for mistake in result.mistakes}) > 1
        parts = (part for mistake in result.mistakes for part in _mistake(mistake, several))
        terminal.section(
            screen,
            terminal.titled("Most confident mistakes", "often the label is what is wrong"),
            *parts,
        )
