"""Words as 64-bit keys, and a table that looks many keys up at once."""

from collections.abc import Sequence

import numpy as np

from revsent.arrays import Ints, Keys, rare, scramble
from revsent.text.sheet import MARGIN

WORD_BYTES = 32  # a key reads this much of a word; no vocabulary holds a longer one

_PIECE = 12_000  # words
_ALL, _THREE = np.array(2**64 - 1, np.uint64), np.array(3)
_ONE = np.array(1, np.uint8)
_NEXT_WORD = np.array(0xFF51AFD7ED558CCD, np.uint64)


def word_keys(data: bytes | bytearray, edges: Ints) -> Keys:
    """A key for each word, where word i and the zeros after it fill `edges[i]:edges[i + 1]`.

    A view with a stride of one byte reads any eight bytes as a number, and most words fit in that.
    """
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    return _keys(eights, edges[:-1], edges[1:] - edges[:-1], WORD_BYTES)


def _gather(eights: Keys, starts: Ints) -> Keys:
    """`eights[starts]`. Where they lie close, `take` is twice as quick. It copies the view first,
    at eight times the size of the text, so it gets pieces that fit in the cache."""
    if len(starts) < 1000 + len(eights) // 12:
        return eights[starts]
    found = np.empty(len(starts), np.uint64)
    for first in range(0, len(starts), _PIECE):
        near, out = starts[first : first + _PIECE], found[first : first + _PIECE]
        eights[near[0] : near[-1] + 1].take(near - near[0], mode="wrap", out=out)
    return found


def _keys(eights: Keys, starts: Ints, spans: Ints, most: int) -> Keys:
    """The first eight bytes of each word, plus the key of the rest, which is 0 for only spaces.

    `spans` is overwritten.
    """
    keys = _gather(eights, starts)
    if most > 8 and len(long := rare(spans > 8)):
        np.add.at(keys, long, _keys(eights[8:], starts.take(long), spans.take(long) - 8, most - 8))
    beyond = np.left_shift(spans, _THREE, out=spans).view(np.uint64)
    np.left_shift(_ALL, beyond, out=beyond)  # a shift of 64 or more leaves nothing
    keys &= np.invert(beyond, out=beyond)
    return scramble(keys, scratch=beyond)


def keys_of(words: Sequence[str]) -> Keys:
    """The keys of words that are already clean."""
    data = "".join([word + "\0" for word in words]).encode()
    ends = (np.frombuffer(data, np.uint8) == 0).nonzero()[0]
    return word_keys(data + bytes(MARGIN), np.concatenate([[0], ends + 1]))


def followed_by(phrases: Keys, words: Keys, out: Keys | None = None) -> Keys:
    """The key of each phrase with one more word."""
    keys: Keys = np.add(phrases * _NEXT_WORD, words, out=out)
    return keys


def phrase_keys(words: Keys, longest: int) -> list[Keys]:
    """The keys of the phrases of each size, by the position of their first word."""
    phrases = [words]
    for extra in range(1, longest):
        phrases.append(followed_by(phrases[-1][:-1], words[extra:]))
    return phrases


class KeyTable:
    """From keys to their places in a fixed list, with one read of memory for nearly every key.

    A key's low bits choose its slot, which holds `key ^ (2 · place + crowded)`. XOR with the key
    sought leaves that small number if they match, and a huge one if they do not. The earliest key
    wins a slot. The others go to a smaller table, which is tried only from a crowded slot.
    """

    def __init__(self, keys: Keys, room: int = 3) -> None:
        """The keys must be distinct. Each gets at least `room` slots."""
        size = 1 << (room * len(keys) + 4096).bit_length()
        self._mask, self._absent = np.array(size - 1, np.uint64), np.array(len(keys), np.uint64)
        slots = (keys & self._mask).view(np.int64)
        entries = keys ^ np.arange(0, 2 * len(keys), 2, dtype=np.uint64)
        self._table = np.arange(size, dtype=np.uint64)
        self._table ^= np.uint64(2 * len(keys))  # an empty slot can only give `absent`, or more
        self._table[slots[::-1]] = entries[::-1]
        losers = (self._table.take(slots) != entries).nonzero()[0]
        self._table[slots.take(losers)] ^= _ONE
        self._rest = KeyTable(scramble(keys.take(losers)), 8) if len(losers) else None
        self._rest_places = np.append(losers, len(keys))

    def __len__(self) -> int:
        return int(self._absent)

    def find(self, keys: Keys) -> Ints:
        """The place of each key, or the length of the list for one that is not in it."""
        found = keys & self._mask
        if len(keys) > len(self._table) // 4:
            self._table[::8].max()  # only to fetch it into the cache, which is far quicker in order
        self._table.take(found.view(np.int64), mode="wrap", out=found)
        found ^= keys
        crowded = found.astype(np.uint8) & _ONE
        found >>= _ONE
        crowded &= (found > self._absent).view(np.uint8)
        places: Ints = np.minimum(found, self._absent, out=found).view(np.int64)
        if self._rest is not None and len(again := rare(crowded.view(bool))):
            places[again] = self._rest_places.take(self._rest.find(scramble(keys.take(again))))
        return places


class SievedTable:
    """For a short list that few keys are in: a sieve on their top bits spares most the lookup."""

    _SHIFT = np.array(64 - 15, np.uint64)

    def __init__(self, keys: Keys) -> None:
        self._table = KeyTable(keys, 64)
        self._sieve = np.zeros(1 << 15, bool)
        self._sieve[keys >> self._SHIFT] = True

    def search(self, keys: Keys) -> tuple[Ints, Ints]:
        """The positions of the keys that are in the list, and their places in it."""
        maybe = self._sieve.take((keys >> self._SHIFT).view(np.int64), mode="wrap").nonzero()[0]
        places = self._table.find(keys.take(maybe))
        found = (places < len(self._table)).nonzero()[0]
        return maybe.take(found), places.take(found)
