"""Folding of everything beyond ASCII. The work is in proportion to how much of it there is."""

import re
import sys
import unicodedata
from functools import cache

import numpy as np

from revsent.arrays import Bools, Bytes, Ints, byte_set, sparse_nonzero
from revsent.text.buffer import DROP, TextBuffer, folded_bytes
from revsent.text.repairs import MOJIBAKE_LEADS, repair_mojibake
from revsent.text.rules import Rules

# Scripts in which a character is a token: they use no spaces, or (Hangul) join endings to words.
# Each range starts and ends on a multiple of 64, so a character's first two bytes decide.
_SOLO_RANGES = [
    (0x0E00, 0x10C0),  # Thai, Lao, Tibetan, Burmese
    (0x1780, 0x1800),  # Khmer
    (0x2000, 0x2C00),  # symbols, older emoji
    (0x2E80, 0xA4C0),  # kana, Chinese characters
    (0xAC00, 0xD800),  # Hangul
    (0xF900, 0xFB00),  # more Chinese characters
    (0x1F000, 0x33000),  # emoji, rare Chinese characters
]
UNSPACED = "[\u0e00-\u0eff\u2e80-\ud7ff]"  # a pattern for the commonest of their letters
_LOOKALIKES = {
    "‘’‚‛ʼ´′\ufffd\x92": "'",  # the last two are what a wrong decoding leaves of one
    "“”„«»「」『』": '"',
    "。।۔": ".",
    "、،": ",",
    "؟": "?",
    "‐‑‒–": "-",
}
_INVISIBLE = re.compile("[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff]")  # emoji style, skin tones
# A character and the accents, voicing marks or Hangul letters that combine with it.
_COMBINING = re.compile(rb"(?:\xcc.|\xcd[\x80-\xaf]|\xe3\x82[\x99\x9a]|\xe1[\x85-\x87].){1,8}")

# What is known of each code point, filled in as they are met. Untouched pages cost nothing.
_UNMET, _PLAIN, _CHANGES, _COMBINES = range(4)
_state = np.zeros(sys.maxunicode + 1, np.uint8)
_folded = np.zeros(sys.maxunicode + 1, "<u4")  # its replacement's bytes, filled out with DROP


def _solo_table() -> Bytes:
    """From a character's first two bytes to its width if it is a token alone, else 0."""
    table = np.zeros((256, 256), np.uint8)
    for low, high in _SOLO_RANGES:
        for point in range(low, high, 64 if low < 0x10000 else 4096):
            encoded = chr(point).encode()
            table[encoded[0], encoded[1]] = len(encoded)
    return table.ravel()


_SOLO_WIDTH = _solo_table()
_IS_LEAD = byte_set(MOJIBAKE_LEADS.encode("latin-1"))


def fold_character(char: str) -> str:
    """What the tokenizer reads in place of a character beyond ASCII."""
    category = unicodedata.category(char)
    if _INVISIBLE.match(char) or (category == "Cf" and char != "\u200b"):
        return ""
    for chars, plain in _LOOKALIKES.items():
        if char in chars:
            return plain
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category == "Sc":
        return "$"
    if category == "So" and not char.isalpha():
        first, second = char.encode()[:2]
        draws = "─" <= char <= "▟" or "\u2800" <= char <= "\u28ff"  # boxes, blocks and dots
        return char if _SOLO_WIDTH[first << 8 | second] and not draws else " "
    for form in (unicodedata.normalize("NFKC", char).lower(), char.lower()[0]):
        if len(form.encode()) <= len(char.encode()):
            # Emoji newer than this Python's Unicode tables are unassigned (Cn) to it.
            wanted = form.isascii() or category[0] in "LM" or category == "Cn"
            return form.replace("ς", "σ") if wanted else " "
    return char if category[0] in "LM" else " "


def _packed(replacement: str) -> int:
    return int.from_bytes(folded_bytes(replacement).ljust(4, b"\xff"), "little")


def _meet(points: Ints) -> None:
    for point in set(points.tolist()):
        char = chr(point)
        folded = fold_character(char)
        _folded[point] = _packed(folded)
        # The state is written last, so another thread never sees it without the replacement.
        if _COMBINING.match(char.encode()):
            _state[point] = _COMBINES
        else:
            _state[point] = _PLAIN if folded == char else _CHANGES


@cache
def _plain_letters(letters: tuple[tuple[str, str], ...]) -> Ints:
    """The replacement of each two-byte letter that a language folds, and 0 for any other."""
    table = np.zeros(0x801, "<u4")
    for plain, accented in letters:
        for letter in accented:
            cases = [case for case in (letter, letter.upper()) if len(case.encode()) == 2]
            table[[ord(case) for case in cases if len(case) == 1]] = _packed(plain)
    return table


