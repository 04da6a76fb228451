"""Plain sentences about what was read and found, for standard error and for pages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from revsent.classes import NEUTRAL
from revsent.errors import counted, quoted

if TYPE_CHECKING:
    from revsent.analysis.evaluate import Evaluation, Mistake
    from revsent.io.read.table import Table
    from revsent.reviews import Reviews


def columns_note(table: Table, texts: Sequence[int], label: int | None) -> str:
    chosen = ["text from " + " + ".join(quoted(table.names[index]) for index in texts)]
    if label is not None:
        chosen.append(f"labels from {quoted(table.names[label])}")
    return f"{table.name}: {'; '.join([', '.join(chosen), *dict.fromkeys(table.notes)])}"


def _some(first: list[str], count: int) -> str:
    return ", ".join(first[:6]) + ", …" * (count > len(first[:6]))


def label_notes(reviews: Reviews) -> list[str]:
    """How the labels were read, and which rows were left out."""
    parts = []
    for number, name in enumerate(reviews.classes):
        written = [label for label, its_class in reviews.mapping.items() if its_class == name]
        written.sort(key=lambda label: (len(label), label))
        origin = "" if written in ([], [name.casefold()]) else f"{_some(written, len(written))} → "
        if written or number in reviews.labels:
            parts.append(f"{origin}{name} ({(reviews.labels == number).sum():,})")
    notes = ["labels: " + "; ".join(parts)]
    for skip in reviews.skipped:
        where = _some(skip.first, skip.count)
        if len(reviews.places.names) == 1:
            numbers = [place.rpartition(" ")[2] for place in skip.first]
            where = f"row{'s' * (skip.count > 1)} {_some(numbers, skip.count)}"
        notes.append(f"skipped {counted(skip.count, 'row')}: {skip.reason} ({where})")
    return notes if reviews.skipped else [notes[0] + "; no rows skipped"]


def overlap_note(share: float) -> str:
    """A warning if the model was trained on this share of the rows that it is measured on."""
    if share < 0.1:  # stock phrases such as "Great!" overlap by chance
        return ""
    amount = "these reviews" if share > 0.95 else f"about {share:.0%} of these reviews"
    return f"the model was trained on {amount}, so the scores flatter it. Measure it on others."


def headline_figures(result: Evaluation) -> list[tuple[str, str, str]]:
    """Each figure's name, value and 95% interval."""
    figures = []
    for key, name, form in (
        ("accuracy", "Accuracy", ".1%"),
        ("balanced_accuracy", "Balanced accuracy", ".1%"),
        ("macro_f1", "Macro F1", ".1%"),
        ("auc", "AUC", ".3f"),
        ("log_loss", "Log loss", ".3f"),
        ("ece", "Calibration error", ".3f"),
        ("mean_star_error", "Mean error in stars", ".2f"),
    ):
        value = getattr(result, key)
        if value is not None:
            interval = " to ".join(format(end, form) for end in result.intervals.get(key, ()))
            figures.append((name, format(value, form), interval))
    return figures


def remarks(result: Evaluation) -> list[str]:
    lines = [f"Always answering the commonest class would score {result.baseline_accuracy:.1%}."]
    if best := result.best_threshold:
        name, where = list(result.classes)[1], f"a threshold of {best.threshold:.3g}"
        lines.append(f"The best F1 for {name}, {best.f1:.1%}, is at {where}.")
    if result.unknown:
        lines.append(f"{counted(result.unknown, 'review')} had no word that the model knows.")
    return lines


def reasons(mistake: Mistake, most: int = 5) -> str:
    """The terms that pushed hardest toward the wrong class."""
    why = mistake.explanation
    if mistake.predicted == NEUTRAL != why.toward:
        return "because its words give too little of an opinion"
    sign = 1 if why.toward == mistake.predicted else -1
    pushing = [f"{term} {value:+.2f}" for term, value in why.contributions if sign * value > 0]
    return "because of: " + (" · ".join(pushing[:most]) or "the bias alone")
