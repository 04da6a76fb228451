"""The reviews of a whole file that best show a feeling toward a topic."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from revsent.analysis.summary import Quotation
from revsent.analysis.summary.intake import Numbered
from revsent.analysis.summary.scoring import Scored
from revsent.analysis.summary.tally import Tally
from revsent.arrays import Ints

SPARES = 3  # times as many reviews are looked at as are wanted, since some are copies


class Wanted(NamedTuple):
    """Some reviews that take one side on a topic."""

    topic: int
    side: int
    size: int
    within: tuple[int, int] | None = None  # a column, and a group of it

    def entries(self, batch: Numbered, scored: Scored, side_of: Ints) -> Ints:
        """Those of `scored` that fit."""
        entries = np.flatnonzero(scored.topics == self.topic)
        fits = side_of[scored.codes[entries]] == self.side
        if self.within:
            column, group = self.within
            fits &= batch.groups[column][scored.rows[entries]] == group
        fitting: Ints = entries[fits]
        return fitting


def _best_distinct(merits: dict[Quotation, float], size: int) -> dict[Quotation, float]:
    """Best first, and no two with the same text."""
    by_text: dict[str, Quotation] = {}
    for quotation in sorted(merits, key=lambda each: -merits[each]):
        by_text.setdefault(quotation.text, quotation)
    return {quotation: merits[quotation] for quotation in list(by_text.values())[:size]}


def best_reviews(
    batches: Iterable[tuple[Numbered, Scored]], wishes: Iterable[Wanted], tally: Tally
) -> dict[Wanted, list[Quotation]]:
    """Their texts are still whole."""
    best: dict[Wanted, dict[Quotation, float]] = {wanted: {} for wanted in wishes}
    for batch, scored in batches:
        for wanted, merits in best.items():
            entries = wanted.entries(batch, scored, tally.side_of)
            if len(merits) == wanted.size:
                entries = entries[scored.merit[entries] > min(merits.values())]
            order = np.argsort(-scored.merit[entries], kind="stable")
            for entry in entries[order[: SPARES * wanted.size]]:
                row, answer = scored.rows[entry], tally.answers[scored.codes[entry]]
                quotation = Quotation(int(batch.rows[row]), batch.texts[row], answer, batch.source)
                merits[quotation] = scored.merit[entry]
            best[wanted] = _best_distinct(merits, wanted.size)
    return {wanted: list(merits) for wanted, merits in best.items()}
