"""The pages that `--report` writes: self-contained, with no script and no network use."""

import os
from collections.abc import Iterable, Sequence
from datetime import date

from revsent.analysis.evaluate import Evaluation, Mistake
from revsent.analysis.groups import NO_DATE, Breakdown, Share
from revsent.analysis.inspect import telling_phrases
from revsent.analysis.summarize import Side, Summary
from revsent.errors import counted
from revsent.labels import leaning
from revsent.model import Model
from revsent.report import notes
from revsent.report.html import Content, Html, Plot, page, section, table, tag
from revsent.report.tints import tinted

MOST_GROUPS = 60
_SCALE = ("#c2452d", "#e59a6b", "#a9b0ba", "#74bfa3", "#1d8565")  # from negative to positive
_PALETTE = ("#2f63b5", "#c77c1a", "#8453b0", "#1d8565", "#c2452d", "#5d6878")
_ACCENT = "var(--accent)"


def _colours(classes: Sequence[str]) -> dict[str, str]:
    if (lean := leaning(tuple(classes))) is None:
        return {name: _PALETTE[number % len(_PALETTE)] for number, name in enumerate(classes)}
    return {
        name: _SCALE[round(2 * side + 2)] for name, side in zip(classes, lean.tolist(), strict=True)
    }


def _subtitle(rows: int, sources: Sequence[str], model: str) -> str:
    """File names alone, since the page is for sending on."""
    names = ", ".join(os.path.basename(os.path.normpath(source)) for source in sources)
    return f"{counted(rows, 'review')} from {names} · model: {os.path.basename(model)}"


def _bar(parts: Iterable[tuple[float, str]]) -> Html:
    return tag(
        "div.bar",
        (tag("span", style=f"width:{share:.1%};background:{colour}") for share, colour in parts),
    )


def _cards(figures: Iterable[tuple[str, str, str]]) -> Html:
    return tag(
        "div.cards",
        (
            tag("div", tag("small", name), tag("b", value), tag("small", more))
            for name, value, more in figures
        ),
    )


def _legend(colours: dict[str, str]) -> Html:
    return tag(
        "p",
        (
            [tag("span.key", tag("i", style=f"background:{colour}"), name), " "]
            for name, colour in colours.items()
        ),
    )


def _square(x_title: str, y_title: str) -> Plot:
    plot = Plot(x_title, y_title)
    plot.line([(0, 0), (1, 1)], "var(--soft)", 1, dashed=True)
    for level in (0, 0.25, 0.5, 0.75, 1):
        plot.tick(level, f"{level:.0%}")
    return plot


def _plots(result: Evaluation, colours: dict[str, str]) -> Html:
    roc, reliability = (
        _square("false positive rate", "true positive rate"),
        _square("confidence", "accuracy"),
    )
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
            _legend({n: colours[n] for n in result.roc}),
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
            ([term, f"{w:+.2f}", _bar([(abs(w) / heaviest, colours[name])])] for term, w in found),
        )
        for name, found in phrases.items()
    )
    return (
        section(
            "Top phrases", "The model's heaviest weights for each class.", tag("div.columns", lists)
        )
        if heaviest
        else ""
    )


def evaluation_page(
    result: Evaluation, model: Model, model_name: str, sources: Sequence[str]
) -> str:
    colours, overlap = _colours(model.classes), notes.overlap_note(result.trained_on)
    scores = (
        [name, f"{s.precision:.1%}", f"{s.recall:.1%}", f"{s.f1:.1%}", f"{s.rows:,}"]
        for name, s in result.classes.items()
    )
    by_class = section(
        "Classes",
        "How well each is found.",
        table(["", "precision", "recall", "F1", "reviews"], scores),
    )
    mistakes = (
        "Often it is the label that is wrong. Green words raised the score, red ones lowered it."
    )
    return page(
        "How good is this model?",
        _subtitle(result.rows, sources, model_name),
        tag("p.warning", f"Warning: {overlap}") if overlap else "",
        _cards(notes.headline_figures(result)),
        tag("p.note", " ".join(["Ranges are 95% intervals.", *notes.remarks(result)])),
        tag("div.columns", by_class, _confusion(result)),
        _plots(result, colours),
        _telling(model, colours),
        section("Most confident mistakes", mistakes, map(_mistake, result.mistakes))
        if result.mistakes
        else "",
    )