def _characters(array: Bytes) -> tuple[Ints, Ints, Bytes]:
    """The position, code point and state of each character beyond ASCII."""
    beyond = array >= 0x80
    if np.count_nonzero(beyond) < len(array) // 50:
        places = sparse_nonzero(beyond)
        encoded = array.take(places)
        starts = places[encoded >= 0xC0]
    else:
        starts = (array >= 0xC0).nonzero()[0]
        encoded = array[beyond]
    text = encoded.tobytes().decode()
    points = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.intp)
    states = _state.take(points)
    if not states.all():
        _meet(points[states == _UNMET])
        states = _state.take(points)
    return starts, points, states


def _mojibake_suspects(starts: Ints, points: Ints) -> Ints:
    """The characters that could begin a wrong decoding, with another beyond ASCII right after."""
    latin = (points[:-1] < 0x100).nonzero()[0]
    touching = latin[starts[latin + 1] - starts[latin] == 2]
    suspects: Ints = starts[touching[_IS_LEAD.take(points[touching])]]
    return suspects


def _compose(buffer: TextBuffer, accents: Ints) -> None:
    """Join letters and their accents, as NFC does."""
    end = 0
    for place in accents.tolist():
        match = _COMBINING.match(buffer.data, place) if place >= end else None
        if not match:
            continue
        start, end = max(place - 1, 0), match.end()
        while buffer.data[start] & 0xC0 == 0x80:
            start -= 1
        if buffer.data[start] != DROP:
            composed = unicodedata.normalize("NFC", buffer.data[start:end].decode())
            buffer.overwrite(start, end, composed.encode())
    buffer.squeeze()


def _write(array: Bytes, starts: Ints, points: Ints, replacements: Ints) -> None:
    """Overwrite characters, each with as many bytes of its replacement as it is wide."""
    new = replacements.view(np.uint8).reshape(-1, 4)
    array[starts], array[starts + 1] = new[:, 0], new[:, 1]
    for byte, smallest in ((2, 0x800), (3, 0x10000)):
        wide = (points >= smallest).nonzero()[0]
        array[starts[wide] + byte] = new[wide, byte]


def fold_unicode(buffer: TextBuffer, rules: Rules) -> None:
    """Lower the case, compose accents, make punctuation plain and shorten stretched letters."""
    starts, points, states = _characters(buffer.array)
    suspects = _mojibake_suspects(starts, points)
    if len(suspects):
        repair_mojibake(buffer, suspects)
        starts, points, states = _characters(buffer.array)
    if states.max() == _COMBINES:
        _compose(buffer, starts[states == _COMBINES])
        starts, points, states = _characters(buffer.array)
    folded = _folded.take(points)
    changing = states == _CHANGES
    if rules.letters:
        plain = _plain_letters(tuple(rules.letters.items())).take(points, mode="clip")
        accented = plain.nonzero()[0]
        folded[accented] = plain[accented]
        changing[accented] = True

    # The third of three equal letters side by side. Only two-byte scripts stretch their words.
    third = ((folded[2:] == folded[1:-1]) & (folded[2:] == folded[:-2])).nonzero()[0] + 2
    third = third[(starts[third] - starts[third - 2] == 4) & (points[third] < 0x800)]
    folded[third] = _packed("")
    changing[third] = True

    first_bytes = folded.astype(np.uint8)
    buffer.has_solo = bool((first_bytes >= 0xE0).any())
    changed = changing.nonzero()[0]
    _write(buffer.array, starts[changed], points[changed], folded[changed])
    buffer.squeeze()


def solo_characters(array: Bytes) -> tuple[Ints, Ints]:
    """The start and end of each character that is a token by itself."""
    starts = (array >= 0xE0).nonzero()[0]
    widths = _SOLO_WIDTH.take(array.take(starts).astype(np.intp) << 8 | array[1:].take(starts))
    solo = widths > 0
    starts = starts[solo]
    return starts, starts + widths[solo]


@cache
def _is_sign() -> Bools:
    """For the code points up to Khmer's, which are vowel signs or tone marks."""
    return np.array([unicodedata.category(chr(point))[0] == "M" for point in range(0x2000)])


def vowel_signs(array: Bytes, solo_starts: Ints) -> Ints:
    """Those of the solo characters that belong to the letter before them."""
    starts = solo_starts[array.take(solo_starts) <= 0xE1]
    if not len(starts):
        return starts
    first, second, third = (array.take(starts + n).astype(np.intp) for n in range(3))
    points = (first & 0x0F) << 12 | (second & 0x3F) << 6 | third & 0x3F
    signs: Ints = starts[_is_sign().take(points) & (array.take(starts - 1) >= 0x80)]
    return signs
