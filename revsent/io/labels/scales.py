"""Which scale a column's ratings are on, and so which side of it each one is."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from revsent.classes import NEGATIVE, NEUTRAL, POSITIVE
from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.labels import Rating

_SCALE = re.compile(r"(-?\d+(?:\.\d+)?) ?(?:-|–|\.\.|to) ?(-?\d+(?:\.\d+)?)")
_NET_PROMOTER = re.compile(r"(?i:(?<![a-z])nps(?![a-z])|net.?promoter)|NPS|^nps[A-Z]")
_LIKELY_TO_RECOMMEND = re.compile(r"(?i)likel.*recommend")


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def side(self, number: float) -> str:
        """The middle eighth is neutral: 3 on 1 to 5, and 5 and 6 on 1 to 10."""
        distance = number - (self.low + self.high) / 2
        if abs(distance) < (self.high - self.low) / 16:
            return NEUTRAL
        return POSITIVE if distance > 0 else NEGATIVE


class NetPromoter(Scale):
    def side(self, number: float) -> str:
        if number < 7:
            return NEGATIVE
        return NEUTRAL if number < 9 else POSITIVE


def parse_scale(given: str) -> Scale:
    match = _SCALE.fullmatch(given.strip())
    if not match or float(match[1]) >= float(match[2]):
        raise RevsentError(f"{option('scale', quoted(given))} is not LOW-HIGH, such as 0-10.")
    return Scale(float(match[1]), float(match[2]))


@dataclass(frozen=True)
class Ratings:
    """The distinct ratings of a column."""

    by_label: dict[str, Rating]
    counts: dict[str, int]
    place_of: Callable[[str], str]
    column: str

    @property
    def values(self) -> set[float]:
        return {rating.number for rating in self.by_label.values()}

    def stated_scale(self) -> Scale | None:
        """The one that the labels or the column's name give, as in `4/5` or `NPS`."""
        low, high = min(self.values), max(self.values)
        is_asked = _LIKELY_TO_RECOMMEND.search(self.column) and high > 7
        if (_NET_PROMOTER.search(self.column) or is_asked) and low >= 0 and high > 1:
            if high <= 5:  # some forms ask it from 1 to 5
                raise self._ambiguous()
            return NetPromoter(0, 10)
        tops = {rating.out_of for rating in self.by_label.values() if rating.out_of}
        if len(tops) > 1:
            raise self._ambiguous()
        return Scale(1 if low > 0 else 0, tops.pop()) if tops else None

    def usual_scale(self, is_judged: bool) -> Scale:
        """1 to 5 or 1 to 10. With `is_judged`, 1, 2 and 3 are low stars and not three classes."""
        self._refuse_strays()
        values = self.values
        low, high = min(values), max(values)
        if low >= 1 and 7 < high <= 10:
            return Scale(1, 10)
        is_high_enough = high > 3 or (high == 3 and (is_judged or len(values) != 3))
        are_halves = all(value * 2 % 1 == 0 for value in values)
        is_stars = is_high_enough or "star" in self.column.lower()
        if is_stars and are_halves and low >= 0.5 and high <= 5:
            return Scale(1, 5)
        raise self._ambiguous()

    def _refuse_strays(self) -> None:
        """A slip or a total must not decide the scale for all the other rows."""
        for top in (2, 5, 7):
            above = [label for label, rating in self.by_label.items() if rating.number > top]
            below = {value for value in self.values if value <= top}
            if not above or not below:
                continue
            is_lone = len(self.values - below) == 1
            if top == 5:  # ratings out of 10 lean high, and have more than one value there
                is_stray = self._share(above) < 0.25 or (is_lone and max(below) >= 4)
            else:
                is_apart = is_lone or top + 1 not in self.values
                is_stray = is_apart and max(below) >= max(top - 1, 2) and self.are_few(above)
            if is_stray:
                raise self.stray(above[-1], f"go up to {max(below):g}", option("scale", "LOW-HIGH"))

    def _share(self, labels: Iterable[str]) -> float:
        rows = sum(self.counts[label] for label in labels)
        return rows / sum(self.counts[label] for label in self.by_label)

    def are_few(self, labels: list[str]) -> bool:
        """Whether their rows could be slips: one or two in a small file, or 2% of a large one."""
        rows = sum(self.counts[label] for label in labels)
        return self._share(labels) < (0.1 if rows < 3 else 0.02)

    def stray(self, label: str, others: str, flags: str) -> RevsentError:
        return RevsentError(
            f"{self.place_of(label)}: rating {quoted(label)} stands apart from the others, which "
            f"{others}. Correct or remove it, or pass {flags} if it is right."
        )

    def _ambiguous(self) -> RevsentError:
        ordered = sorted(self.by_label, key=lambda label: self.by_label[label].number)
        source = self.place_of(ordered[0]).split(", row ")[0]
        return RevsentError(
            f"{source}: the labels {listed(ordered, 11)} are ambiguous: they may be polarity or "
            f"ratings, on more than one scale. Pass {option('scale', 'LOW-HIGH')}, or name the "
            f"positive ones, as in {option('positive', ordered[-1])}."
        )

    def side(self, label: str, scale: Scale) -> str:
        number = self.by_label[label].number
        if not scale.low - 0.5 <= number <= scale.high:
            raise RevsentError(
                f"{self.place_of(label)}: rating {quoted(label)} is outside "
                f"{scale.low:g}-{scale.high:g}. Correct it, or pass another {option('scale')}."
            )
        return scale.side(number)
