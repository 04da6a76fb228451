"""HTML, emoticons and contact details.

NumPy finds the few places where one could be, and a pattern is tried only there.
"""

import re
from functools import lru_cache
from itertools import product

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, ranges, rare
from revsent.text.sheet import DROP, FOLD, SPACE, Sheet
from revsent.texts import NEWLINE

# What stands for each kind of match, and its pattern. In a pattern, \0 is a space.
_LETTER = rb"[a-z0-9]"
_TAGS = (
    rb"a|b|i|u|p|br|hr|em|ul|ol|li|h[1-6]|t[dhr]|div|img|pre|sub|sup|body|code|font|html|span"
    rb"|small|table|tbody|center|strong|spoiler|blockquote"
)
_PATH = rb"(?:[!#-;=?-~]*[a-z0-9/=])?"
_DOMAIN = rb"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,8}"
_PATTERNS = {
    "": rb"</?(?:%s)(?:\0[^<>\n=]{1,30}=[^<>\n]{0,999}|\0*/?)>" % _TAGS,
    "<url>": rb"://%s|(?<=\bwww)\.%s%s|(?<=%s)\.(?:com|org|net|edu|gov|io|co\.uk)\b(?!@)%s"
    % (_PATH, _DOMAIN, _PATH, _LETTER, rb"(?:/%s)?" % _PATH),
    "<email>": rb"(?<=[\w\x80-\xbf])@%s\.[a-z]{2,24}\b" % _DOMAIN,
    "<number>": rb"\d{5,}(?:[\0.-]\d+){0,99}|\d(?:[\0()./-]{0,2}\d){6,999}",
    ":)": rb"[:=][-']?[)\]]+",
    ":(": rb"[:=][-']?(?:\(+(?!%s)|\[(?![\w/]))" % _LETTER,
    ";)": rb";-?\)+",
    ":D": rb"[:=;]-?d+(?!%s)" % _LETTER,
    ":P": rb"[:=;]-?p+(?!%s)" % _LETTER,
    ":/": rb"[:=]-?[/\\|](?![\w/\\])",
    "<3": rb"<3+(?!\d|\0?(?:star|min|hour|day|week|month|year))",
}
_MARKUP = re.compile(b"|".join(b"(%s)" % pattern for pattern in _PATTERNS.values()))
_ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyz0123456789"
_HANDLE_BYTES = 32
_ENTITY = re.compile(rb"&(?:amp;)?(#?\w{2,10};)")
_ADDRESS_BYTES = _ALPHANUMERIC + b"._+-%" + bytes(range(0x80, 0xE0))

# A match leaves one control byte, which the tokenizer reads as its name. A tag leaves a space.
STAND_INS = {name: NEWLINE + n if name else SPACE for n, name in enumerate([*_PATTERNS, "<user>"])}
_STAND_IN_OF_GROUP = np.array([SPACE, *STAND_INS.values()], np.uint8)
_ADDRESSES = {list(_PATTERNS).index(name) + 1 for name in ("<url>", "<email>")}


def _openings() -> Bools:
    """Which pairs of bytes can begin a match, by `first.astype(np.intp) << 8 | second`."""
    table = np.zeros((256, 256), bool)
    for firsts, seconds in [
        (b"<", b"/3abcdefhilopstu"),
        (b":=;", b"-'()[]/\\|dp"),
        (b".", b"cegino"),
        (b"@", _ALPHANUMERIC),
    ]:
        table[tuple(zip(*product(firsts, seconds), strict=True))] = True
    return table.ravel()


_OPENINGS = _openings()


@lru_cache(1024)
def _unescape(name: bytes) -> bytes:
    import html  # its table of names is slow to load, and most text has no use for it

    entity = "&" + name.decode()
    char = html.unescape(entity)
    return (char if len(char) == 1 else entity).encode().translate(FOLD)


