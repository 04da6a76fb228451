"""Which terms the built-in model may not learn: people, names, slurs and contact details."""

import codecs
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from public_data import read

NAME_SHARE = 0.3  # of a word's uses in mid-sentence that have a capital
_MID_SENTENCE = re.compile(r"(?<=[a-z] )[^\W\d_]{2,}")
_CAREFULLY_TYPED = ("imdb", "amazon", "hotels", "tweets", "film_critics", "metacritic", "games")


def listed(name: str) -> list[list[str]]:
    """The words on each line of one of the lists beside this script."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def proper_nouns(data: Path) -> set[str]:
    """Names of people, peoples, faiths, places and brands, known by their capitals."""
    texts = (text for source in _CAREFULLY_TYPED for text, _ in read(data, source))
    uses = Counter(word for text in texts for word in _MID_SENTENCE.findall(text))
    return {
        word.lower()
        for word, count in uses.items()
        if word.istitle()
        and count >= NAME_SHARE * (count + uses[word.lower()] + uses[word.upper()])
    }


def word_filter(data: Path) -> Callable[[str], bool]:
    """Whether a token may be part of a term."""
    people, names = {word for line in listed("people.txt") for word in line}, proper_nouns(data)
    slurs = [codecs.decode(word, "rot13") for line in listed("slurs.txt") for word in line]
    unwanted = re.compile(
        "|".join([*(slur.replace("*", ".*") for slur in slurs), r"<\w+>", r".*\d{3}.*"])
    )

    def allowed(word: str) -> bool:
        bare = word.removesuffix("'s")
        foreign = word[0].isalpha() and max(word) > "ſ"  # other scripts stay unknown
        return not (
            bare in names
            or people & {bare, word.removesuffix("s")}
            or foreign
            or unwanted.fullmatch(bare)
        )

    return allowed
