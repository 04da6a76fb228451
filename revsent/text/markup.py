"""HTML, emoticons, hashtags, scores such as 9/10, and contact details.

NumPy finds the few places where one could be, and a pattern is tried only there.
"""

import re
from functools import lru_cache

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, byte_set, ranges, sparse_nonzero
from revsent.text.buffer import (
    ALPHABET,
    CAPITAL_A,
    CASE_BIT,
    SMALL_A,
    SPACE,
    TextBuffer,
    bytes_at,
    windows,
)
from revsent.texts import NEWLINE, Texts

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
    "<url>": rb"(?<=\bwww)\.%s%s|(?<=%s)\.(?:com|org|net|edu|gov|io|co\.uk)\b(?!@)%s"
    % (_DOMAIN, _PATH, _LETTER, rb"(?:/%s)?" % _PATH),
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
_AFTER_SCORE = (b"/5", b"/10", b"/\0", b"\0/", b"\0out\0", b"\0star")
SCORES = {"<low>": 0.45, "<middling>": 0.65, "<high>": float("inf")}  # each is below this share
_ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyz0123456789"
_NAME_BYTES = 32  # of a handle or a hashtag
_DIGITS = byte_set(b"0123456789")
_ENDS_PATH = byte_set(_ALPHANUMERIC + b"/=")
_ADDRESS_BYTES = _ALPHANUMERIC + b"._+-%" + bytes(range(0x80, 0xE0))

# A match leaves one control byte, which the tokenizer reads as its name. A tag leaves a space.
_NAMES = [*_PATTERNS, "<user>", *SCORES]
STAND_INS = {name: NEWLINE + n if name else SPACE for n, name in enumerate(_NAMES)}


def is_stand_in(initials: Bytes) -> Bools:
    return (initials > NEWLINE) & (initials < ord(" "))


def _pair_table(*choices: tuple[bytes, bytes]) -> Bools:
    """Which pairs of bytes have their first and their second from one of these choices."""
    table = np.zeros((256, 256), bool)
    for firsts, seconds in choices:
        table[np.ix_(list(firsts), list(seconds))] = True
    return table.ravel()


def _pairs_at(array: Bytes, places: Ints) -> Ints:
    """Indexes into a `_pair_table`."""
    return array.take(places).astype(np.intp) << 8 | array[1:].take(places)


_OPENINGS = _pair_table(
    (b"<", b"/3abcdefhilopstu"), (b":=;", b"-'()[]/\\|dp"), (b"@", _ALPHANUMERIC)
)
_BEGINS_DOMAIN = _pair_table((b"cgi", b"o"), (b"o", b"r"), (b"n", b"e"), (b"e", b"d"))
_MAY_FOLLOW_SCORE = _pair_table((b"/", b"15\0"), (b"\0", b"/os"))


def _long_number_starts(digits: Ints) -> Ints:
    """Of the digits' positions, those that have four more close behind and none just before."""
    dense = (digits[4:] - digits[:-4] <= 8).nonzero()[0]
    starts: Ints = digits.take(dense)
    return starts.compress(starts - digits.take(dense - 1) != 1)


def _candidates(buffer: TextBuffer, marks: Ints, digits: Ints) -> Ints:
    array = buffer.array
    opening = _OPENINGS.take(_pairs_at(array, marks))
    dots = (array.take(marks) == ord(".")).nonzero()[0]
    if len(dots):
        places = marks.take(dots)
        opening[dots] = _BEGINS_DOMAIN.take(_pairs_at(array, places + 1))
        opening[dots] |= windows(buffer.data, 3)[places - 3] == b"www"
    places = marks.compress(opening)
    if len(digits) < 5:
        return places
    return np.sort(np.concatenate([places, _long_number_starts(digits)]))


def blank_line_breaks(buffer: TextBuffer) -> None:
    """Blank `<br />` ahead of the rest, since it is often as common as all of it together."""
    places = sparse_nonzero(buffer.array == ord("<"))
    sixes = windows(buffer.data, 6)
    sixes[places.compress(sixes[places] == b"<br\0/>")] = b""


def _run_lengths(mask: Bools) -> Ints:
    """How many are true at the start of each row. The last column is overwritten."""
    mask[:, -1] = False
    lengths: Ints = mask.argmin(axis=1)
    return lengths


