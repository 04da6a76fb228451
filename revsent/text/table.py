"""A hash table that looks many keys up at once: `[values.get(key, absent) for key in keys]`."""

import numpy as np

from revsent.arrays import Ints, Keys, scramble, sparse_nonzero

_ONE = np.array(1, np.uint64)


class KeyTable:
    """From distinct keys to small numbers, with one read of memory for nearly every key.

    A key's low bits choose its slot, which holds `key ^ (2 · value + crowded)`. XOR with the key
    sought leaves that small number if they match, and a large one if they do not. The earliest key
    wins a slot. The others go to a smaller table, which is tried only from a crowded slot.
    """

    def __init__(self, keys: Keys, values: Ints | None = None, absent: int | None = None) -> None:
        """By default a key's value is its place in the list, and `absent` is the list's length."""
        values = np.arange(len(keys)) if values is None else values
        self.absent = len(keys) if absent is None else absent
        size = 1 << (max(3 * len(keys), 2 * self.absent) + 4096).bit_length()
        self._mask = np.array(size - 1, np.uint64)
        self._absent = np.array(self.absent, np.uint64)

        slots = (keys & self._mask).view(np.int64)
        entries = keys ^ (2 * values).astype(np.uint64)
        self._table = np.arange(size, dtype=np.uint64)
        self._table ^= np.uint64(2 * self.absent)  # an empty slot can only give `absent`, or more
        self._table[slots[::-1]] = entries[::-1]
        losers = (self._table.take(slots) != entries).nonzero()[0]
        self._table[slots.take(losers)] ^= _ONE
        self._rest = KeyTable(scramble(keys.take(losers))) if len(losers) else None
        self._rest_values = np.append(values.take(losers), self.absent)

    def find(self, keys: Keys) -> Ints:
        """The value of each key, or `absent`."""
        found = keys & self._mask
        if len(keys) > len(self._table) // 4:
            self._table[::8].max()  # only to fetch it into the cache, which is far quicker in order
        self._table.take(found.view(np.int64), mode="wrap", out=found)
        found ^= keys
        crowded = found.astype(np.uint8)
        found >>= _ONE
        crowded &= (found > self._absent).view(np.uint8)  # which leaves only its lowest bit
        values: Ints = np.minimum(found, self._absent, out=found).view(np.int64)
        again = sparse_nonzero(crowded.view(bool))
        if self._rest is not None and len(again):
            values[again] = self._rest_values.take(self._rest.find(scramble(keys.take(again))))
        return values
