"""An evaluation on a terminal."""

from collections.abc import Sequence

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from revsent.analysis.compare import Comparison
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
            (count, label, predicted)
            for label, row in zip(names, result.confusion, strict=True)
            for predicted, count in zip(names, row, strict=True)
            if count and label != predicted
        ]
        for count, label, predicted in sorted(cells, reverse=True)[:15]:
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
    place = f"{mistake.source}, row {mistake.row}" if name_source else f"row {mistake.row}"
    verdict = f"labelled {mistake.label}, predicted {mistake.predicted} ({mistake.confidence:.0%})"
    return [
        "",
        terminal.titled(place, verdict),
        highlighted(mistake.explanation, 300),
        text(reasons(mistake), QUIET),
    ]


def _show_mistakes(screen: Console, mistakes: list[Mistake], detail: str) -> None:
    if mistakes:
        several = len({mistake.source for mistake in mistakes}) > 1
        parts = (part for mistake in mistakes for part in _mistake(mistake, several))
        terminal.section(screen, terminal.titled("Most confident mistakes", detail), *parts)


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
    _show_mistakes(screen, result.mistakes, "often the label is what is wrong")


def _verdict(comparison: Comparison, names: Sequence[str]) -> str:
    difference = comparison.difference
    chance = "p < 0.001" if difference.p_value < 0.001 else f"p = {difference.p_value:.2g}"
    if not difference.significant:
        return f"The difference in accuracy could be chance ({chance})."
    better = names[1] if difference.accuracy > 0 else names[0]
    return f"{better} is more accurate, by more than chance ({chance})."


def show_comparison(comparison: Comparison, names: Sequence[str]) -> None:
    screen, difference = terminal.console(), comparison.difference
    table = grid("", *(f">{name}" for name in names))
    figures = map(headline_figures, comparison.models)
    for (name, first, _), (_, second, _) in zip(*figures, strict=True):
        table.add_row(name, first, second)
    table.add_row("Right alone", f"{difference.only_first:,}", f"{difference.only_second:,}")
    title = terminal.titled("Scores", counted(comparison.models[0].rows, "review"))
    terminal.section(screen, title, table, "", text(_verdict(comparison, names), "bold"))
    for name, result in zip(names, comparison.models, strict=True):
        _show_mistakes(screen, result.mistakes, name)
