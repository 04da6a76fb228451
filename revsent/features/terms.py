"""From word ids to the sparse block of x.

A term's value is its count over the square root of the review's length. In a sentence with `but`,
what comes before it counts half.
"""

import numpy as np

from revsent.arrays import Ints, Keys, covered
from revsent.linear.matrix import Matrix
from revsent.text.grammar import GAP, Clauses
from revsent.text.table import KeyTable
from revsent.text.words import phrase_keys

# The kinds of term, and how a vocabulary writes each.
WORD, NEGATED_WORD, STEM, NEGATED_STEM, PAIR, TRIPLE = range(6)
NEGATED = f"not {GAP} "
PATTERNS = ("{}", NEGATED + "{}", "{} " + GAP, NEGATED + "{} " + GAP, "{} {}", "{} {} {}")
SIZES = np.array([pattern.count("{}") for pattern in PATTERNS])  # in words

# A term's code is its word ids as the digits of one number. Three digits fit in 64 bits, and this
# base's low bits are irregular enough to spread the codes over a table.
BASE = np.array(2_178_309, np.uint64)
MOST_WORDS = int(BASE) - 1


def words_of(codes: Keys, size: int) -> Ints:
    """The word ids of phrases: (size, n_phrases)."""
    places = BASE ** np.arange(size, dtype=np.uint64)[::-1, None]
    ids: Ints = (codes // places % BASE).view(np.int64)
    return ids


class TermIndex:
    """Term i, which is of `kinds[i]` and has `codes[i]`, is column i."""

    def __init__(self, n_words: int, kinds: Ints, codes: Keys) -> None:
        """The id `n_words` is any unknown word's."""
        self.width = len(kinds)
        used = np.bincount(kinds, minlength=len(PATTERNS)) > 0
        self.has_stems = bool(used[STEM] or used[NEGATED_STEM])
        self.longest = int(SIZES[used].max(initial=1))
        self.slots = self.longest + self.has_stems

        singles = (kinds < PAIR).nonzero()[0]
        self.columns = np.full((PAIR, n_words + 1), self.width)  # by kind and word id
        self.columns[kinds.take(singles), codes.take(singles).view(np.int64)] = singles
        self._phrases = []
        for kind in range(PAIR, PAIR + self.longest - 1):
            columns = (kinds == kind).nonzero()[0]
            self._phrases.append(KeyTable(codes.take(columns), columns, self.width))

    def _single(self, kind: int, ids: Ints, negated: Ints) -> Ints:
        columns: Ints = self.columns[kind].take(ids, mode="wrap")  # "wrap" skips a bounds check
        if len(negated):
            columns[negated] = self.columns[kind + 1].take(ids.take(negated))
        return columns

    def transform(self, clauses: Clauses, stems: Ints | None) -> Matrix:
        """Each token has a slot for its word, the pair that ends in it, the triple, and its stem.

        No term holds an end token, so a phrase that runs from one text into the next finds none.
        """
        negated = clauses.negated()
        columns = np.empty((len(clauses), self.slots), np.intp)
        columns[: self.longest - 1] = self.width
        columns[:, 0] = self._single(WORD, clauses.ids, negated)
        phrases = phrase_keys(clauses.ids.view(np.uint64), self.longest, BASE)
        for slot, table in enumerate(self._phrases, 1):
            columns[slot:, slot] = table.find(phrases[slot])
        if self.has_stems and stems is not None:
            columns[:, -1] = self._single(STEM, stems, negated)

        indices = columns.ravel()
        halves = (indices < self.width).view(np.uint8)  # in halves, a byte can hold a count
        np.minimum(indices, self.width - 1, out=indices)  # an unknown term is an explicit zero
        starts, ends = clauses.conceded()
        if len(starts):
            conceded = covered(starts * self.slots, ends * self.slots, len(halves))
            halves *= 2 - conceded.view(np.uint8)
        else:
            halves += halves
        scale = 0.5 / np.sqrt(clauses.offsets[1:] - clauses.offsets[:-1])
        return Matrix(halves, indices, clauses.offsets * self.slots, self.width, scale)

    def tokens_of(self, clauses: Clauses, entries: Ints) -> tuple[Ints, Ints]:
        """The first and last token of these entries. A negated word reaches to its negator."""
        tokens, slots = np.divmod(entries, self.slots)
        is_phrase = (slots > 0) & (slots < self.longest)
        others = np.where(is_phrase, tokens - slots, clauses.negators().take(tokens))
        return np.minimum(tokens, others), np.maximum(tokens, others)
