"""The rules that give each distinct label of a column a class, or refuse to guess."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from revsent.classes import NEGATIVE, NEUTRAL, POSITIVE, leaning, stars_of
from revsent.errors import RevsentError, listed, quoted
from revsent.io.labels import POLARITY_WORDS, rating_of, step_of
from revsent.options import MAX_CLASSES, Classes, Labelling
from revsent.texts import tidy

_UNRATED = {"none", "unrated", "not rated", "no rating"}
_SIGNS = {-1.0: NEGATIVE, 0.0: NEGATIVE, 1.0: POSITIVE}


@dataclass(frozen=True)
class Skip:
    reason: str


class Rules:
    """The distinct tidy labels of a column, and the rules that give each a class."""

    def __init__(
        self,
        counts: dict[str, int],
        place_of: Callable[[str], str],
        column: str,
        labelling: Labelling,
        wanted: tuple[str, ...] | None,
    ) -> None:
        self.counts, self.place_of, self.column = counts, place_of, column
        self.labelling, self.wanted = labelling, wanted
        self.ratings = {label: rating for label in counts if (rating := rating_of(label))}
        has_stars = wanted is not None and stars_of(wanted) is not None
        self.keep = has_stars or labelling.classes == Classes.KEEP
        self.has_neutral = NEUTRAL in wanted if wanted else labelling.classes != Classes.BINARY

    def classify(self) -> dict[str, str | Skip]:
        if self.labelling.positive or self.labelling.negative:
            return self._as_told()
        if self.wanted and leaning(self.wanted) is None:
            names = {tidy(name): name for name in self.wanted}
            return {
                label: names.get(label, POLARITY_WORDS.get(label, label)) for label in self.counts
            }
        steps = {label: step for label in self.counts if (step := step_of(label))}
        distinct = set(steps.values()) if self.keep else steps  # kept labels must not merge
        if len(distinct) == len(self.counts) and not steps.keys() <= POLARITY_WORDS.keys():
            self.ratings = {label: (step, 5) for label, step in steps.items()}
        rated = sum(self.counts[label] for label in self.ratings) / sum(self.counts.values())
        are_signs = all(number in _SIGNS for number, _ in self.ratings.values())
        if rated == 1 or (rated > 0.5 and not are_signs):
            return self._beside_ratings() | self._numbers()
        return self._words(are_signs)

    def _beside_ratings(self) -> dict[str, str | Skip]:
        """The odd word in a column of ratings."""
        verdicts: dict[str, str | Skip] = {}
        for label in self.counts:
            if label in self.ratings:
                continue
            if not (label in _UNRATED or self.labelling.scale):
                raise RevsentError(
                    f"{self.place_of(label)}: label {quoted(label)} is not a rating, as the others "
                    "are. Correct it, or pass --scale LOW-HIGH to skip such rows."
                )
            verdicts[label] = Skip("unrated")
        return verdicts

    def _as_told(self) -> dict[str, str | Skip]:
        def same(label: str) -> object:
            return rating[0] if (rating := rating_of(label)) else label

        present, told = set(map(same, self.counts)), dict[object, str]()
        for name in (POSITIVE, NEGATIVE):
            for value in map(tidy, getattr(self.labelling, name)):
                values = [value] if value in self.counts else list(map(tidy, value.split(",")))
                if not present.intersection(map(same, values)):
                    raise RevsentError(
                        f"--{name} {quoted(value)} matches none of {listed(self.counts)}."
                    )
                told |= dict.fromkeys(map(same, values), name)
        others = [name for name in (POSITIVE, NEGATIVE) if name not in told.values()]
        rest = others[0] if others else Skip("neither --positive nor --negative")
        return {
            label: told.get(same(label), self._polarity(NEUTRAL) if label == NEUTRAL else rest)
            for label in self.counts
        }

    def _polarity(self, name: str) -> str | Skip:
        return name if name != NEUTRAL or self.has_neutral else Skip("neutral")

    def _words(self, are_signs: bool) -> dict[str, str | Skip]:
        polar = {label: POLARITY_WORDS[label] for label in self.counts if label in POLARITY_WORDS}
        if polar and are_signs:  # 1 and 0 beside words, as when two files are read together
            signs = _SIGNS | ({0.0: NEUTRAL} if "-1" in self.counts else {})
            polar |= {label: signs[n] for label, (n, _) in self.ratings.items()}
        others = [label for label in self.counts if label not in polar]
        if others and not self.keep and not self.wanted:
            self._refuse_strays(others)
        if others and not self.wanted:
            if self.labelling.classes == Classes.BINARY and len(self.counts) > 2:
                raise RevsentError(
                    f"--classes binary cannot tell which of {listed(self.counts)} are positive. "
                    "Name them with --positive."
                )
            if not {POSITIVE, NEGATIVE} <= set(polar.values()):
                polar = {}
        return {
            label: self._polarity(polar[label]) if label in polar else label
            for label in self.counts
        }

    def _refuse_strays(self, others: list[str]) -> None:
        """A label that is rare, or nearly a commoner one, is likelier a slip than a class."""
        from difflib import get_close_matches

        for label in others if len(self.counts) <= MAX_CLASSES else ():
            count = self.counts[label]
            commoner = [other for other, n in self.counts.items() if n > 4 * count]
            if commoner and (count == 1 or get_close_matches(label, commoner, 1, 0.85)):
                often = "once" if count == 1 else f"{count:,} times"
                raise RevsentError(
                    f"{self.place_of(label)}: label {quoted(label)} occurs {often} and would "
                    "become a class of its own. Correct it, or pass --classes keep."
                )

    def _numbers(self) -> dict[str, str | Skip]:
        numbers = {label: number for label, (number, _) in self.ratings.items()}
        values, stated = set(numbers.values()), self._stated_scale()
        is_rating = bool(re.search("rat(?:ing|e)|star", self.column.lower()))
        is_signs = values <= set(_SIGNS) and not (is_rating and values == {1})
        if is_signs and not stated and not (self.wanted and self.keep):
            signs = _SIGNS | ({0.0: NEUTRAL} if -1 in values else {})
            return {label: self._polarity(signs[number]) for label, number in numbers.items()}

        unrated: dict[str, str | Skip] = {}
        if is_rating and max(values) == 5 and not self.labelling.scale:
            unrated = {label: Skip("unrated") for label, number in numbers.items() if number == 0}
            numbers = {label: number for label, number in numbers.items() if number}
        if self.keep:
            return unrated | {label: f"{number:g}" for label, number in numbers.items()}
        low, high = stated or self._usual_scale(set(numbers.values()))
        return unrated | {label: self._side(label, n, low, high) for label, n in numbers.items()}

    def _stated_scale(self) -> tuple[float, float] | None:
        if scale := self.labelling.scale:
            match = re.fullmatch(
                r"(-?\d+(?:\.\d+)?) ?(?:-|–|\.\.|to) ?(-?\d+(?:\.\d+)?)", scale.strip()
            )
            if not match or float(match[1]) >= float(match[2]):
                raise RevsentError(f"--scale {quoted(scale)} is not LOW-HIGH, such as 0-10.")
            return float(match[1]), float(match[2])
        tops = {top for _, top in self.ratings.values() if top}
        if len(tops) > 1:
            raise self._ambiguous()
        return (float(min(n for n, _ in self.ratings.values()) > 0), tops.pop()) if tops else None

    def _usual_scale(self, values: set[float]) -> tuple[float, float]:
        if min(values) >= 1 and 5 < max(values) <= 10:
            return 1, 10
        halves = all(value * 2 == int(value * 2) for value in values)
        if halves and min(values) >= 0.5 and 3 < max(values) <= 5:
            return 1, 5
        if halves and min(values) >= 0.5 and max(values) == 3 and (self.wanted or len(values) != 3):
            return 1, 5
        raise self._ambiguous()

    def _ambiguous(self) -> RevsentError:
        ordered = sorted(self.ratings, key=lambda label: self.ratings[label][0])
        return RevsentError(
            f"{self.place_of(ordered[0]).rpartition(', row')[0]}: the labels {listed(ordered, 11)} "
            "are ambiguous: they may be polarity or ratings, on more than one scale. Pass "
            f"--scale LOW-HIGH, or name the positive ones, as in --positive {ordered[-1]}."
        )

    def _side(self, label: str, number: float, low: float, high: float) -> str | Skip:
        if not low - 0.5 <= number <= high:
            raise RevsentError(
                f"{self.place_of(label)}: rating {quoted(label)} is outside {low:g}-{high:g}. "
                "Correct it, or pass another --scale."
            )
        distance = number - (low + high) / 2
        if abs(distance) < (high - low) / 16:  # 3 on 1-5; 5 and 6 on 1-10
            return NEUTRAL if self.wanted and self.has_neutral else Skip("middle rating")
        return POSITIVE if distance > 0 else NEGATIVE