def part_hashtags(buffer: TextBuffer, texts: Texts) -> None:
    """Put back the capitals that begin the later words of a hashtag: `#neverAgain`, `#iHateIt`."""
    signs = sparse_nonzero(texts.array == ord("#"))
    written = bytes_at(texts.data + bytes(_NAME_BYTES), signs + 1, _NAME_BYTES)
    capital = written - CAPITAL_A < ALPHABET
    small = written - SMALL_A < ALPHABET
    begins = capital[:, 1:-1] & (small[:, :-2] | small[:, 2:])
    tags, places = np.divmod(begins.ravel().nonzero()[0], begins.shape[1])
    inside = places + 1 < _run_lengths(capital | small).take(tags)
    tags, places = tags[inside], places[inside]
    buffer.array[signs.take(tags) + places + 2] ^= CASE_BIT
    buffer.has_capitals = len(tags) > 0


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
    following = bytes_at(buffer.data, signs + 1, _NAME_BYTES)
    inside = _in_handle(following)
    inside[:, :-1] |= (following[:, :-1] == ord(".")) & inside[:, 1:]
    ends = signs + 1 + _run_lengths(inside)
    ends += array.take(ends) & 0xC0 == 0x80  # an overlong one is not cut inside a letter
    _leave(array, signs, ends, STAND_INS["<user>"])


def _in_path(array: Bytes) -> Bools:
    """Printable ASCII, but for quotes and angle brackets."""
    printable: Bools = (array > ord(" ")) & (array < 0x7F)
    printable &= (array != ord('"')) & (array != ord("<")) & (array != ord(">"))
    return printable


def _replace_links(buffer: TextBuffer, colons: Ints) -> None:
    """`scheme://path`, up to its last letter, digit, slash or equals sign. Tweets have many."""
    colons = colons.compress(windows(buffer.data, 3)[colons] == b"://")
    if not len(colons):
        return
    array, starts, ends = buffer.array, colons.copy(), colons + 3
    for _ in "https":
        starts -= array.take(starts - 1) - SMALL_A < ALPHABET
    limits = np.append(colons[1:], len(array))  # a link that holds another ends there
    links = np.arange(len(colons))
    while len(links):  # those whose paths go on, a window at a time
        following = bytes_at(buffer.data, ends[links], _NAME_BYTES)
        lengths = _run_lengths(_in_path(following))
        ends[links] += lengths
        links = links[(lengths == _NAME_BYTES - 1) & (ends[links] < limits[links])]
    for _ in "'...)":  # what follows a link in a sentence
        ends -= ~_ENDS_PATH.take(array.take(ends - 1))
    _leave(array, starts, ends, STAND_INS["<url>"])


def _leave(array: Bytes, starts: Ints, ends: Ints, stand_ins: Bytes | int) -> None:
    """Spaces fill the rest, since squeezing them out would add a tenth to the time for tweets."""
    array[ranges(starts, ends)] = SPACE
    array[starts] = stand_ins


@lru_cache(1024)
def _stand_in_for_score(score: bytes, best: bytes) -> bytes | None:
    share = float(score.replace(b",", b".")) / int(best)
    if share > 1.2:  # 11/10 is praise, but 24/5 is not a score
        return None
    return bytes([next(STAND_INS[name] for name, limit in SCORES.items() if share < limit)])


def _replace_scores(buffer: TextBuffer, digits: Ints) -> None:
    """`2/10` and `4.5 out of 5 stars`, as one of SCORES."""
    data = buffer.data
    for end in (digits[_MAY_FOLLOW_SCORE.take(_pairs_at(buffer.array, digits + 1))] + 1).tolist():
        if not data.startswith(_AFTER_SCORE, end):
            continue
        match = _SCORE.search(data, max(end - 5, 0), end + 36)
        if match and match.end(1) == end:
            stand_in = _stand_in_for_score(*map(bytes, match.groups()))
            if stand_in:
                data[match.start() : match.end()] = stand_in.ljust(len(match[0]), b"\0")


def _replace_patterns(buffer: TextBuffer, places: Ints) -> None:
    data, reached = buffer.data, 0
    found: list[int] = []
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
        found += (place, reached, STAND_INS[name])
    if found:
        _leave(buffer.array, *np.array(found).reshape(-1, 3).T)


def replace_markup(buffer: TextBuffer, marks: Ints, read_scores: bool) -> None:
    """Blank tags, and leave stand-ins for emoticons, scores and contact details."""
    if b"@" in buffer.data:
        _replace_handles(buffer, marks.compress(buffer.array.take(marks) == ord("@")))
    if b"/" in buffer.data:
        _replace_links(buffer, marks.compress(buffer.array.take(marks) == ord(":")))
    digits = marks.compress(_DIGITS.take(buffer.array.take(marks)))
    if read_scores and len(digits) > 1:  # first, or `10/10 100%` would be one long number
        _replace_scores(buffer, digits)
    _replace_patterns(buffer, _candidates(buffer, marks, digits))