def _stacked(shares: dict[str, Share], colours: dict[str, str]) -> Html:
    return _bar((share.share, colours[name]) for name, share in reversed(shares.items()))


def _trend(breakdown: Breakdown, colours: dict[str, str]) -> Content:
    """The last class's share over time, with its interval. Gaps in time stay gaps."""
    groups = [
        group for group in breakdown.groups if group.name != NO_DATE and group.rows > group.unknown
    ]
    if not breakdown.period or len(groups) < 2:
        return ""
    days = [date.fromisoformat(f"{group.name}-01-01"[:10]).toordinal() for group in groups]
    places = [0.05 + 0.9 * (day - days[0]) / (days[-1] - days[0]) for day in days]
    name, colour = list(colours.items())[-1]
    plot, shares = (
        Plot(breakdown.period, f"share {name}", 460, 230),
        [group.shares[name] for group in groups],
    )
    low, high = (
        [(x, share.interval[end]) for x, share in zip(places, shares, strict=True)]
        for end in (0, 1)
    )
    plot.band(low, high, colour)
    plot.line([(x, share.share) for x, share in zip(places, shares, strict=True)], colour)
    labelled = -1.0
    for x, group, share in zip(places, groups, shares, strict=True):
        plot.dot((x, share.share), colour, f"{group.name}: {share.share:.0%} of {group.rows:,}")
        if x - labelled > 0.165:
            plot.tick(labelled := x, group.name)
    return plot.svg()


def _breakdown(breakdown: Breakdown, colours: dict[str, str]) -> Html:
    groups, left_out = notes.shown_groups(breakdown, MOST_GROUPS)
    rows = []
    for group in groups:
        name, share, interval = notes.headline_share(group)
        rows.append(
            [
                group.name,
                f"{group.rows:,}",
                [share, Html("<br>"), tag("small", interval)],
                _stacked(group.shares, colours),
            ]
        )
    listing = table(["", "reviews", name, ""], rows)
    return section(notes.breakdown_title(breakdown), left_out, _trend(breakdown, colours), listing)


def _side(name: str, side: Side, colour: str) -> Html:
    most = max((phrase.count for phrase in side.phrases), default=1)
    items = (
        tag(
            "div.phrase",
            tag("small", counted(p.count, "review")),
            tag("b", p.phrase),
            _bar([(p.count / most, colour)]),
            tag("q", p.quotation),
        )
        for p in side.phrases
    )
    return section(
        name,
        f"What stands out in {counted(side.rows, 'review')}."
        if side.phrases
        else "No phrase stands out.",
        items,
    )


def summary_page(summary: Summary, model_name: str, sources: Sequence[str]) -> str:
    colours = _colours(list(summary.shares))
    tones = {"complaints": _SCALE[0], "praise": _SCALE[-1]} | colours
    figures = (
        (
            name,
            f"{share.share:.1%}",
            "{:,} reviews · {:.1%} to {:.1%}".format(share.rows, *share.interval),
        )
        for name, share in reversed(summary.shares.items())
    )
    caveat = "Ranges are 95% intervals. They allow for sampling, not for the model's errors. "
    sides = (
        _side(n if n in colours else n.title(), side, tones[n])
        for n, side in summary.sides.items()
        if side.rows
    )
    return page(
        "What the reviews say",
        _subtitle(summary.rows, sources, model_name),
        _cards(figures),
        _stacked(summary.shares, colours),
        _legend(dict(reversed(colours.items()))),
        tag("p.note", caveat + (notes.unjudged_note(summary.unknown) if summary.unknown else "")),
        tag("div.columns", sides),
        (_breakdown(breakdown, colours) for breakdown in summary.by),
    )
