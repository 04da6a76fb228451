"""Undoing what exports and scrapers do to text: entities, escapes and wrong decodings."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from revsent.arrays import Ints
from revsent.text.buffer import TextBuffer, folded_bytes

_ENTITY = re.compile(rb"&(?:amp;)?(#?\w{2,10};)")
_ESCAPE = re.compile(rb"""(?:\\x[\da-f]{2})+|(?:\\u[\da-f]{4})+|\\[nrt'"]""")
MOJIBAKE_LEADS = "Ãâð"  # how the first bytes of é, ’ and emoji look when read as Windows-1252


@lru_cache(1024)
def _character_of(entity: bytes) -> bytes:
    import html  # its table of names is slow to load, and most text has no use for it

    written = "&" + entity.decode()
    character = html.unescape(written)
    return folded_bytes(character if len(character) == 1 else written)


def decode_entities(buffer: TextBuffer) -> None:
    """`&amp;` → `&`, also where it was escaped twice."""
    place = buffer.data.find(b"&")  # far quicker than the pattern's own search
    while place >= 0:
        if match := _ENTITY.match(buffer.data, place):
            buffer.overwrite(*match.span(), _character_of(bytes(match[1])))
        place = buffer.data.find(b"&", place + 1)
    buffer.squeeze()


@lru_cache(1024)
def _unescaped(escapes: bytes) -> bytes:
    text = escapes.decode("unicode_escape")
    if escapes.startswith(b"\\x"):  # the bytes of UTF-8
        return folded_bytes(text.encode("latin-1").decode(errors="replace"))
    return folded_bytes(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def decode_escapes(buffer: TextBuffer) -> None:
    r"""`isn\xe2\x80\x99t`, `isn\u2019t` and `isn\'t` → `isn’t`, and `\n` → a space."""
    place = buffer.data.find(b"\\")
    while place >= 0:
        if match := _ESCAPE.match(buffer.data, place):
            buffer.overwrite(*match.span(), _unescaped(bytes(match[0])))
        place = buffer.data.find(b"\\", place + 1)
    buffer.squeeze()


@cache
def _misread_bytes() -> dict[int, int]:
    """From a character of Windows-1252 back to its byte. The others are Latin-1's."""
    characters = {byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0xA0)}
    return {ord(character): byte for byte, character in characters.items() if character}


def repair_mojibake(buffer: TextBuffer, suspects: Ints) -> None:
    """`isnâ€™t` → `isn’t`, where the characters from a suspect on spell the bytes of just one."""
    for start in suspects.tolist():
        text = buffer.data[start : start + 12].decode(errors="ignore")
        misread = text[: 2 + MOJIBAKE_LEADS.find(text[:1])]
        with suppress(UnicodeError):
            meant = misread.translate(_misread_bytes()).encode("latin-1").decode()
            buffer.overwrite(start, start + len(misread.encode()), meant.encode())
    buffer.squeeze()
