"""HTML, emoticons, hashtags, scores such as 9/10, and contact details.

NumPy finds the few places where one could be, and a pattern is tried only there.
"""

import re
from itertools import product

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, ranges
from revsent.text.buffer import ALPHABET, CAPITAL_A, CASE_BIT, DROP, SMALL_A, SPACE, TextBuffer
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
_SCORE = re.compile(  # not part of a date, and not "9 out of 10 times"
    rb"(?<![\w/.$-])(\d\d?\d?(?:[.,]\d)?)(?:\0?/\0?|(?:\0stars?)?\0out\0of\0)(5|100?)"
    rb"(?![\w/]|[.,:-]\d|\0(?:time|day|week|month|hour|min|year|people|of\b))(?:\0stars?\b)?"
)
SCORES = {"<low>": 0.45, "<middling>": 0.65, "<high>": float("inf")}  # each is below this share
_ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyz0123456789"
_NAME_BYTES = 32  # of a handle or a hashtag
_ADDRESS_BYTES = _ALPHANUMERIC + b"._+-%" + bytes(range(0x80, 0xE0))

# A match leaves one control byte, which the tokenizer reads as its name. A tag leaves a space.
_NAMES = [*_PATTERNS, "<user>", *SCORES]
STAND_INS = {name: NEWLINE + n if name else SPACE for n, name in enumerate(_NAMES)}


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


def _long_number_starts(digits: Ints) -> Ints:
    """Of the digits' positions, those that have four more close behind and none just before."""
    dense = (digits[4:] - digits[:-4] <= 8).nonzero()[0]
    starts: Ints = digits.take(dense)
    return starts.compress(starts - digits.take(dense - 1) != 1)


def _candidates(buffer: TextBuffer, marks: Ints, digits: Ints) -> Ints:
    array = buffer.array
    first = array.take(marks)
    opening = _OPENINGS.take(first.astype(np.intp) << 8 | array[1:].take(marks))
    dots = ((first == ord(".")) & ~opening).nonzero()[0]
    if len(dots):
        opening[dots] = buffer.windows(3)[marks[dots] - 3] == b"www"
    places = marks[opening]
    if len(digits) < 5:
        return places
    return np.sort(np.concatenate([places, _long_number_starts(digits)]))


def blank_line_breaks(buffer: TextBuffer) -> None:
    """Blank `<br />` ahead of the rest, since it is often as common as all of it together."""
    places = (buffer.array == ord("<")).nonzero()[0]
    windows = buffer.windows(6)
    windows[places.compress(windows[places] == b"<br\0/>")] = b""


def part_hashtags(buffer: TextBuffer, raw: Bytes) -> None:
    """Put back the capitals that begin the later words of a hashtag: `#neverAgain`, `#iHateIt`."""
    signs = (raw == ord("#")).nonzero()[0]
    places = signs[:, None] + np.arange(1, _NAME_BYTES)
    written = raw.take(places, mode="clip")
    capital = written - CAPITAL_A < ALPHABET
    small = written - SMALL_A < ALPHABET
    inside = np.logical_and.accumulate(capital | small, axis=1)
    begins = (capital & inside)[:, 1:-1] & (small[:, :-2] | small[:, 2:])
    buffer.array[places[:, 1:-1][begins]] ^= CASE_BIT
    buffer.has_capitals = bool(begins.any())


def _in_handle(array: Bytes) -> Bools:
    """Letters of one or two bytes, digits and underscores. Subtracting wraps low bytes round."""
    wordy: Bools = (array - ord("a") < 26) | (array - ord("0") < 10) | (array - 0x80 < 0x60)
    wordy |= array == ord("_")
    return wordy


def _replace_handles(buffer: TextBuffer, signs: Ints) -> None:
    """`@name` and `@first.last`. Tweets have too many to try a pattern at each."""
    array = buffer.array
    before = array.take(signs - 1)
    after_symbol = (before >= 0x80) & (array.take(signs - 2) < 0xC0)  # its last of 3 or 4 bytes
    begins = after_symbol | ~(_in_handle(before) | (before == ord("/")))  # else it is in an address
    signs = signs[begins & _in_handle(array.take(signs + 1))]
    if not len(signs):
        return
    following = buffer.bytes_at(signs + 1, _NAME_BYTES)
    inside = _in_handle(following)
    inside[:, :-1] |= (following[:, :-1] == ord(".")) & inside[:, 1:]
    inside[:, -1] = False
    ends = signs + 1 + inside.argmin(axis=1)
    ends += array.take(ends) & 0xC0 == 0x80  # an overlong one is not cut inside a letter
    array[ranges(signs, ends)] = DROP
    array[signs] = STAND_INS["<user>"]


def _replace_scores(buffer: TextBuffer, digits: Ints) -> None:
    """`2/10` and `4.5 out of 5 stars`, as one of SCORES."""
    following = buffer.windows(2)[digits + 1]
    is_last = (following == b"\0o") | (following == b"\0s") | (following == b"\0/")
    is_last |= buffer.array.take(digits + 1) == ord("/")
    for last in digits[is_last].tolist():
        match = _SCORE.search(buffer.data, max(last - 4, 0), last + 36)
        if not match or match.end(1) != last + 1:
            continue
        share = float(match[1].replace(b",", b".")) / int(match[2])
        if share <= 1.2:  # 11/10 is praise, and 24/5 is not a score
            name = next(name for name, limit in SCORES.items() if share < limit)
            buffer.overwrite(*match.span(), bytes([STAND_INS[name]]))


def _replace_patterns(buffer: TextBuffer, places: Ints) -> None:
    data, reached = buffer.data, 0
    for place in places.tolist():
        match = _MARKUP.match(data, place) if place >= reached else None
        if not match or not match.lastindex:
            continue
        name = _NAMES[match.lastindex - 1]
        if name in ("<url>", "<email>"):  # found at its @ or dot, so it began earlier
            before = data[max(reached, place - 80) : place]
            place -= len(before) - len(before.rstrip(_ADDRESS_BYTES))
            while data[place] & 0xC0 == 0x80:
                place += 1
        reached = match.end()
        data[place:reached] = bytes([STAND_INS[name]]).ljust(reached - place, b"\xff")


def replace_markup(buffer: TextBuffer, marks: Ints, read_scores: bool) -> None:
    """Blank tags, and leave stand-ins for emoticons, scores and contact details."""
    if b"@" in buffer.data:
        _replace_handles(buffer, marks.compress(buffer.array.take(marks) == ord("@")))
    digits = marks[buffer.array.take(marks) - ord("0") < 10]
    _replace_patterns(buffer, _candidates(buffer, marks, digits))
    if read_scores and len(digits) > 1:
        _replace_scores(buffer, digits)
