"""From a side's best phrases to a few distinct themes, and how many reviews mention each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from revsent.analysis import wordlists
from revsent.analysis.phrases import LONGEST, Candidate
from revsent.arrays import Ints
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import phrase_keys

# What a score counts for: `bag` says less than `worst bag`, and that less than `lost my bag`.
LONE_WORD, WITH_VERDICT = 0.28, 0.6
FRAGMENT = 0.6  # the share of a phrase's reviews in which it is part of one longer phrase


@dataclass(frozen=True)
class Theme:
    """Phrases with the same subject, as `flight was delayed` and `delayed flight`."""

    phrases: list[Candidate]  # the commonest first

    @property
    def lead(self) -> Candidate:
        return self.phrases[0]

    @cached_property
    def rows(self) -> set[int]:
        return {row for phrase in self.phrases for row in phrase.rows}

    @property
    def score(self) -> float:
        words, total = self.lead.words, sum(len(phrase.rows) for phrase in self.phrases)
        score = (sum(phrase.score**2 for phrase in self.phrases) * len(self.rows) / total) ** 0.5
        judges = len(self.lead.topics) == 1 and wordlists.VERDICTS.intersection(words)
        return float(score * (LONE_WORD if len(words) == 1 else WITH_VERDICT if judges else 1))


def _whole_phrases(phrases: list[Candidate]) -> list[Candidate]:
    """Leave out fragments, such as `worst customer` where `service` nearly always follows."""
    within: dict[tuple[str, ...], int] = {}
    for phrase in phrases:
        for size in range(1, len(phrase.words)):
            for part in (phrase.words[:size], phrase.words[-size:]):
                within[part] = max(within.get(part, 0), len(phrase.rows))
    return [each for each in phrases if within.get(each.words, 0) < FRAGMENT * len(each.rows)]


def _repeats(theme: Theme, chosen: list[Theme]) -> bool:
    """Whether a theme adds little: its subject is taken, or its reviews are mostly another's."""
    lead = theme.lead
    related = [other for other in chosen if other.lead.topics & lead.topics]
    if related and (len(lead.words) == 1 or len(related) > 1):
        return True
    if any(other.lead.topics <= lead.topics and len(other.lead.words) > 1 for other in related):
        return True
    overlaps = [(other, 0.3) for other in related] + [(other, 0.7) for other in chosen]
    return any(len(theme.rows & other.rows) > most * len(theme.rows) for other, most in overlaps)


def distinct_themes(phrases: list[Candidate], most: int) -> list[Theme]:
    subjects: dict[frozenset[str] | int, list[Candidate]] = {}
    for phrase in sorted(_whole_phrases(phrases), key=lambda each: (-len(each.rows), each.words)):
        # One shared word does not make one subject: `on hold` is not `hold up`.
        subject = phrase.topics if len(phrase.topics) > 1 else phrase.key
        subjects.setdefault(subject, []).append(phrase)
    chosen: list[Theme] = []
    for theme in sorted(map(Theme, subjects.values()), key=lambda theme: -theme.score):
        if len(chosen) < most and not _repeats(theme, chosen):
            chosen.append(theme)
    return chosen


class ThemeCounter:
    """Counts the reviews that mention each theme."""

    def __init__(self, themes: list[Theme]) -> None:
        places: dict[int, int] = {}
        self._members = [
            [places.setdefault(phrase.key, len(places)) for phrase in theme.phrases]
            for theme in themes
        ]
        self._table, self._size = KeyTable(np.fromiter(places, np.uint64)), len(places)

    def count(self, tokens: Tokens, sides: Ints, n_sides: int) -> Ints:
        """(n_themes, n_sides)."""
        uses = np.zeros((self._size, len(sides)), bool)
        for phrases in phrase_keys(tokens.keys, LONGEST):
            found = self._table.find(phrases)
            places = np.flatnonzero(found < self._size)
            found = found[places]
            uses[found, tokens.offsets.searchsorted(places, "right") - 1] = True
        mentions = (sides[uses[members].any(axis=0)] for members in self._members)
        return np.array([np.bincount(found, minlength=n_sides) for found in mentions])
