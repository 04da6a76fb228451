"""Predictions and their explanations on a terminal."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from revsent.analysis.explain import Explainer, Explanation
from revsent.model import UNKNOWN, Model, Predictions, Rule
from revsent.parallel import ordered_map
from revsent.report import terminal
from revsent.report.escape import visible
from revsent.report.terminal import BAD, GOOD, QUIET, bar, grid, text
from revsent.report.tints import tinted
from revsent.texts import Texts

STRONGEST = 6
_TINTS = {-2: f"bold {BAD} underline", -1: BAD, 0: "", 1: GOOD, 2: f"bold {GOOD} underline"}


def shortened(value: str, width: int) -> str:
    line = visible(" ".join(value[: 4 * width].split()))
    return line if cell_len(line) <= width else set_cell_size(line, width - 1) + "…"


def highlighted(why: Explanation, most: int) -> Text:
    """The review with each word tinted by how it moved the score."""
    return Text.assemble(*((visible(piece), _TINTS[level]) for piece, level in tinted(why, most)))


def _contributions(why: Explanation) -> RenderableType:
    shown, rest = why.contributions[:STRONGEST], why.contributions[STRONGEST:]
    rows = [
        (text(f"“{term}”" if why.text and term[:1] != "(" else term), value)
        for term, value in shown
    ]
    if rest:
        rows.append((Text(f"{len(rest):,} more", QUIET), sum(value for _, value in rest)))
    rows.append((Text("bias", QUIET), why.bias))
    largest, table = max(abs(value) for _, value in rows) or 1, grid(">", "", "")
    for name, value in rows:
        table.add_row(
            f"{value:+.2f}", bar(abs(value) / largest, 12, GOOD if value > 0 else BAD), name
        )
    table.add_row(
        Text(f"{why.z:+.2f}", "bold"), Text("= z", "bold"), text(f"+ favours {why.toward}", QUIET)
    )
    return table


def _working(why: Explanation) -> list[RenderableType]:
    """x, w, b, z and σ(z), as a student would write them."""
    table = grid("feature", ">x", ">w", ">x·w")
    for name, x, w in why.working:
        table.add_row(name, f"{x:g}", f"{w:.4g}", f"{x * w + 0.0:.4g}")
    if others := sum(
        value for term, value in why.contributions if term not in {p.name for p in why.working}
    ):
        table.add_row("other features", "", "", f"{others:.4g}")
    table.add_row("bias b", "", "", f"{why.bias:.4g}")
    total = " + ".join(f"exp({z:.4g})" for z in why.scores)
    formula = "σ(z) = 1 / (1 + exp(-z))" if len(why.scores) == 1 else f"exp(z) / ({total})"
    return [
        table,
        Text(f"z = xw + b = {why.z:.4g}", "bold"),
        Text(f"ŷ = {formula} = {why.probability:.4f}", "bold"),
    ]


def _show_explained(model: Model, batches: Iterable[Texts], rule: Rule, with_text: bool) -> None:
    screen, colours = terminal.console(), terminal.colours(model.classes)
    for batch in batches:
        for why in Explainer(model, batch, rule).explanations():
            title = Text.assemble(
                text(why.label, f"bold {colours.get(why.label, QUIET)}"), f"  {why.probability:.2f}"
            )
            parts: list[RenderableType] = (
                [highlighted(why, 20_000), ""] if with_text and why.text.strip() else []
            )
            if model.features.ngrams or not why.working:
                parts.append(_contributions(why))
            if why.working:
                parts += _working(why)
            terminal.section(screen, title, *parts)


def show_predictions(
    model: Model,
    batches: Iterable[Texts],
    rule: Rule,
    explain: bool,
    with_text: bool,
    jobs: int | None,
) -> None:
    """Rows are drawn as they come, so the columns have fixed widths."""
    if explain:
        _show_explained(model, batches, rule, with_text)
        return
    screen, colours = terminal.console(), terminal.colours(model.classes)
    width = min(max(len("predicted"), *map(cell_len, model.classes)), 24)
    room, heading = max(screen.width - width - 19, 10), True

    def draw(batch: Texts) -> list[Segment]:
        said: Predictions = model.score(batch, rule)
        labels = [set_cell_size(shortened(name, width), width) for name in said.answers]
        styles = [Style.parse(colours.get(name, QUIET)) for name in said.answers]
        segments = []
        for code, chance, review in zip(
            said.codes.tolist(), said.probability.tolist(), batch.strings(), strict=True
        ):
            drawn = bar(chance * (said.answers[code] != UNKNOWN), 10).plain
            segments.append(Segment(f"{labels[code]}  {chance:.2f} {drawn}", styles[code]))
            segments.append(Segment(f"  {shortened(review, room)}\n" if with_text else "\n"))
        return segments

    for segments in ordered_map(draw, batches, jobs):
        if heading:
            screen.print(
                Text(f"{'predicted':{width}}  {'probability':17}{'review' * with_text}", QUIET)
            )
            heading = False
        screen.print(Segments(segments), crop=False, end="")
