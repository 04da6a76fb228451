"""Which language a review is in, by two more logistic regressions, on hashed runs of bytes.

The screen reads raw bytes and lets plain English through, which spares most reviews the chooser.
The chooser reads the cleaned words at the start of each other review.
"""

from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Ints
from revsent.text.buffer import CASE_BIT, bytes_at
from revsent.text.cleaning import clean
from revsent.text.rules import Rules
from revsent.text.tokens import cut_words
from revsent.texts import NEWLINE, Texts

LANGUAGES = {
    "en": "English",
    "es": "Spanish",
    "de": "German",
    "fr": "French",
    "pt": "Portuguese",
    "it": "Italian",
    "nl": "Dutch",
    "pl": "Polish",
    "ru": "Russian",
    "tr": "Turkish",
    "ar": "Arabic",
    "id": "Indonesian",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
}
ENGLISH = "en"
OTHER = len(LANGUAGES)  # the number of any language with no model

BUCKETS = 1 << 16  # bucket 0 is for padding, and has no weight
SCREEN_BYTES, SCREEN_STEP = 64, 3
HEAD_BYTES, MOST_GRAMS, MOST_WORDS, MOST_SCRIPTS = 128, 64, 16, 8

_MULTIPLIER, _SHIFT = np.array(0x9E3779B1, np.uint32), np.array(16, np.uint32)
_INSIDE = (np.arange(SCREEN_BYTES) < np.arange(SCREEN_BYTES + 1)[:, None]) * np.uint8(0xFF)
_SCRIPT_BITS = np.array(0x00F0FF00, np.uint32)  # of a run: the byte and a half that name a script
_NO_RULES = Rules()


def _buckets(grams: Ints) -> Ints:
    """The top 16 bits of a product depend on all four bytes. Four zeros give bucket 0."""
    buckets: Ints = grams * _MULTIPLIER
    buckets >>= _SHIFT
    return buckets


def screen_features(texts: Texts) -> Ints:
    """The buckets of every third run of four bytes at the start of each text: (n_runs, n_texts)."""
    starts = texts.offsets[:-1]
    heads = bytes_at(texts.data + bytes(SCREEN_BYTES), starts, SCREEN_BYTES)
    heads |= CASE_BIT
    heads &= _INSIDE.take(texts.offsets[1:] - starts, axis=0, mode="clip")
    shape = (SCREEN_BYTES - 4) // SCREEN_STEP + 1, len(texts)
    return _buckets(np.ndarray(shape, "<u4", heads, strides=(SCREEN_STEP, SCREEN_BYTES)))


def _first_few(buckets: Ints, offsets: Ints, most: int) -> Ints:
    """The first buckets of each text, filled out with zeros: (most, n_texts)."""
    places = offsets[:-1] + np.arange(most)[:, None]
    places[places >= offsets[1:]] = len(buckets)
    return np.append(buckets, buckets.dtype.type(0)).take(places)


def chooser_features(heads: Texts) -> Ints:
    """The buckets of each head's first words, their scripts and their runs of bytes: (n, n_texts).

    No run crosses from one word into the next, so spacing and punctuation do not matter.
    """
    words = cut_words(clean(heads, _NO_RULES), _NO_RULES)
    array, initials = words.array, words.initials()
    text_starts = np.append(0, words.edges[1:].compress(initials == NEWLINE))
    letters = np.append(np.uint8(0), array * (array >= ord("a")))  # a space before the first word
    fours = np.ndarray(len(letters) - 3, "<u4", letters, strides=1)
    first, second = letters[1:-2], letters[2:-1]  # the middle two bytes of each run
    starts = ((first > 0) & (second > 0) & (first & 0xC0 != 0x80)).nonzero()[0]
    grams = _first_few(_buckets(fours[starts]), starts.searchsorted(text_starts), MOST_GRAMS)

    lettered = (initials >= ord("a")).nonzero()[0]
    starts = words.edges.take(lettered)
    word_starts = starts.searchsorted(text_starts)
    whole = _buckets(
        words.keys_of(starts, words.edges.take(lettered + 1) - starts).astype(np.uint32)
    )
    scripts = _buckets(fours[starts] & _SCRIPT_BITS)
    whole = _first_few(whole, word_starts, MOST_WORDS)
    return np.vstack([grams, whole, _first_few(scripts, word_starts, MOST_SCRIPTS)])


@dataclass(frozen=True)
class Screen:
    """English against the rest. The bias holds back all that is doubtful."""

    weights: Ints  # (BUCKETS,), in whole units, so that no sum depends on the order of adding
    bias: int

    def doubts(self, texts: Texts) -> Bools:
        """Which texts may not be English."""
        z = np.add.reduce(self.weights.take(screen_features(texts), mode="wrap"), dtype=np.int32)
        doubtful: Bools = z <= -self.bias
        return doubtful


@dataclass(frozen=True)
class Chooser:
    """Its classes are LANGUAGES, and then groups of others. The bias leans to English,
    which counts for more the shorter a text is."""

    weights: Ints  # (BUCKETS, n_classes), as int8, to stay in the cache
    bias: Ints  # (n_classes,)

    def scores(self, heads: Texts) -> Ints:
        """From the first HEAD_BYTES of each text."""
        features = chooser_features(heads)
        scores = np.tile(self.bias, (len(heads), 1))
        for buckets in np.array_split(features, 1 + features.size // 30_000):  # to stay in cache
            scores += self.weights.take(buckets, axis=0).sum(axis=0, dtype=np.int16)
        return scores

    def choose(self, heads: Texts) -> Ints:
        """Each text's place in LANGUAGES, or OTHER."""
        choices: Ints = np.minimum(self.scores(heads).argmax(axis=1), OTHER)
        return choices
