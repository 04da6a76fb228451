"""A language's rules. They are data, in lexicons/languages/, and a model is saved with its own."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import chain
from typing import Any

LONGEST_REACH = 100
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1b]")  # the tokenizer marks its own tokens with these
_WORD_LISTS = ("sentence_ends", "pauses", "contrasts", "negators", "wishes", "trailing_negators")


@dataclass(frozen=True)
class Rules:
    """Each list of words is one string, with spaces between them. docs/model-file.md has more."""

    language: str = ""  # its ISO 639-1 code, if it is one language's
    sentence_ends: str = ""
    pauses: str = ""  # they stop a negator's reach
    contrasts: str = ""  # "but": what comes before it in the sentence counts half
    negators: str = ""
    negator_reach: int = 4  # tokens; a longer reach gained nothing on sources left out of training
    wishes: str = ""  # "wish", "could've": they negate too, and reach further
    wish_reach: int = 7
    trailing_negators: str = ""  # they follow the words that they negate
    trailing_reach: int = 2
    spellings: dict[str, list[str]] = field(default_factory=dict)  # a word ← others
    letters: dict[str, str] = field(default_factory=dict)  # "e" ← "éèê"
    elision: bool = False  # an apostrophe parts two words, as in l'hôtel
    stem_bytes: int = 0  # this much of a word is a term of its own
    read_scores: bool = False  # 2/10 becomes <low>
    unstretch: bool = False  # "baaad" is "bad", if the model lacks "baad"
    join_vowel_signs: bool = False  # in Thai and other scripts where a letter is a token

    @classmethod
    def parse(cls, settings: dict[str, Any]) -> Rules:
        """Raises ValueError for an unknown key or a wrong value."""
        defaults = vars(cls())
        for key, value in settings.items():
            if key not in defaults or type(value) is not type(defaults[key]):
                raise ValueError(f'the rule "{key}" is unknown or has the wrong type')
            if type(value) is int and not 0 <= value <= LONGEST_REACH:
                raise ValueError(f'the rule "{key}" is out of range')
        rules = cls(**settings)
        for others in rules.spellings.values():
            if type(others) is not list or set(map(type, others)) - {str}:
                raise ValueError('the rule "spellings" must hold lists of words')
        words = [getattr(rules, key) for key in ("language", *_WORD_LISTS)]
        words += chain(rules.spellings, *rules.spellings.values())
        if _CONTROL.search(" ".join(words)):
            raise ValueError("a rule holds a control character")
        for plain, accented in rules.letters.items():
            is_short = type(accented) is str and len(plain.encode()) <= 2
            if not (is_short and all(len(letter.encode()) == 2 for letter in accented)):
                raise ValueError('the rule "letters" must hold letters of two bytes')
            if plain and not plain.isalpha():
                raise ValueError('the rule "letters" must fold letters into letters')
        return rules

    def __hash__(self) -> int:
        return hash((self.language, self.negators))

    def settings(self) -> dict[str, Any]:
        """What a model file records, as JSON."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def fold(self, text: str) -> str:
        """The text without the accents that these rules drop."""
        for plain, accented in self.letters.items():
            for letter in accented:
                text = text.replace(letter, plain)
        return text


@cache
def rules_for(language: str | None) -> Rules:
    """The project's rules for a language, or with None those that all languages share."""
    settings = _read("common")
    own = _read(language) if language else {}
    for key in _WORD_LISTS:
        words = settings.get(key, "").split() + own.get(key, "").split()
        own[key] = " ".join(words)
    return Rules.parse({"language": language or "", **settings, **own})


def _read(name: str) -> dict[str, Any]:
    import tomllib
    from importlib.resources import files

    path = files("revsent.lexicons") / "languages" / f"{name}.toml"
    return tomllib.loads(path.read_text("utf-8"))
