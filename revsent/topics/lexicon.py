"""What topics need to know of a language, from lexicons/topic-grammar.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from revsent.wordfiles import lines_of

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class WordLists:
    """The file explains each list."""

    language: str
    determiners: Words = ()
    demonstratives: Words = ()
    copulas: Words = ()
    intensifiers: Words = ()
    excess: Words = ()
    contrasts: Words = ()
    conjunctions: Words = ()
    stop_words: Words = ()
    verdicts: Words = ()
    fillers: Words = ()
    doubtful: Words = ()
    endings: Words = ()
    prefixes: Words = ()
    article: str = ""
    nouns: str = ""
    remark: str = ""
    noun_share: float = 0.2

    @cached_property
    def grammar(self) -> frozenset[str]:
        """The words that only hold a sentence together."""
        joiners = self.contrasts + self.conjunctions + self.stop_words
        return frozenset(
            self.determiners + self.copulas + self.intensifiers + self.excess + joiners
        )


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads("\n".join(lines_of("topic-grammar.toml")))


@cache
def word_lists(language: str) -> WordLists:
    """A model that names no language is taken to be English."""
    language = language if language in _tables() else "en"
    values: dict[str, Any] = {
        key: tuple(value.split()) if getattr(WordLists, key) == () else value
        for key, value in _tables()[language].items()
    }
    return WordLists(language, **values)