def decode_entities(sheet: Sheet) -> None:
    """`&amp;` → `&`, also where it was escaped twice."""
    place = -1
    while (place := sheet.data.find(b"&", place + 1)) >= 0:  # far quicker than the pattern's search
        if match := _ENTITY.match(sheet.data, place):
            sheet.overwrite(*match.span(), _unescape(bytes(match[1])))
    sheet.squeeze()


def _long_number_starts(digits: Ints) -> Ints:
    """Of the digits' positions, those that have four more close behind and none just before."""
    dense = (digits[4:] - digits[:-4] <= 8).nonzero()[0]
    starts: Ints = digits.take(dense)
    return starts.compress(starts - digits.take(dense - 1) != 1)


def _candidates(sheet: Sheet, marks: Ints) -> Ints:
    array = sheet.array
    first = array.take(marks)
    opening = _OPENINGS.take(first.astype(np.intp) << 8 | array[1:].take(marks))
    if len(dots := ((first == ord(".")) & ~opening).nonzero()[0]):
        opening[dots] = sheet.strings(3)[marks[dots] - 3] == b"www"
    places = marks[opening]
    if len(digits := marks[first - ord("0") < 10]) >= 5:
        places = np.concatenate([places, _long_number_starts(digits)])
    return places


def blank_line_breaks(sheet: Sheet) -> None:
    """Blank `<br />` ahead of the rest, since it is often as common as all of it together."""
    places, windows = rare(sheet.array == ord("<")), sheet.strings(6)
    windows[places.compress(windows[places] == b"<br\0/>")] = b""


def _in_handle(array: Bytes) -> Bools:
    """Letters of one or two bytes, digits and underscores. Subtracting wraps low bytes round."""
    wordy: Bools = (array - ord("a") < 26) | (array - ord("0") < 10) | (array - 0x80 < 0x60)
    wordy |= array == ord("_")
    return wordy


def _replace_handles(sheet: Sheet, signs: Ints) -> None:
    """`@name` and `@first.last`. Tweets have too many to try a pattern at each."""
    array = sheet.array
    before = array.take(signs - 1)
    after_symbol = (before >= 0x80) & (array.take(signs - 2) < 0xC0)  # its last of 3 or 4 bytes
    begins = after_symbol | ~(_in_handle(before) | (before == ord("/")))  # else it is in an address
    signs = signs[begins & _in_handle(array.take(signs + 1))]
    if not len(signs):
        return
    following = sheet.bytes_at(signs + 1, _HANDLE_BYTES)
    inside = _in_handle(following)
    inside[:, :-1] |= (following[:, :-1] == ord(".")) & inside[:, 1:]
    inside[:, -1] = False
    ends = signs + 1 + inside.argmin(axis=1)
    ends += array.take(ends) & 0xC0 == 0x80  # an overlong one is not cut inside a letter
    _leave(array, signs, ends, STAND_INS["<user>"])


def _leave(array: Bytes, starts: Ints, ends: Ints, stand_ins: Bytes | int) -> None:
    array[ranges(starts, ends)] = DROP
    array[starts] = stand_ins


def replace_markup(sheet: Sheet, marks: Ints) -> None:
    """Blank tags, and leave stand-ins for emoticons and contact details."""
    if b"@" in sheet.data:
        _replace_handles(sheet, marks.compress(sheet.array.take(marks) == ord("@")))
    places = _candidates(sheet, marks)
    if not len(places):
        return
    data, found, reached = sheet.data, list[int](), 0
    for place in np.sort(places).tolist():
        if place >= reached and (match := _MARKUP.match(data, place)):
            if match.lastindex in _ADDRESSES:  # found at its @ or dot, so it began earlier
                before = data[max(reached, place - 80) : place]
                place -= len(before) - len(before.rstrip(_ADDRESS_BYTES))
                while data[place] & 0xC0 == 0x80:
                    place += 1
            reached = match.end()
            found += (place, reached, match.lastindex or 0)
    starts, ends, groups = np.array(found, np.intp).reshape(-1, 3).T
    _leave(sheet.array, starts, ends, _STAND_IN_OF_GROUP[groups])
