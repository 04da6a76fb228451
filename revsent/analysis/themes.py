"""From a side's best phrases to a few distinct themes, and how many reviews mention each."""

import numpy as np

from revsent.analysis.phrases import LONGEST, Theme
from revsent.arrays import Ints
from revsent.text.keys import SievedTable, phrase_keys
from revsent.text.tokens import Tokens


def _repeats(theme: Theme, chosen: list[Theme]) -> bool:
    """Whether a theme adds little: its subject is taken, or its reviews are mostly another's."""
    related = [other for other in chosen if other.topics & theme.topics]
    if related and (len(theme.words) == 1 or len(related) > 1):
        return True
    if any(other.topics < theme.topics and len(other.words) > 1 for other in related):
        return True
    return any(
        len(theme.rows & other.rows) > len(theme.rows) * (0.3 if other in related else 0.7)
        for other in chosen
    )


def distinct_themes(ranked: list[Theme], most: int) -> list[Theme]:
    chosen: list[Theme] = []
    for theme in ranked:
        twin = next((other for other in chosen if other.topics == theme.topics), None)
        if twin and len(twin.topics) > 1:  # `flight was delayed` joins `delayed flight`
            twin.keys += theme.keys
            twin.rows |= theme.rows
        elif not twin and len(chosen) < most and not _repeats(theme, chosen):
            chosen.append(theme)
    return chosen


class ThemeCounter:
    """Counts the reviews that mention each theme."""

    def __init__(self, themes: list[Theme]) -> None:
        keys = sorted({key for theme in themes for key in theme.keys})
        self._table = SievedTable(np.array(keys, np.uint64))
        self._members = [np.array([keys.index(key) for key in theme.keys]) for theme in themes]
        self._size = len(keys)

    def count(self, tokens: Tokens, sides: Ints, n_sides: int) -> Ints:
        """(n_themes, n_sides)."""
        uses = np.zeros((self._size, len(sides)), bool)
        for phrases in phrase_keys(tokens.keys, LONGEST):
            places, found = self._table.search(phrases)
            uses[found, tokens.offsets.searchsorted(places, "right") - 1] = True
        mentions = (sides[uses[members].any(axis=0)] for members in self._members)
        return np.array([np.bincount(found, minlength=n_sides) for found in mentions])
