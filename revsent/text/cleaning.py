"""Cleaning: after it, texts that say the same thing are the same bytes."""

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, byte_set, sparse_nonzero
from revsent.text.buffer import ALPHABET, DROP, SMALL_A, SPACE, TextBuffer
from revsent.text.markup import blank_line_breaks, part_hashtags, replace_markup
from revsent.text.repairs import decode_entities, decode_escapes
from revsent.text.rules import Rules
from revsent.text.unicode import fold_unicode
from revsent.texts import NEWLINE, Texts

APOSTROPHE = ord("'")
# The punctuation that makes tokens; any other reads as a space. Three marks lie among the digits
# and letters, so they move to control bytes, and then everything from "0" up is part of a word.
MOVED = {":": 1, ";": 2, "?": 3}
_SMALL = b"abcdefghijklmnopqrstuvwxyz"
_KEPT = b'.,!()"/*$%+0123456789' + _SMALL + _SMALL.upper() + bytes([*range(32), DROP])
_CLEANED = np.where(byte_set(_KEPT), np.arange(256), SPACE).astype(np.uint8)
_CLEANED[list(map(ord, MOVED))] = list(MOVED.values())

_LETTERS = byte_set(_SMALL)
_APOSTROPHES = byte_set(b"'`")
_STRETCHES = _LETTERS | byte_set(b'.,!:;?()"/%+')  # a row of asterisks or dollars is a rating
_ENDINGS = np.zeros((256, 256), bool)  # the two bytes after the apostrophe of 's, 're and the like
_ENDINGS[list(b"sdm")] = ~_LETTERS
_ENDINGS[list(b"rvl"), list(b"eel")] = True
_ZERO, _DOT, _TWO = (np.array(byte, np.uint8) for byte in (*b"0.", 2))


def is_alphanumeric(cleaned: Bytes) -> Bools:
    return cleaned >= _ZERO


def _marks(array: Bytes) -> tuple[Ints, Bools]:
    """The bytes that may need work, and which of them repeat the two before.

    They are digits, punctuation other than the usual `, ` and `. `, and the third of three alike.
    """
    inked = array.view(np.int8) > NEWLINE  # as signed bytes, those beyond ASCII are negative
    marks: Bools = array | _TWO != _DOT  # a comma is a dot but for that bit
    marks[:-1] |= inked[1:]
    marks &= array - SMALL_A >= ALPHABET  # subtracting wraps low bytes round
    repeated = array[1:] == array[:-1]
    third = np.zeros(len(array), bool)
    np.logical_and(repeated[1:], repeated[:-1], out=third[2:])
    marks |= third
    marks &= inked
    places = sparse_nonzero(marks)
    return places, third.take(places)


def _join_contractions(array: Bytes, apostrophes: Ints) -> None:
    """Keep the apostrophes inside words, and close the gaps in `was n't` and `it 's`."""
    before, after = array.take(apostrophes - 1), array.take(apostrophes + 1)
    inside = _LETTERS.take(before) & _LETTERS.take(after)
    negated = (before == ord("n")) & (after == ord("t"))
    gaps = apostrophes - 1 - negated
    split = (array.take(gaps) == SPACE) & _LETTERS.take(array.take(gaps - 1))
    if np.count_nonzero(split):
        split &= negated | _ENDINGS[after, array.take(apostrophes + 2)]
        array[gaps[split]] = DROP
        inside |= split
    array[apostrophes[inside]] = APOSTROPHE


def _shorten_stretches(buffer: TextBuffer, thirds: Ints) -> None:
    """sooooo → soo. `thirds` are the bytes that repeat the two before."""
    array = buffer.array
    array[thirds] = DROP
    seconds = thirds - 1
    buffer.stretches = seconds[_LETTERS.take(array.take(seconds))]


def clean(texts: Texts, rules: Rules) -> TextBuffer:
    """Leave only words, punctuation, stand-ins for markup, spaces and the texts' ends."""
    buffer = TextBuffer(texts)
    if b"#" in buffer.data:
        part_hashtags(buffer, texts)
    if b"\\" in buffer.data:
        decode_escapes(buffer)
    if b"&" in buffer.data:
        decode_entities(buffer)
    if not buffer.data.isascii():
        fold_unicode(buffer, rules)
    if b"<" in buffer.data:
        blank_line_breaks(buffer)

    array = buffer.array
    marks, is_third = _marks(array)
    if not len(marks):
        return buffer
    replace_markup(buffer, marks, rules.read_scores)
    found = array.take(marks)
    array[marks] = _CLEANED.take(found)
    apostrophes = marks.compress(_APOSTROPHES.take(found))
    if len(apostrophes) and not rules.elision:
        _join_contractions(array, apostrophes)
    thirds = marks.compress(is_third & _STRETCHES.take(found))
    if len(thirds):
        _shorten_stretches(buffer, thirds)
    buffer.squeeze()
    return buffer
