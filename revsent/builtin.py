"""The built-in models: an ordinary file for each language, loaded when a review first needs it."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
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

OWN_LANGUAGES = "own_languages"
FULL_VOTE_BYTES = 30  # a shorter text leans to English, so it says less of its file's language
_CODES = [*LANGUAGES, "other"]
_OWN = len(_CODES)  # a number beyond every choice of language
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


def languages_of(texts: Texts) -> list[str]:
    """The codes of the texts' languages, commonest first. Any with no model is "other"."""
    choices = np.concatenate([choose_languages(batch) for batch in texts.batches()])
    votes = np.bincount(choices, np.minimum(np.diff(texts.offsets), FULL_VOTE_BYTES))
    return [_CODES[choice] for choice in (-votes).argsort(kind="stable") if votes[choice]]


def public_words(language: str | None, words: Keys) -> Bools:
    """Which of these words the built-in model of English, or of this language, knows."""
    vocabularies = (model_for(code).features.ngrams for code in {ENGLISH, language or ENGLISH})
    known: Bools = np.any([ngrams.knows(words) for ngrams in vocabularies if ngrams], axis=0)
    return known


class Multilingual(Model):
    """A model that reads its own languages, and hands other reviews to their built-in models.

    `training["own_languages"]` names them, so that it is the same when saved and loaded.
    """

    @classmethod
    def of(cls, model: Model, languages: Iterable[str]) -> "Multilingual":
        training = model.training | {OWN_LANGUAGES: sorted(languages)}
        return cls(model.classes, model.features, model.linear, training, model.seen)

    @cached_property
    def plain(self) -> Model:
        """The same weights, for every review."""
        return Model(self.classes, self.features, self.linear, self.training, self.seen)

    @property
    def own_languages(self) -> set[str]:
        return set(self.training[OWN_LANGUAGES])

    @cached_property
    def _readers(self) -> Ints:
        """For each choice of language, the choice whose model reads it."""
        return np.where([code in self.own_languages for code in _CODES], _OWN, range(len(_CODES)))

    def route(self, texts: Texts) -> Iterator[tuple[Ints, Texts, Model]]:
        readers = self._readers.take(choose_languages(texts))
        if not np.count_nonzero(readers != _OWN):
            yield np.arange(len(texts)), texts, self.plain
            return
        for reader in np.bincount(readers).nonzero()[0].tolist():
            chosen = readers == reader
            yield chosen.nonzero()[0], texts.select(chosen), self._model_of(reader)

    def _model_of(self, reader: int) -> Model:
        if reader == _OWN:
            return self.plain
        return _blank_model() if reader == OTHER else model_for(_CODES[reader])


@cache
def builtin_model() -> Multilingual:
    return Multilingual.of(model_for(ENGLISH), [ENGLISH])
