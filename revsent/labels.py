"""From labels as people write them (words, ratings, yes and no) to classes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Floats, Ints
from revsent.errors import RevsentError, listed, quoted
from revsent.options import MAX_CLASSES, Classes, Labelling
from revsent.reviews import Places, Reviews, Skipped, Texts

NEGATIVE, NEUTRAL, POSITIVE = POLARITIES = ("negative", "neutral", "positive")
POLARITY_WORDS = {
    **dict.fromkeys(
        "negative,neg,negativ,négatif,negativo,false,no,n,bad,rotten,not recommended".split(","),
        NEGATIVE,
    ),
    **dict.fromkeys("neutral,neu,neutre,neutro".split(","), NEUTRAL),
    **dict.fromkeys(
        "positive,pos,positiv,positif,positivo,true,yes,y,good,fresh,recommended".split(","),
        POSITIVE,
    ),
}
_SIGNS = {-1.0: NEGATIVE, 0.0: NEGATIVE, 1.0: POSITIVE}
_MISSING = {"", "n/a", "na", "#n/a", "nan", "null", "-", "\\n"}
_RATING = re.compile(
    r"(?:rated |rating:? )?([-+]?\d{1,9}(?:[.,]\d+)?)[ -]?(?:stars?|[★⭐])?"
    r"(?: ?(?:/|out of|of|von|sur|de) ?(\d{1,3})(?:[.,]0)?)?"
    r"(?: ?(?:stars?|sternen?|étoiles?|estrellas?|bubbles|points?)| ?[-–=:(] ?[^\W\d][^\d]{2,30})?"
)
_NUMBER_WORDS = {word: n for n, word in enumerate(["one", "two", "three", "four", "five"], 1)}
_LIKERT = re.compile(
    r"(very |extremely |strongly )?(?:somewhat )?(positive|negative|(?:dis|un)?satisfied)"
)


@dataclass(frozen=True)
class Skip:
    reason: str


def tidy(label: str) -> str:
    return " ".join(label.replace("−", "-").casefold().split())


def rating_of(label: str) -> tuple[float, float | None] | None:
    """The number in a tidy label, and what it is out of where the label says so."""
    if match := _RATING.fullmatch(label):
        return float(match[1].replace(",", ".")), float(match[2]) if match[2] else None
    if re.fullmatch("[★⭐☆½\ufe0f]{1,20}", label):
        return label.count("★") + label.count("⭐") + label.count("½") / 2, None
    if (match := re.fullmatch(r"(\w+) stars?", label)) and match[1] in _NUMBER_WORDS:
        return _NUMBER_WORDS[match[1]], 5
    return None


def is_missing(label: str) -> bool:
    return label in _MISSING


def is_label_value(label: str) -> bool:
    """Whether a tidy label is a polarity word or a rating."""
    return label in POLARITY_WORDS or bool(rating_of(label) or _LIKERT.fullmatch(label))


def leaning(classes: tuple[str, ...]) -> Floats | None:
    """Where each class lies from negative (-1) to positive (1), if the classes lie on such a line."""
    if set(classes) <= set(POLARITIES):
        return np.array([POLARITIES.index(name) - 1.0 for name in classes])
    if (stars := stars_of(classes)) is None or not np.ptp(stars):
        return None
    return 2 * (stars - stars.min()) / np.ptp(stars) - 1  # type: ignore[no-any-return]


def stars_of(classes: tuple[str, ...]) -> Floats | None:
    """The classes' values, if they are all numbers."""
    numeric = all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", name) for name in classes)
    return np.array(classes, float) if numeric else None


