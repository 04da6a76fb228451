"""What a file of unlabelled reviews says: how people feel, about what, and when."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np

from revsent.analysis.groups import Breakdown, Share, Tally, group_of
from revsent.analysis.phrases import Sample
from revsent.analysis.themes import ThemeCounter, distinct_themes
from revsent.arrays import Ints
from revsent.classes import NEGATIVE, POSITIVE, tones_of
from revsent.errors import RevsentError
from revsent.model import Model, Rule
from revsent.parallel import ordered_map
from revsent.text.rules import rules_for
from revsent.text.tokens import Tokens
from revsent.texts import Texts

PHRASES = 10
SAMPLE_BYTES = 3 << 20  # phrases are found in this much of the file, and then counted in all of it
MOST_SIDES = 10

Batch = tuple[Texts, list[Texts]]  # reviews, and the columns to group them by


@dataclass(frozen=True)
class Phrase:
    phrase: str
    count: int  # reviews on this side that use it, or a near-duplicate
    elsewhere: int  # and on the other sides
    quotation: str


@dataclass(frozen=True)
class Side:
    rows: int
    phrases: list[Phrase]


@dataclass(frozen=True)
class Summary:
    rows: int
    unknown: int  # rows with no class, which the shares leave out
    shares: dict[str, Share]
    by: list[Breakdown]
    sides: dict[str, Side]  # complaints and praise or, for other labels, each class


def _sides(classes: tuple[str, ...]) -> tuple[list[str], Ints]:
    """The sides' names, and the side of each answer: -1 for none."""
    if (tones := tones_of(classes)) is None:
        return list(classes), np.array([*range(len(classes)), -1, -1])
    sides = [{NEGATIVE: 0, POSITIVE: 1}.get(tone, -1) for tone in tones]
    return ["complaints", "praise"], np.array([*sides, -1, -1])


class _Spool:
    """The reviews and their sides, kept for a second look in a temporary file that has no name."""

    def __init__(self, file: IO[bytes], n_sides: int) -> None:
        self.file, self.batches = file, 0
        self.rows, self.bytes = np.zeros(n_sides, np.intp), np.zeros(n_sides)

    def add(self, texts: Texts, sides: Ints) -> None:
        texts, sides = texts.select(sides >= 0), sides[sides >= 0]
        if len(sides):
            pickle.dump((texts, sides), self.file, pickle.HIGHEST_PROTOCOL)
            self.batches += 1
            self.rows += np.bincount(sides, minlength=len(self.rows))
            self.bytes += np.bincount(sides, np.diff(texts.offsets), len(self.rows))

    def __iter__(self) -> Iterator[tuple[Texts, Ints]]:
        self.file.seek(0)
        return (pickle.load(self.file) for _ in range(self.batches))

    def sample(self) -> Sample:
        """An even spread of each side, so that the order of the file does not matter."""
        steps = np.ceil(self.bytes / (SAMPLE_BYTES / len(self.bytes))).astype(np.intp)
        seen, parts = np.zeros_like(steps), []
        for texts, sides in self:
            wanted = np.zeros(len(sides), bool)
            for side in np.unique(sides).tolist():
                rows = (sides == side).nonzero()[0]
                wanted[rows[-seen[side] % steps[side] :: steps[side]]] = True
                seen[side] += len(rows)
            parts.append((texts.select(wanted), sides[wanted]))
        return Sample(
            Texts.concatenate([texts for texts, _ in parts]), np.hstack([s for _, s in parts])
        )


def _clearest(quotations: list[str], side: int, model: Model) -> str:
    """The quotation that, by itself, most clearly belongs to its side."""
    on_side = _sides(model.classes)[1][: len(model.classes)] == side
    chances = model.predict(quotations).probabilities[:, on_side].sum(axis=1)
    return quotations[int(chances.argmax())]


def _phrases(spool: _Spool, model: Model, most: int, jobs: int | None) -> list[list[Phrase]]:
    n_sides = len(spool.rows)
    phrases: list[list[Phrase]] = [[] for _ in range(n_sides)]
    if not (spool.batches and most):
        return phrases
    sample, largest = spool.sample(), np.argsort(-spool.rows, kind="stable")[:MOST_SIDES].tolist()
    themes = [(n, theme) for n in largest for theme in distinct_themes(sample.shortlist(n), most)]
    counter = ThemeCounter([theme for _, theme in themes])
    counts = sum(
        ordered_map(
            lambda part: counter.count(Tokens(part[0], rules_for("en")), part[1], n_sides),
            spool,
            jobs,
        )
    )
    for (side, theme), uses in zip(themes, np.asarray(counts).tolist(), strict=True):
        quotation = _clearest(sample.quotations(theme.lead), side, model)
        phrases[side].append(
            Phrase(theme.lead.spelled, uses[side], sum(uses) - uses[side], quotation)
        )
    return [sorted((p for p in found if p.count), key=lambda p: -p.count) for found in phrases]


def summarize(
    model: Model,
    batches: Iterable[Batch],
    by: Sequence[str] = (),
    *,
    rule: Rule,
    most: int = PHRASES,
    date_order: str | None = None,
    period: str | None = None,
    jobs: int | None = None,
) -> Summary:
    classes, tallies = model.classes, list(map(Tally, by))
    names, side_of = _sides(classes)
    counts = np.zeros(len(side_of), np.intp)
    with tempfile.SpooledTemporaryFile(4 * SAMPLE_BYTES) as file:
        spool = _Spool(file, len(names))
        scored = ordered_map(
            lambda batch: (batch, model.score(batch[0], rule).codes), batches, jobs
        )
        for (texts, columns), answers in scored:
            counts += np.bincount(answers, minlength=len(counts))
            spool.add(texts, side_of[answers])
            for tally, cells in zip(tallies, columns, strict=True):
                tally.add(cells, answers)
        if not counts.any():
            raise RevsentError("There are no reviews: every row is empty. Check the export.")
        breakdowns = [tally.breakdown(classes, date_order, period) for tally in tallies]
        sides = map(Side, spool.rows.tolist(), _phrases(spool, model, most, jobs))
    whole = group_of("", counts, classes)
    return Summary(
        whole.rows, whole.unknown, whole.shares, breakdowns, dict(zip(names, sides, strict=True))
    )
