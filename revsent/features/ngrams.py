"""Words and short phrases as columns.

A term's value is its count over the square root of the review's length. In a sentence with `but`,
what comes before it counts half.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from revsent.arrays import Bools, Ints, Keys, covered
from revsent.linear.matrix import Matrix
from revsent.text.keys import KeyTable, followed_by, keys_of, word_keys
from revsent.text.sheet import MARGIN, SPACE
from revsent.text.tokens import Tokens
from revsent.text.unicode import UNSPACED

LONGEST_PHRASE = 3
NEGATED = "not … "  # before a word, for that word within reach of any negator

_NOT, _GAP = keys_of(NEGATED.split()).reshape(2, 1)
_NEGATED_KEY = followed_by(_NOT, _GAP)
# Terms with no letter that still say something: faces, and marks out of five or ten.
_SIGNS = [":)", ":(", ";)", ":D", ":P", ":/", "<3"]
_MARKS = followed_by(keys_of(["/", "/"]), keys_of(["5", "10"]))


def as_phrase(term: str) -> str:
    """A term as people write it: `not good`, `10/10`, and Chinese with no spaces."""
    unspaced = rf"(?<={UNSPACED}) (?={UNSPACED})|(?<=\d) (?=/)|(?<=/) "
    return re.sub(unspaced, "", term.replace(NEGATED, "not "))


def negated_keys(words: Keys) -> Keys:
    return followed_by(_NEGATED_KEY, words)


class TermIndex:
    """From tokens to the sparse block of x, for terms known only by their keys."""

    def __init__(self, keys: Keys, longest: int) -> None:
        self.table, self.width, self.longest = KeyTable(keys), len(keys), longest

    def transform(self, tokens: Tokens) -> Matrix:
        """Each token has `longest` entries: for the word, the pair that ends in it, and so on.

        No term holds an end token, so a phrase that runs from one text into the next finds none.
        """
        slots, phrases = self.longest, tokens.keys
        keys = np.empty((len(tokens), slots), np.uint64)
        keys[: slots - 1], keys[:, 0] = 0, phrases
        if len(negated := tokens.negated()):
            keys[negated, 0] = negated_keys(phrases.take(negated))
        for slot in range(1, slots):
            phrases = followed_by(phrases[:-1], tokens.keys[slot:], out=keys[slot:, slot])
        columns = self.table.find(keys.ravel())

        counts, (starts, ends) = (columns < self.width).view(np.uint8), tokens.conceded()
        columns *= counts  # an unknown term adds 0 to column 0
        if len(starts):  # counts are in halves, so that a byte holds them
            counts *= 2 - covered(starts * slots, ends * slots, len(counts)).view(np.uint8)
        else:
            counts += counts
        scale = 0.5 / np.sqrt(tokens.offsets[1:] - tokens.offsets[:-1])
        return Matrix(counts, columns, tokens.offsets * slots, self.width, scale)

    def tokens_of(self, tokens: Tokens, entries: Ints) -> tuple[Ints, Ints]:
        """The first and last token of these entries. A negated word begins at its negator."""
        last, slots = np.divmod(entries, self.longest)
        negated, negators, begins = tokens.negated(), tokens.negators(), np.arange(len(tokens))
        begins[negated] = negators[negators.searchsorted(negated) - 1]
        return np.where(slots, last - slots, begins[last]), last


class Ngrams:
    """A vocabulary: each term is one to three tokens, written with spaces between them."""

    kind = "ngrams"

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def settings(self) -> dict[str, Any]:
        return {"vocabulary": self.names}

    @cached_property
    def _parsed(self) -> tuple[TermIndex, Bools]:
        """The terms' index, and which of them hold a word. Raises ValueError for a bad list."""
        data = ("\n".join(self.names) + "\n").encode()
        array = np.frombuffer(data + bytes(MARGIN), np.uint8).copy()
        gaps = (array[: len(data)] <= ord(" ")).nonzero()[0]
        last = (array.take(gaps) == ord("\n")).nonzero()[0]
        array[gaps] = SPACE
        edges = np.concatenate([[0], gaps + 1])
        words = word_keys(array.tobytes(), edges)
        initials = array.take(edges[:-1])
        wordy = initials >= ord("a")

        first = np.concatenate([[0], last[:-1] + 1])
        sizes = last - first + 1
        if len(last) != len(self.names) or sizes.max() > LONGEST_PHRASE or not initials.all():
            raise ValueError(f"a term is not 1 to {LONGEST_PHRASE} words, singly spaced")
        keys, has_word = words.take(first), wordy.take(first)
        for extra in range(1, sizes.max()):
            longer = (sizes > extra).nonzero()[0]
            following = first.take(longer) + extra
            keys[longer] = followed_by(keys.take(longer), words.take(following))
            has_word[longer] |= wordy.take(following)
        if not np.diff(np.sort(keys)).all():
            raise ValueError("a term occurs twice")

        negated = words.take(first + 1, mode="clip") == _GAP
        sizes[negated] = 1  # it stands in a word's slot
        index = TermIndex(keys, int(sizes.max()))
        has_word = np.append(has_word, False)
        has_word[index.table.find(np.concatenate([keys_of(_SIGNS), _MARKS]))] = True
        has_word[-1] = False
        return index, has_word

    @property
    def index(self) -> TermIndex:
        return self._parsed[0]

    def recognise(self, x: Matrix) -> Bools:
        """Which rows hold a known word. Punctuation, numbers and addresses alone are not enough."""
        words = self._parsed[1].take(x.indices, mode="clip") & (x.data != 0)
        return np.logical_or.reduceat(words, x.indptr[:-1])
