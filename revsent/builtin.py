"""The built-in models: an ordinary file for each language, loaded when a review first needs it."""

from collections.abc import Iterator
from functools import cache
from threading import Lock

import numpy as np

from revsent.arrays import Bools, Ints, Keys
from revsent.errors import RevsentError, quoted
from revsent.features import Features
from revsent.features.ngrams import Ngrams
from revsent.io.bundled import bundled
from revsent.io.model_file import read_model
from revsent.languages import ENGLISH, HEAD_BYTES, LANGUAGES, OTHER, Chooser, Screen
from revsent.linear.logistic import Linear
from revsent.model import Model
from revsent.text.rules import Rules
from revsent.texts import Texts

_CODES = list(LANGUAGES)
_models: dict[str, Model] = {}
_loading = Lock()  # so that two threads do not both read a model


def model_for(language: str) -> Model:
    """One language's model."""
    if language not in LANGUAGES:
        raise RevsentError(
            f"There is no built-in model for {quoted(language)}. Use one of {', '.join(LANGUAGES)}."
        )
    if language not in _models:
        with _loading:
            if language not in _models:
                _models[language] = read_model(str(bundled("data") / f"{language}.json"))
    return _models[language]


@cache
def _blank_model() -> Model:
    """For a language with no model. It knows no word, so it scores as an empty review does."""
    english, rules = model_for(ENGLISH), Rules()
    linear = Linear(np.zeros((1, len(english.classes))), english.linear.bias)
    return Model(english.classes, Features(rules, Ngrams(["."], rules)), linear)


@cache
def _screen() -> Screen:
    """The file holds the weights, and then the bias."""
    numbers = np.load(bundled("data") / "screen.npy").astype(np.int32)
    return Screen(numbers[:-1], int(numbers[-1]))


@cache
def _chooser() -> Chooser:
    with np.load(bundled("data") / "chooser.npz") as arrays:
        return Chooser(arrays["weights"], arrays["bias"])


def choose_languages(texts: Texts) -> Ints:
    """Each text's place in LANGUAGES, or OTHER. It depends on that text alone."""
    choices = np.zeros(len(texts), np.intp)
    doubtful = _screen().doubts(texts)
    if np.count_nonzero(doubtful):
        choices[doubtful] = _chooser().choose(texts.heads(HEAD_BYTES, doubtful))
    return choices


def main_language(texts: Texts) -> str | None:
    """The language of most of the texts, or None if it has no model."""
    choices = np.concatenate([choose_languages(batch) for batch in texts.batches()])
    commonest = int(np.bincount(choices, minlength=1).argmax())
    return None if commonest == OTHER else _CODES[commonest]


def public_words(language: str | None, words: Keys) -> Bools:
    """Which of these words the built-in model of English, or of this language, knows."""
    vocabularies = (model_for(code).features.ngrams for code in {ENGLISH, language or ENGLISH})
    known: Bools = np.any([ngrams.knows(words) for ngrams in vocabularies if ngrams], axis=0)
    return known


class Multilingual(Model):
    """The English model, which hands each review in another language to that language's."""

    @classmethod
    def load(cls) -> "Multilingual":
        english = model_for(ENGLISH)
        return cls(
            english.classes, english.features, english.linear, english.training, english.seen
        )

    def route(self, texts: Texts) -> Iterator[tuple[Ints, Texts, Model]]:
        choices = choose_languages(texts)
        if not np.count_nonzero(choices):
            yield np.arange(len(texts)), texts, model_for(ENGLISH)
            return
        for choice in np.bincount(choices).nonzero()[0].tolist():
            chosen = choices == choice
            model = _blank_model() if choice == OTHER else model_for(_CODES[choice])
            yield chosen.nonzero()[0], texts.select(chosen), model
