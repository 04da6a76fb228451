"""Words as 64-bit keys, and a table that looks many keys up at once."""

from collections.abc import Sequence

import numpy as np

from revsent.arrays import Ints, Keys, scramble
from revsent.text.sheet import MARGIN

WORD_BYTES = 32  # a key reads this much of a word; no vocabulary holds a longer one

# Row n keeps the first n bytes of a word, as four 64-bit numbers.
_MASKS = (np.tri(WORD_BYTES + 1, WORD_BYTES, -1, np.uint8) * np.uint8(255)).view("<u8")
_HEAD_MASKS, _TAIL_MASKS = _MASKS[:, 0].copy(), _MASKS[:, 1:].copy()
_TAIL_FACTORS = np.array([0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], np.uint64)
_NEXT_WORD = np.array(0xFF51AFD7ED558CCD, np.uint64)


def word_keys(data: bytes | bytearray, edges: Ints) -> Keys:
    """A key for each word, where word i and the zeros after it fill `edges[i]:edges[i + 1]`.

    A view with a stride of one byte reads any eight bytes as a number, and most words fit in that.
    """
    starts, spans = edges[:-1], edges[1:] - edges[:-1]
    size = len(data) - WORD_BYTES
    keys: Keys = np.ndarray(size, "<u8", data, strides=1).take(starts, mode="wrap")
    keys &= _HEAD_MASKS.take(spans, mode="clip")
    if len(long := (spans > 8).nonzero()[0]):
        tails = np.ndarray(size, "V24", data, 8, strides=1)[starts.take(long)].view("<u8")
        tails &= _TAIL_MASKS.take(spans.take(long), axis=0, mode="clip").ravel()
        keys[long] += scramble(tails).reshape(-1, 3) @ _TAIL_FACTORS
    return scramble(keys)


def keys_of(words: Sequence[str]) -> Keys:
    """The keys of words that are already clean."""
    data = "".join([word + "\0" for word in words]).encode()
    ends = (np.frombuffer(data, np.uint8) == 0).nonzero()[0]
    return word_keys(data + bytes(MARGIN), np.concatenate([[0], ends + 1]))


def followed_by(phrases: Keys, words: Keys) -> Keys:
    """The key of each phrase with one more word."""
    return phrases * _NEXT_WORD + words


def phrase_keys(words: Keys, longest: int) -> list[Keys]:
    """The keys of the phrases of each size, by the position of their first word."""
    phrases = [words]
    for extra in range(1, longest):
        phrases.append(followed_by(phrases[-1][:-1], words[extra:]))
    return phrases


class KeyTable:
    """From keys to their places in a fixed list, by cuckoo hashing.

    Each key has one possible slot in each of two tables, so a lookup never loops. A slot holds
    `key ^ place`. XOR with the key sought leaves the place if they match. If not, it leaves a
    huge number, since two keys that share a slot share their low bits and differ in the high ones.
    """

    def __init__(self, keys: Keys) -> None:
        """The keys must be distinct."""
        self._absent = np.array(len(keys), np.uint64)
        sides = (keys, keys.byteswap())
        smallest = (len(keys) * 5 // 4 + 1).bit_length()
        for bits in range(smallest, smallest + 5):
            self._mask = np.array((1 << bits) - 1, np.uint64)
            if (owners := self._settle(sides)) is not None:
                break
        else:
            raise ValueError("its terms do not fit in a hash table")
        self._tables = []
        for side, owner in zip(sides, owners, strict=True):
            table = np.arange(len(owner), dtype=np.uint64) ^ self._absent
            slots = (owner >= 0).nonzero()[0]
            places = owner.take(slots)
            table[slots] = side.take(places) ^ places.view(np.uint64)
            self._tables.append(table)

    def _slots(self, keys: Keys) -> Ints:
        return (keys & self._mask).view(np.int64)

    def _settle(self, sides: tuple[Keys, Keys]) -> Ints | None:
        """The place that owns each slot. A key that loses its slot tries its other one."""
        owners = np.full((2, int(self._mask) + 1), -1, np.int64)
        homeless = np.arange(len(sides[0]))
        for attempt in range(300):
            if not len(homeless):
                return owners
            owner, slots = owners[attempt % 2], self._slots(sides[attempt % 2].take(homeless))
            evicted = owner.take(slots)
            owner[slots] = homeless
            homeless = np.where(owner.take(slots) == homeless, evicted, homeless)
            homeless = homeless[homeless >= 0]
        return None

    def find(self, keys: Keys) -> Ints:
        """The place of each key, or the length of the list for one that is not in it."""
        swapped = keys.byteswap()
        first = self._tables[0].take(self._slots(keys), mode="wrap")
        second = self._tables[1].take(self._slots(swapped), mode="wrap")
        first ^= keys
        second ^= swapped
        np.minimum(first, second, out=first)
        return np.minimum(first, self._absent, out=first).view(np.int64)


class SievedTable:
    """For a short list that few keys are in: a sieve on their top bits spares most the lookup."""

    _SHIFT = np.array(64 - 15, np.uint64)

    def __init__(self, keys: Keys) -> None:
        self._table, self._size = KeyTable(keys), len(keys)
        self._sieve = np.zeros(1 << 15, bool)
        self._sieve[keys >> self._SHIFT] = True

    def search(self, keys: Keys) -> tuple[Ints, Ints]:
        """The positions of the keys that are in the list, and their places in it."""
        maybe = self._sieve.take((keys >> self._SHIFT).view(np.int64), mode="wrap").nonzero()[0]
        places = self._table.find(keys.take(maybe))
        found = places < self._size
        return maybe[found], places[found]