class _Labels:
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
        self.keep = labelling.classes == Classes.KEEP or bool(
            wanted and stars_of(wanted) is not None
        )
        self.has_neutral = NEUTRAL in wanted if wanted else labelling.classes != Classes.BINARY

    def classify(self) -> dict[str, str | Skip]:
        if self.labelling.positive or self.labelling.negative:
            return self._as_told()
        if self.wanted and leaning(self.wanted) is None:
            names = {tidy(name): name for name in self.wanted}
            return {
                label: names.get(label, POLARITY_WORDS.get(label, label)) for label in self.counts
            }
        if len(self.ratings) == len(self.counts):
            return self._numbers()
        if self._is_likert():
            return self._numbers()
        return self._words()

    def _as_told(self) -> dict[str, str | Skip]:
        def same(label: str) -> object:
            return rating[0] if (rating := rating_of(label)) else label

        present, told = {same(label) for label in self.counts}, {}
        for name in (POSITIVE, NEGATIVE):
            for value in map(tidy, getattr(self.labelling, name)):
                values = [value] if value in self.counts else list(map(tidy, value.split(",")))
                if not present.intersection(map(same, values)):
                    raise RevsentError(
                        f"--{name} {quoted(value)} matches no label. They are {listed(self.counts)}."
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

    def _is_likert(self) -> bool:
        """Read `very negative` to `very positive` as ratings from 1 to 5."""
        matches = {label: _LIKERT.fullmatch(label) for label in self.counts if label != NEUTRAL}
        if not all(matches.values()) or set(matches) <= set(POLARITIES):
            return False
        self.ratings = {NEUTRAL: (3, 5)} if NEUTRAL in self.counts else {}
        for label, match in matches.items():
            assert match
            sign = 1 if match[2] in ("positive", "satisfied") else -1
            self.ratings[label] = (3 + sign * (2 if match[1] else 1), 5)
        return True

    def _words(self) -> dict[str, str | Skip]:
        polar = {label: POLARITY_WORDS[label] for label in self.counts if label in POLARITY_WORDS}
        if polar:  # 1 and 0 beside positive and negative, as when two files are read together
            signs = _SIGNS | ({0.0: NEUTRAL} if "-1" in self.counts else {})
            polar |= {label: signs[n] for label, (n, _) in self.ratings.items() if n in signs}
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
        """A label that is rare, or out of place among ratings, is more likely a slip than a class."""
        from difflib import get_close_matches

        rows = sum(self.counts.values())
        if len(self.counts) > MAX_CLASSES:
            return
        if sum(self.counts[label] for label in self.ratings) > rows / 2:
            strays = [label for label in others if label not in self.ratings]
        else:
            strays = []
            for label in others:
                commoner = [other for other, n in self.counts.items() if n > 4 * self.counts[label]]
                if commoner and (
                    self.counts[label] == 1 or get_close_matches(label, commoner, 1, 0.85)
                ):
                    strays.append(label)
        if strays:
            count = self.counts[strays[0]]
            raise RevsentError(
                f"{self.place_of(strays[0])}: label {quoted(strays[0])} occurs "
                f"{'once' if count == 1 else f'{count:,} times'} and would become a class of its own. "
                "Correct it, or pass --classes keep."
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


def _ordered(names: set[str]) -> tuple[str, ...]:
    numeric = stars_of(tuple(names)) is not None
    return tuple(sorted(names, key=float) if numeric else sorted(names))


def label_reviews(
    texts: Texts,
    labels: list[str],
    places: Places,
    labelling: Labelling,
    column: str = "",
    wanted: tuple[str, ...] | None = None,
) -> Reviews:
    """Give each text its class, and count those that have none. `wanted` are a model's classes."""
    numbers: dict[str, int] = {}
    codes: Ints = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)
    written, blank = list(numbers), texts.blank()
    tidied, uses = list(map(tidy, written)), np.bincount(codes[~blank], minlength=len(written))

    counts: dict[str, int] = {}
    spelling: dict[str, str] = {}
    skips: dict[str, str | Skip] = {}
    for label, raw, count in sorted(zip(tidied, written, uses.tolist(), strict=True)):
        if not count or is_missing(label):
            skips.setdefault(label, Skip("no label"))
        elif label == tidy(column) and count < len(labels) / 10:
            skips[label] = Skip("repeated header")
        else:
            counts[label], spelling[label] = counts.get(label, 0) + count, raw.strip()

    def place_of(label: str) -> str:
        return places[
            int((np.array([other == label for other in tidied])[codes] & ~blank).argmax())
        ]

    if counts:
        skips |= _Labels(counts, place_of, column, labelling, wanted).classify()
    verdicts = {
        label: spelling[label]
        if verdict == label not in (*POLARITIES, *(wanted or ()))
        else verdict
        for label, verdict in skips.items()
    }
    mapping = {label: name for label, name in verdicts.items() if isinstance(name, str)}
    classes = wanted or _ordered(set(mapping.values()))
    if len(classes) > MAX_CLASSES:
        raise RevsentError(
            f"{places.source}: {len(classes):,} different labels, and the limit is {MAX_CLASSES} "
            f"classes. Is {quoted(column or 'labels')} the wrong column? Pass --label-column."
        )
    for label, name in mapping.items():
        if name not in classes:
            raise RevsentError(
                f"{place_of(label)}: label {quoted(spelling[label])} is not one of the model's classes "
                f"({listed(classes)}). Correct it, or use a model that has it."
            )

    outcomes = list(dict.fromkeys([*classes, Skip("no text"), *verdicts.values()]))
    outcome = np.array([outcomes.index(verdicts[label]) for label in tidied], np.intp)[codes]
    outcome[blank] = len(classes)
    skipped = [
        Skipped(skip.reason, len(rows), [places[row] for row in rows[:3]])
        for number, skip in enumerate(outcomes)
        if isinstance(skip, Skip) and len(rows := (outcome == number).nonzero()[0])
    ]
    kept = outcome < len(classes)
    if not kept.any():
        reasons = ", ".join(f"{skip.count:,} with {skip.reason}" for skip in skipped)
        raise RevsentError(
            f"{places.source}: no review has both text and a class ({reasons or 'no rows'})."
        )
    return Reviews(
        texts.select(kept), outcome[kept], classes, places.select(kept), mapping, skipped
    )


def merge(parts: list[Reviews]) -> Reviews:
    """Reviews that were labelled in different ways, as one set."""
    if len(parts) == 1:
        return parts[0]
    classes = parts[0].classes
    if any(part.classes != classes for part in parts):
        classes = _ordered({name for part in parts for name in part.classes})
        if not set(classes) <= set(POLARITIES):
            raise RevsentError(
                f"{parts[0].places.source} and {parts[1].places.source} are labelled in different "
                f"ways ({listed(classes)}). Use one kind of label in both."
            )
    places = [part.places for part in parts]
    return Reviews(
        Texts.concatenate([part.texts for part in parts]),
        np.concatenate(
            [np.array([classes.index(n) for n in part.classes])[part.labels] for part in parts]
        ),
        classes,
        Places(
            places[0].names,
            np.hstack([p.sources for p in places]),
            np.hstack([p.rows for p in places]),
        ),
        {label: name for part in parts for label, name in part.mapping.items()},
        [skip for part in parts for skip in part.skipped],
    )
