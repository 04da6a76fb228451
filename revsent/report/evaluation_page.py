"""An evaluation as one self-contained page."""

from collections.abc import Sequence

from revsent.analysis.evaluate import Evaluation, Mistake
from revsent.analysis.inspect import telling_phrases
from revsent.errors import counted
from revsent.model import Model
from revsent.report import notes
from revsent.report.html import Content, Html, Plot, page, section, table, tag
from revsent.report.tints import tinted
from revsent.report.widgets import bar, cards, colours_of, legend, subtitle

_ACCENT = "var(--accent)"


def _square(x_title: str, y_title: str) -> Plot:
    plot = Plot(x_title, y_title)
    plot.line([(0, 0), (1, 1)], "var(--soft)", 1, dashed=True)
    for level in (0, 0.25, 0.5, 0.75, 1):
        plot.tick(level, f"{level:.0%}")
    return plot


def _plots(result: Evaluation, colours: dict[str, str]) -> Html:
    roc = _square("false positive rate", "true positive rate")
    reliability = _square("confidence", "accuracy")
    for name, points in result.roc.items():
        roc.line(points, colours[name])
    reliability.line([(each.confidence, each.accuracy) for each in result.reliability], _ACCENT)
    for each in result.reliability:
        reliability.dot((each.confidence, each.accuracy), _ACCENT, counted(each.rows, "review"))
    return tag(
        "div.columns",
        section(
            "ROC curve",
            "Nearer the top left corner is better.",
            roc.svg(),
            legend({n: colours[n] for n in result.roc}),
        ),
        section(
            "Reliability", "On the diagonal, probabilities mean what they say.", reliability.svg()
        ),
    )


def _confusion(result: Evaluation) -> Html:
    def cell(count: int, total: int) -> Html:
        return tag(
            "td",
            f"{count:,}",
            style=f"background:rgba(47,99,181,{0.5 * count / max(total, 1):.2f})",
        )

    rows = (
        [name, *(cell(n, sum(row)) for n in row)]
        for name, row in zip(result.classes, result.confusion, strict=True)
    )
    return section(
        "Confusion matrix",
        "Labels down, predictions across.",
        table(["", *result.classes], rows, "matrix"),
    )


def _mistake(mistake: Mistake) -> Html:
    pieces = tinted(mistake.explanation, 1200)
    verdict = f" labelled {mistake.label}, predicted {mistake.predicted} ({mistake.confidence:.0%})"
    return tag(
        "div.mistake",
        tag("p", tag("b", f"Row {mistake.row}"), tag("small", verdict)),
        tag("p", (tag(f"mark.tint{level}", piece) if level else piece for piece, level in pieces)),
        tag("p.note", notes.reasons(mistake)),
    )


def _telling(model: Model, colours: dict[str, str]) -> Content:
    phrases = telling_phrases(model)
    heaviest = max((abs(weight) for found in phrases.values() for _, weight in found), default=0)
    lists = (
        table(
            [name, "weight", ""],
            ([term, f"{w:+.2f}", bar([(abs(w) / heaviest, colours[name])])] for term, w in found),
        )
        for name, found in phrases.items()
    )
    note = "The model's heaviest weights for each class."
    return section("Top phrases", note, tag("div.columns", lists)) if heaviest else ""


def evaluation_page(
    result: Evaluation, model: Model, model_name: str, sources: Sequence[str]
) -> str:
    colours, overlap = colours_of(model.classes), notes.overlap_note(result.trained_on)
    scores = (
        [name, f"{s.precision:.1%}", f"{s.recall:.1%}", f"{s.f1:.1%}", f"{s.rows:,}"]
        for name, s in result.classes.items()
    )
    by_class = section(
        "Classes",
        "How well each is found.",
        table(["", "precision", "recall", "F1", "reviews"], scores),
    )
    mistakes = section(
        "Most confident mistakes",
        "Often it is the label that is wrong. Green words raised the score, red ones lowered it.",
        map(_mistake, result.mistakes),
    )
    return page(
        "How good is this model?",
        subtitle(result.rows, sources, model_name),
        tag("p.warning", f"Warning: {overlap}") if overlap else "",
        cards(notes.headline_figures(result)),
        tag("p.note", " ".join(["Ranges are 95% intervals.", *notes.remarks(result)])),
        tag("div.columns", by_class, _confusion(result)),
        _plots(result, colours),
        _telling(model, colours),
        mistakes if result.mistakes else "",
    )
