"""Cleaning: after it, texts that say the same thing are the same bytes."""

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, byte_set
from revsent.reviews import NEWLINE, Texts
from revsent.text.markup import decode_entities, replace_markup
from revsent.text.sheet import DROP, SPACE, Sheet
from revsent.text.unicode import fold_unicode

PUNCTUATION = b'.,!?:;()"/*$%+'  # the marks that are tokens; any other reads as a space
APOSTROPHE = ord("'")

_SILENT = ~byte_set(PUNCTUATION + bytes([*range(32), DROP]))
_LETTERS = byte_set(b"abcdefghijklmnopqrstuvwxyz")
_STRETCHES = _LETTERS | byte_set(b'.,!?:;()"/%+')  # a row of asterisks or dollars is a rating
_ENDINGS = np.zeros((256, 256), bool)  # the two bytes after the apostrophe of 's, 're and the like
_ENDINGS[list(b"sdm")] = ~_LETTERS
_ENDINGS[list(b"rvl"), list(b"eel")] = True
_A, _ZERO = np.array(ord("a"), np.uint8), np.array(ord("0"), np.uint8)


def is_alphanumeric(array: Bytes) -> Bools:
    """Lower-case letters, digits and all beyond ASCII. Subtracting wraps low bytes past the top."""
    return (array - _A < 26) | (array - _ZERO < 10) | (array >= 0x80)


def _join_contractions(array: Bytes, apostrophes: Ints) -> None:
    """Keep the apostrophes inside words, and close the gaps in `was n't` and `it 's`."""
    array[apostrophes] = SPACE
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


def _shorten_stretches(array: Bytes) -> None:
    """`sooooo` → `soo`, and `!!!!` → `!!`."""
    repeated = array[1:] == array[:-1]
    third = (repeated[1:] & repeated[:-1] & array[2:].astype(bool)).nonzero()[0]
    if len(third):
        third += 2
        array[third[_STRETCHES.take(array.take(third))]] = DROP


def clean(texts: Texts) -> Sheet:
    """Leave only words, punctuation, stand-ins for markup, spaces and the texts' ends."""
    sheet = Sheet(texts)
    if b"&" in sheet.data:
        decode_entities(sheet)
    if not sheet.data.isascii():
        fold_unicode(sheet)

    array = sheet.array
    marks = ((array > NEWLINE) & ~is_alphanumeric(array)).nonzero()[0]
    replace_markup(sheet, marks)
    found = array.take(marks)
    array[marks[_SILENT.take(found)]] = SPACE
    if len(apostrophes := marks[found == APOSTROPHE]):
        _join_contractions(array, apostrophes)
    _shorten_stretches(array)
    sheet.squeeze()
    return sheet
