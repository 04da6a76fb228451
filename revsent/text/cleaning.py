"""Cleaning: after it, texts that say the same thing are the same bytes."""

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, byte_set, rare
from revsent.text.markup import blank_line_breaks, decode_entities, replace_markup
from revsent.text.sheet import DROP, SPACE, Sheet
from revsent.text.unicode import fold_unicode
from revsent.texts import NEWLINE, Texts

APOSTROPHE = ord("'")
# The punctuation that makes tokens; any other reads as a space. Three marks lie among the digits
# and letters, so they move to control bytes, and then everything from "0" up is part of a word.
MOVED = {":": 1, ";": 2, "?": 3}
_KEPT = b'.,!()"/*$%+0123456789abcdefghijklmnopqrstuvwxyz' + bytes([*range(32), DROP])
_CLEANED = np.where(byte_set(_KEPT), np.arange(256), SPACE).astype(np.uint8)
_CLEANED[list(map(ord, MOVED))] = list(MOVED.values())

_LETTERS = byte_set(b"abcdefghijklmnopqrstuvwxyz")
_APOSTROPHES = byte_set(b"'`")
_STRETCHES = _LETTERS | byte_set(b'.,!:;?()"/%+')  # a row of asterisks or dollars is a rating
_ENDINGS = np.zeros((256, 256), bool)  # the two bytes after the apostrophe of 's, 're and the like
_ENDINGS[list(b"sdm")] = ~_LETTERS
_ENDINGS[list(b"rvl"), list(b"eel")] = True
_A, _ZERO, _DOT, _TWO, _ALPHABET = (np.array(byte, np.uint8) for byte in (*b"a0.", 2, 26))


def is_alphanumeric(cleaned: Bytes) -> Bools:
    return cleaned >= _ZERO


def _marks(array: Bytes) -> tuple[Ints, Bools]:
    """The bytes that may need work, and which of them repeat the two before.

    They are digits, punctuation other than the usual `, ` and `. `, and the third of three alike.
    """
    inked = array.view(np.int8) > NEWLINE  # as signed bytes, those beyond ASCII are negative
    marks: Bools = array | _TWO != _DOT  # a comma is a dot but for that bit
    marks[:-1] |= inked[1:]
    marks &= array - _A >= _ALPHABET  # subtracting wraps low bytes round
    repeated = array[1:] == array[:-1]
    third = np.zeros(len(array), bool)
    np.logical_and(repeated[1:], repeated[:-1], out=third[2:])
    marks |= third
    marks &= inked
    places = rare(marks)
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


def clean(texts: Texts) -> Sheet:
    """Leave only words, punctuation, stand-ins for markup, spaces and the texts' ends."""
    sheet = Sheet(texts)
    if b"&" in sheet.data:
        decode_entities(sheet)
    if not sheet.data.isascii():
        fold_unicode(sheet)

    if b"<" in sheet.data:
        blank_line_breaks(sheet)

    array = sheet.array
    marks, stretched = _marks(array)
    if len(marks):
        replace_markup(sheet, marks)
        found = array.take(marks)
        array[marks] = _CLEANED.take(found)
        if len(apostrophes := marks.compress(_APOSTROPHES.take(found))):
            _join_contractions(array, apostrophes)
        array[marks.compress(stretched & _STRETCHES.take(found))] = DROP  # sooooo → soo
        sheet.squeeze()
    return sheet
