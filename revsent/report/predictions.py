"""Predictions and their explanations on a terminal."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from revsent.analysis.explain import Explainer, Explanation
from revsent.model import Model
from revsent.parallel import ordered_map
from revsent.predictions import UNKNOWN, Rule
from revsent.report import terminal
from revsent.report.escape import visible
from revsent.report.terminal import BAD, GOOD, QUIET, bar, grid, text
from revsent.report.tints import tinted
from revsent.texts import Texts
from revsent.topics import Topic

Topics = tuple[Topic, ...]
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


def _explained(why: Explanation, model: Model, with_text: bool) -> list[RenderableType]:
    parts: list[RenderableType] = []
    if with_text and why.text.strip():
        parts += [highlighted(why, 20_000), ""]
    if model.features.ngrams or not why.working:
        parts.append(_contributions(why))
    return parts + (_working(why) if why.working else [])


def _show_explained(
    model: Model, batches: Iterable[Texts], rule: Rule, topics: Topics, with_text: bool
) -> None:
    """Each review as a whole, and then toward each topic that it mentions."""
    screen, colours = terminal.console(), terminal.colours(model.classes)
    subjects = [None, *topics]
    for batch in batches:
        by_subject = [Explainer(model, batch, rule, topic).explanations() for topic in subjects]
        for explanations in zip(*by_subject, strict=True):
            for topic, why in zip(subjects, explanations, strict=True):
                if topic and why.label == UNKNOWN:
                    continue
                title = Text.assemble(
                    (visible(f"{topic.name}: ") if topic else "", "bold"),
                    text(why.label, f"bold {colours.get(why.label, QUIET)}"),
                    f"  {why.probability:.2f}",
                )
                terminal.section(screen, title, *_explained(why, model, with_text))


def _topic_lines(
    model: Model, batch: Texts, rule: Rule, topics: Topics
) -> dict[int, list[tuple[str, int, float]]]:
    """By row: the name of each topic that it mentions, with its answer's code and probability."""
    lines: dict[int, list[tuple[str, int, float]]] = {}
    if topics:
        _, feelings = model.score_topics(batch, topics, rule)
        toward = feelings.predictions
        columns = feelings.rows, feelings.topics, toward.codes, toward.probability
        for row, topic, code, probability in zip(*(each.tolist() for each in columns), strict=True):
            lines.setdefault(row, []).append((f"↳ {topics[topic].name}", code, probability))
    return lines


def show_predictions(
    model: Model,
    batches: Iterable[Texts],
    rule: Rule,
    topics: Topics,
    explain: bool,
    with_text: bool,
    jobs: int | None,
) -> None:
    """Rows are drawn as they come, so the columns have fixed widths."""
    if explain:
        _show_explained(model, batches, rule, topics, with_text)
        return
    screen, colours = terminal.console(), terminal.colours(model.classes)
    width = min(max(len("predicted"), *map(cell_len, model.classes)), 24)
    room = max(screen.width - width - 19, 10)

    def draw(batch: Texts) -> list[Segment]:
        predictions = model.score(batch, rule)
        answers, about = predictions.answers, _topic_lines(model, batch, rule, topics)
        labels = [set_cell_size(shortened(name, width), width) for name in answers]
        styles = [Style.parse(colours.get(name, QUIET)) for name in answers]
        reviews = batch.strings() if with_text else [""] * len(batch)
        rows = zip(
            reviews, predictions.codes.tolist(), predictions.probability.tolist(), strict=True
        )
        segments = []
        for row, whole in enumerate(rows):
            for subject, code, probability in [whole, *about.get(row, ())]:
                drawn = bar(0 if answers[code] == UNKNOWN else probability, 10).plain
                segments.append(Segment(f"{labels[code]}  {probability:.2f} {drawn}", styles[code]))
                segments.append(Segment(f"  {shortened(subject, room)}".rstrip() + "\n"))
        return segments

    heading = f"{'predicted':{width}}  {'probability':17}{'review' if with_text else ''}"
    for number, segments in enumerate(ordered_map(draw, batches, jobs)):
        if number == 0:
            screen.print(Text(heading, QUIET))
        screen.print(Segments(segments), crop=False, end="")
