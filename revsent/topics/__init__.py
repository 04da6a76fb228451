"""A topic is a name and its words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from revsent.arrays import Ints
from revsent.errors import RevsentError, quoted
from revsent.texts import as_strings
from revsent.topics.lexicon import WordLists

SHORTEST_STEM = 3
# From an ending to the one that all its forms share. The longest ending that fits is used.
_SINGULARS = {"s": "", "'s": "", "ss": "ss", "sses": "ss", "xes": "x", "shes": "sh"}
_SINGULARS |= {"ies": "y", "ie": "y", "ches": "ch", "che": "ch"}
_NOT_PLURALS = frozenset("news shorts tights flats goods means lens plus".split())


@dataclass(frozen=True)
class Topic:
    name: str
    words: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> Topic:
        """From `battery`, or `price: cost, fare`."""
        name, _, rest = " ".join(line.replace("：", ":").split()).partition(":")
        words = (word.strip() for word in re.split("[,，、،]", rest))
        return cls(name.strip(), tuple(filter(None, words)))

    def forms(self, lists: WordLists) -> list[str]:
        """Every spelling that mentions it.

        A name alone takes its language's endings. A list of words takes only plurals, whatever
        the language, so that the forms found in a file find the same reviews again.
        """
        words = [self.name, *self.words] if self.words else inflections(self.name.lower(), lists)
        return list(dict.fromkeys(form for word in words for form in plurals(word.lower())))


def parse_topics(lines: Iterable[str]) -> tuple[Topic, ...]:
    """The topics that a user gave."""
    topics: dict[str, Topic] = {}
    for line in lines:
        topic = Topic.parse(line)
        if not topic.name:
            raise RevsentError(
                f'The topic {quoted(line)} has no name. Write it like "price: cost, fare".'
            )
        if not topic.words and "," in topic.name:
            raise RevsentError(
                f"The topic {quoted(line)} may be several. Give each by itself, or put a name "
                'before its words, as in "price: cost, fare".'
            )
        if topics.setdefault(topic.name.casefold(), topic) != topic:
            raise RevsentError(f"Two topics are named {quoted(topic.name)}. Join their words.")
    return tuple(topics.values())


def topic_of_each(about: str | Iterable[Any], n_texts: int) -> tuple[list[Topic], Ints]:
    """The distinct topics, and the number of each text's. A lone topic is every text's."""
    if isinstance(about, str):
        return list(parse_topics([about])), np.zeros(n_texts, np.intp)
    lines = as_strings(about, "about")
    if len(lines) != n_texts:
        raise RevsentError(
            f"There are {n_texts:,} texts and {len(lines):,} topics. Give one topic as a string, "
            'such as "price: cost, fare", or a column with one for each text.'
        )
    numbers: dict[str, int] = {}
    wanted = np.array([numbers.setdefault(line, len(numbers)) for line in lines], np.intp)
    return list(map(Topic.parse, numbers)), wanted


def _singular(word: str) -> str:
    if word in _NOT_PLURALS:
        return word
    for size in range(4, 0, -1):
        if word[-size:] in _SINGULARS:
            stem = word[:-size] + _SINGULARS[word[-size:]]
            if len(stem) >= SHORTEST_STEM:
                return stem
    return word


@lru_cache(1 << 14)
def plurals(word: str) -> tuple[str, ...]:
    """The word and all that have the same singular. Each of them gives the same set."""
    stem = _singular(word)
    if not (stem[-1:].isascii() or "à" <= stem[-1:] <= "ÿ"):
        return (word,)
    endings = [(ending, shared) for ending, shared in _SINGULARS.items() if stem.endswith(shared)]
    forms = [word, stem, *(stem.removesuffix(shared) + ending for ending, shared in endings)]
    return tuple(form for form in dict.fromkeys(forms) if form == word or _singular(form) == stem)


def inflections(word: str, lists: WordLists) -> list[str]:
    """The word with each ending and prefix of its language. Most of these are never written."""
    endings, prefixes = ("", *lists.endings), ("", *lists.prefixes)
    stems = [word.removeprefix(start).removesuffix(end) for start in prefixes for end in endings]
    stems = [stem for stem in dict.fromkeys(stems) if len(stem) >= SHORTEST_STEM]
    forms = (start + stem + end for stem in stems for start in prefixes for end in endings)
    return list(dict.fromkeys([word, *(form for form in forms if form not in lists.grammar)]))
