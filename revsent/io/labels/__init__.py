"""Labels as people write them: polarity words and ratings."""

import re
from typing import NamedTuple

from revsent.classes import NEGATIVE, NEUTRAL, POSITIVE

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
_MISSING = {"", "n/a", "na", "#n/a", "<na>", "nan", "null", "(null)", "-", "\\n"}
_RATING = re.compile(
    r"(?:rated |rating:? )?([-+]?\d{1,9}(?:[.,]\d+)?(?:e[-+]0\d)?)[ -]?(?:stars?|[★⭐])?"
    r"(?: ?(?:/|out of|of|von|sur|de) ?(\d{1,3})(?:[.,]0)?)?"
    r"(?: ?(?:stars?|sternen?|étoiles?|estrellas?|bubbles|points?)| ?[-–=:(] ?[^\W\d][^\d]{2,30})?"
)
_SCALES = [  # ratings in words, from 1 to 5
    "one|two|three|four|five",
    "very negative|negative|neutral|positive|very positive",
    "very dissatisfied|dissatisfied|neither satisfied nor dissatisfied|satisfied|very satisfied",
    "very unsatisfied|unsatisfied|okay|very good|excellent",
    "very poor|poor|fair|good|outstanding",
    "very bad|bad|ok|good|excellent",
    "terrible|poor|average|great|excellent",
    "detractor|detractor|passive|promoter|promoter",
]
_STEPS = {word: step for scale in _SCALES for step, word in enumerate(scale.split("|"), 1)}


class Rating(NamedTuple):
    number: float
    out_of: float | None  # where the label says


def rating_of(label: str) -> Rating | None:
    """The number in a tidy label."""
    match = _RATING.fullmatch(label)
    if match:
        return Rating(float(match[1].replace(",", ".")), float(match[2]) if match[2] else None)
    if re.fullmatch("[★⭐☆½\ufe0f]{1,20}", label):
        return Rating(label.count("★") + label.count("⭐") + label.count("½") / 2, None)
    match = re.fullmatch(r"(\w+) stars?", label)
    return Rating(_STEPS[match[1]], 5) if match and match[1] in _STEPS else None


def step_of(label: str) -> int | None:
    """Where a tidy label such as `very satisfied` or `poor` lies from 1 to 5."""
    return _STEPS.get(re.sub("^(extremely|strongly) ", "very ", label.removeprefix("somewhat ")))


def is_missing(label: str) -> bool:
    return label in _MISSING


def is_label_value(label: str) -> bool:
    """Whether a tidy label is a polarity word or a rating."""
    return label in POLARITY_WORDS or bool(rating_of(label) or step_of(label))
