"""The feature matrix on a terminal."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from revsent.linear.matrix import Matrix
from revsent.report import terminal
from revsent.report.predictions import shortened
from revsent.report.terminal import QUIET, text
from revsent.texts import Texts

MOST_COLUMNS = 3  # wider matrices are shown by their cells that are not zero


def show_matrix(names: Sequence[str], batches: Iterable[tuple[Texts, Matrix]]) -> None:
    screen, heading = terminal.console(), "  ".join(names[: MOST_COLUMNS + 1])
    for number, (texts, x) in enumerate(batches):
        if x.width > MOST_COLUMNS:
            cells = x.canonical()
            offsets, columns, values = cells.indptr, cells.indices, cells.data
            for row, review in enumerate(texts.strings()):
                mine = slice(offsets[row], offsets[row + 1])
                lines = (
                    text(f"{value:.4f} {names[c]}")
                    for c, value in zip(columns[mine], values[mine], strict=True)
                )
                terminal.section(screen, shortened(review, screen.width), Text("\n").join(lines))
            continue
        if number == 0:
            screen.print(Text(f"{heading}  review", QUIET))
        room = max(screen.width - len(heading) - 2, 10)
        rows = (
            "".join(f"{value:{len(name)}g}  " for name, value in zip(names, row, strict=True))
            + shortened(review, room)
            for row, review in zip(x.toarray().tolist(), texts.strings(), strict=True)
        )
        screen.out("\n".join(rows))
