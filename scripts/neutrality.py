"""Which words the built-in models may not learn: people, names, slurs and contact details.

Names are known by their capitals in mid-sentence. Where that says nothing, as in German, Arabic or
a word that no review uses, a classifier on the word's vector judges, which the capitals trained.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from encoders import WORDS
from examples import examples
from projection import common_words
from public_data import read, sources_of
from teacher import fit_on_vectors, score

from revsent.languages import LANGUAGES
from revsent.linear.logistic import Linear
from revsent.text.rules import rules_for

NAME_SHARE = 0.3  # of a word's uses in mid-sentence that have a capital
ENOUGH_USES = 4  # in mid-sentence, to trust that share
NAME_SCORE = 0.0  # of the classifier, from which a word is taken for a name
CASED = "en es fr pt it nl pl ru tr".split()  # and carefully enough typed
UNSPACED = {"zh": "\u3400-\u9fff", "ja": "\u3040-\u9fff", "ko": "\uac00-\ud7af"}
ALPHABETS = {"ru": "а-я", "ar": "\u0620-\u064a", **UNSPACED}
_CAREFULLY_TYPED = "imdb amazon hotels tweets film_critics metacritic games professors".split()
_MID_SENTENCE = re.compile(r"(?<=[a-zà-ÿа-я,] )[^\W\d_]{2,}")


@cache
def capital_shares(data: Path, language: str) -> dict[str, tuple[float, int]]:
    """For each word, the share of its uses in mid-sentence that have a capital, and those uses."""
    if language not in [*CASED, "de"]:
        return {}
    fold = rules_for(language).fold
    sources = _CAREFULLY_TYPED if language == "en" else sources_of(data, language)
    texts = (text for source in sources for text, _ in read(data, source))
    uses, capitals = Counter[str](), Counter[str]()
    for word, count in Counter(_MID_SENTENCE.findall("\n".join(texts))).items():
        uses[fold(word.lower())] += count
        capitals[fold(word.lower())] += count * word.istitle()
    return {word: (capitals[word] / count, count) for word, count in uses.items()}


@cache
def _name_classifier(data: Path) -> Linear:
    labels = {}
    for language in reversed(CASED):
        shares = capital_shares(data, language)
        words = [word for word in common_words(language) if shares.get(word, (0, 0))[1] >= 5]
        labels |= {word: shares[word][0] > 0.5 for word in words}
    for language in LANGUAGES:
        common = set(common_words(language))
        labels |= {word: True for word in examples(language)["people"] if word in common}
    return fit_on_vectors(WORDS(list(labels)), np.array(list(labels.values())), 1e-3)


def name_scores(data: Path, words: list[str]) -> dict[str, float]:
    return dict(zip(words, score(_name_classifier(data), WORDS(words)).tolist(), strict=True))


def _slurs(language: str) -> str:
    listed = {*examples(language)["slurs"], *examples("en")["slurs"]}
    spaced = language not in UNSPACED
    ending = r"\w*" if spaced else ""
    folded = (re.escape(rules_for(language).fold(slur.lower())) for slur in sorted(listed))
    return "|".join(slur.replace(r"\*", ending) for slur in folded)


def _opinions(language: str) -> set[str]:
    return {text.lower() for tone in ("positive", "negative") for text in examples(language)[tone]}


def _names(data: Path, language: str) -> set[str]:
    """As the language's rules fold them."""
    fold, own = rules_for(language).fold, capital_shares(data, language)
    candidates = set(common_words(language))
    if language in ("de", "ar"):
        texts = (text for source in sources_of(data, language) for text, _ in read(data, source))
        uses = Counter(re.findall(r"[^\W\d_]{2,}", "\n".join(texts).lower()))
        candidates |= {word for word, count in uses.items() if count >= 2}
    scores = name_scores(data, sorted(candidates))
    bar = NAME_SCORE if language in ("de", "ar") else NAME_SCORE - 1  # there it judges every noun
    names = {word for word, z in scores.items() if z > bar}
    if language in CASED:  # where its own reviews can show that one is an ordinary word
        names |= {word.lower() for other in LANGUAGES for word in examples(other)["people"]}
    names |= {word for word in examples("en")["people"] if scores.get(word, 0) > -5}
    for word, (share, uses) in capital_shares(data, "en").items():
        if share > 0.8 and uses >= 2 and scores.get(word, 0) > -3.5:
            names.add(word)

    ordinary = {word for word, (share, _) in own.items() if share < NAME_SHARE}
    names = set(map(fold, names)) - {word for word in ordinary if own[word][1] >= ENOUGH_USES}
    if language in CASED:
        names |= own.keys() - ordinary
    return names - set(re.findall(r"\w+", fold(" ".join(_opinions(language)))))


@cache
def word_filter(data: Path, language: str) -> Callable[[str], bool]:
    """Whether a token may be part of a term."""
    rules = rules_for(language)
    people = {rules.fold(word.lower()) for word in examples(language)["people"]}
    names = set() if language in UNSPACED else set(map(rules.fold, _names(data, language)))
    grammar = set(
        rules.fold(f"{rules.negators} {rules.contrasts} {rules.trailing_negators}").split()
    )
    unwanted = re.compile(rf"{_slurs(language)}|<(?:url|email|user|number)>|.*\d{{3}}.*")
    alphabet = re.compile(rf"[{ALPHABETS.get(language, 'a-zß-ſ')}']+")

    def allowed(word: str) -> bool:
        bare = word.removesuffix("'s")
        is_foreign = word[0].isalpha() and not alphabet.fullmatch(word.replace("-", ""))
        is_person = bare in people or (language == "en" and word.removesuffix("s") in people)
        return word in grammar or not (
            bare in names or is_person or is_foreign or unwanted.fullmatch(bare)
        )

    return allowed


@cache
def redactor(data: Path, language: str) -> Callable[[str], str]:
    """Where a token is a character, a name is no one token. It is taken out of the text."""
    if language not in UNSPACED:
        return str
    scores = name_scores(data, [word for word in common_words(language) if len(word) > 1])
    names = {word for word, z in scores.items() if z > NAME_SCORE + 2}
    opinions = " ".join(_opinions(language))
    names = {name for name in names if name not in opinions}
    names |= {word for word in examples(language)["people"] if len(word) > 1}
    by_initial: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        by_initial.setdefault(name[0], []).append(re.escape(name[1:]))
    choices = [f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in by_initial.items()]
    initials = re.escape("".join(by_initial))
    pattern = re.compile(f"(?=[{initials}])(?:{'|'.join(choices)})")
    slurs = re.compile(_slurs(language))
    return lambda text: slurs.sub(" @x ", pattern.sub(" @x ", text))
