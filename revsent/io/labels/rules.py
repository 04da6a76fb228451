"""The rules that give each distinct label of a column a class, or refuse to guess."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from revsent.classes import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE, leaning, stars_of
from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.labels import POLARITY_WORDS, Rating, is_missing, rating_of, step_of
from revsent.io.labels.scales import Ratings, parse_scale
from revsent.options import MAX_CLASSES, Classes, Labelling
from revsent.texts import tidy

_UNRATED = {"none", "unrated", "not rated", "no rating"}
_SIGNS = {-1.0: NEGATIVE, 0.0: NEGATIVE, 1.0: POSITIVE}


@dataclass(frozen=True)
class Skip:
    reason: str


MIDDLE = Skip("middle rating")
Verdicts = dict[str, str | Skip]


@dataclass(frozen=True)
class Rules:
    counts: dict[str, int]  # rows for each distinct tidy label
    place_of: Callable[[str], str]  # where a label first occurs
    column: str
    labelling: Labelling
    wanted: tuple[str, ...] | None  # the classes of the model that is judged

    @property
    def _keeps(self) -> bool:
        """Whether each rating is a class."""
        has_stars = self.wanted is not None and stars_of(self.wanted) is not None
        return has_stars or self.labelling.classes == Classes.KEEP

    def classify(self) -> Verdicts:
        if self.labelling.positive or self.labelling.negative:
            return self._as_told()
        if self.wanted and leaning(self.wanted) is None:
            names = {tidy(name): name for name in self.wanted}
            return {each: names.get(each, POLARITY_WORDS.get(each, each)) for each in self.counts}
        ratings = self._ratings()
        share = sum(self.counts[label] for label in ratings.by_label) / sum(self.counts.values())
        if share == 1 or (share > 0.5 and not ratings.values <= _SIGNS.keys()):
            others = [label for label in self.counts if label not in ratings.by_label]
            return {label: self._beside_ratings(label) for label in others} | self._numbers(ratings)
        return self._words(ratings)

    def _ratings(self) -> Ratings:
        """Numbers, or the steps of a scale in words if every label is one."""
        steps = {label: step_of(label) or 0 for label in self.counts}
        would_merge = self._keeps and len(set(steps.values())) < len(steps)
        if all(steps.values()) and not would_merge and not steps.keys() <= POLARITY_WORDS.keys():
            found = {label: Rating(step, 5) for label, step in steps.items()}
            return Ratings(found, self.counts, self.place_of, "")
        numbers = {label: rating_of(label) for label in self.counts}
        found = {label: rating for label, rating in numbers.items() if rating}
        return Ratings(found, self.counts, self.place_of, self.column)

    def _beside_ratings(self, label: str) -> Skip:
        """The odd word in a column of ratings."""
        if label not in _UNRATED and not self.labelling.scale:
            raise RevsentError(
                f"{self.place_of(label)}: label {quoted(label)} is not a rating, as the others "
                f"are. Correct it, or pass {option('scale', 'LOW-HIGH')} to skip such rows."
            )
        return Skip("unrated")

    def _as_told(self) -> Verdicts:
        def meaning(label: str) -> object:
            rating = rating_of(label)
            return rating.number if rating else label

        present = set(map(meaning, self.counts))
        told: dict[object, str | Skip] = {NEUTRAL: self._polarity(NEUTRAL)}
        for name in (POSITIVE, NEGATIVE):
            for value in map(tidy, getattr(self.labelling, name)):
                values = [value] if value in self.counts else list(map(tidy, value.split(",")))
                if present.isdisjoint(map(meaning, values)):
                    raise RevsentError(
                        f"{option(name, quoted(value))} matches none of {listed(self.counts)}."
                    )
                told |= dict.fromkeys(map(meaning, values), name)
        others = [name for name in (POSITIVE, NEGATIVE) if name not in told.values()]
        rest = others[0] if others else Skip("not named as positive or negative")
        return {label: told.get(meaning(label), rest) for label in self.counts}

    def _polarity(self, name: str) -> str | Skip:
        can_be_neutral = NEUTRAL in (self.wanted or POLARITIES)
        if name == NEUTRAL and (not can_be_neutral or self.labelling.classes == Classes.BINARY):
            return Skip("neutral")
        return name

    def _signs(self, ratings: Ratings) -> dict[str, str]:
        """0 is negative beside 1 alone, and neutral beside -1, so a slip must not decide that."""
        minus = [label for label, rating in ratings.by_label.items() if rating.number == -1]
        if minus and 0 in ratings.values and ratings.are_few(minus) and not self._keeps:
            sides = f"{option('positive', 1)} {option('negative', -1)}"
            way_out = sides if self.wanted else option("classes", Classes.KEEP)
            raise ratings.stray(minus[0], "are 0 and 1", way_out)
        signs = _SIGNS | ({0.0: NEUTRAL} if minus else {})
        return {label: signs[rating.number] for label, rating in ratings.by_label.items()}

    def _words(self, ratings: Ratings) -> Verdicts:
        polar = {label: POLARITY_WORDS[label] for label in self.counts if label in POLARITY_WORDS}
        if polar and ratings.values <= _SIGNS.keys():  # as when two files are read together
            polar |= self._signs(ratings)
        others = [label for label in self.counts if label not in polar]
        if others and not self.wanted:
            if not self._keeps:
                self._refuse_strays(others)
            if self.labelling.classes == Classes.BINARY and len(self.counts) > 2:
                raise RevsentError(
                    f"{option('classes', 'binary')} cannot tell which of {listed(self.counts)} "
                    f"are positive. Name them with {option('positive')}."
                )
            if not {POSITIVE, NEGATIVE} <= set(polar.values()):
                polar = {}
        own: Verdicts = {label: label for label in self.counts}
        return own | {label: self._polarity(name) for label, name in polar.items()}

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
                    f"become a class of its own. Correct it, or pass {option('classes', 'keep')}."
                )

    def _numbers(self, ratings: Ratings) -> Verdicts:
        given = self.labelling.scale
        scale = parse_scale(given) if given else ratings.stated_scale()
        is_rating = bool(re.search("rat(?:ing|e)|star", self.column.lower()))
        are_signs = ratings.values <= _SIGNS.keys() and not (is_rating and ratings.values == {1})
        if are_signs and not scale and not (self.wanted and self._keeps):
            return {label: self._polarity(name) for label, name in self._signs(ratings).items()}

        verdicts: Verdicts = {}
        if is_rating and max(ratings.values) == 5 and not given:
            verdicts = dict.fromkeys(ratings.by_label, Skip("unrated"))
            rated = {label: rating for label, rating in ratings.by_label.items() if rating.number}
            ratings = replace(ratings, by_label=rated)
            scale = ratings.stated_scale()
        if self._keeps:
            return verdicts | {label: f"{r.number:g}" for label, r in ratings.by_label.items()}
        scale = scale or ratings.usual_scale(is_judged=bool(self.wanted))
        for label in ratings.by_label:
            side = ratings.side(label, scale)
            verdicts[label] = side if side != NEUTRAL else self._middle(label)
        return verdicts

    def _middle(self, label: str) -> str | Skip:
        """A middling rating is a lukewarm opinion. Only the word itself is judged as neutral."""
        is_judged = self.wanted and POLARITY_WORDS.get(label) == NEUTRAL
        return self._polarity(NEUTRAL) if is_judged else MIDDLE


def sides_of(
    counts: Mapping[str, int], source: str, column: str, labelling: Labelling
) -> dict[str, str]:
    """Negative, neutral or positive for each label as it is written, given each one's rows.

    A middle rating is neutral, and a label with no side is left out. Ambiguity is an error.
    """
    tidied: dict[str, int] = {}
    for label, count in counts.items():
        if not is_missing(tidy(label)):
            tidied[tidy(label)] = tidied.get(tidy(label), 0) + count
    if not tidied:
        return {}
    rules = Rules(tidied, lambda _: source, column, labelling, POLARITIES)
    verdicts = rules.classify()
    sides = {label: verdicts.get(tidy(label)) for label in counts}
    named = {label: NEUTRAL if side == MIDDLE else side for label, side in sides.items()}
    return {label: str(side) for label, side in named.items() if side in POLARITIES}
