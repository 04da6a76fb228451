"""Learning a vocabulary: the words and phrases that a corpus uses often enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from revsent.arrays import Floats, Ints, Keys, batches, offsets_of, rare
from revsent.features.ngrams import NEGATED, TermIndex, negated_keys
from revsent.linear.matrix import Matrix
from revsent.parallel import ordered_map, sort_in_place
from revsent.text.corpus import Corpus
from revsent.text.keys import WORD_BYTES, followed_by
from revsent.text.tokens import spelled
from revsent.texts import NEWLINE

BATCH_TOKENS = 1 << 17
RANK_BITS = 21  # three fit in a number, and no vocabulary has so many words


@dataclass(frozen=True)
class _Terms:
    """Terms of one kind, as word numbers. They are spelled out only if a model keeps them."""

    words: Ints  # (n_terms, size)
    keys: Keys
    uses: Ints
    prefix: str = ""

    def commonest(self, min_uses: int, most: int) -> "_Terms":
        """By falling use. Keys break ties, since they do not depend on the order of the texts."""
        common = (self.uses >= min_uses).nonzero()[0]
        by_key = common[self.keys[common].argsort()]
        kept = by_key[(-self.uses[by_key]).argsort(kind="stable")[:most]]
        return _Terms(self.words[kept], self.keys[kept], self.uses[kept], self.prefix)


def _count_words(corpus: Corpus) -> tuple[_Terms, _Terms]:
    """Every word, and every word as it stands after a negator."""
    usable = corpus.letters[:, WORD_BYTES - 4] == 0  # a longer one may have been cut
    usable &= corpus.letters[:, 0] != NEWLINE
    negated = np.bincount(corpus.negated, minlength=len(usable))
    uses = np.zeros(len(usable), np.intp)  # in pieces, since bincount would widen every id at once
    for start in range(0, len(corpus.ids), BATCH_TOKENS):
        np.add.at(uses, corpus.ids[start : start + BATCH_TOKENS], 1)
    words = np.arange(len(usable))[:, None]
    return (
        _Terms(words, corpus.keys, uses * usable),
        _Terms(words, negated_keys(corpus.keys), negated * usable, NEGATED),
    )


def _sorted_phrases(corpus: Corpus, words: Ints, size: int, jobs: int | None) -> Ints:
    """The phrase that starts at each token, packed into a number: the ranks of its words side by
    side, with 0 for one that is not among `words`. Sorting brings a phrase's uses together."""
    rank = np.zeros(len(corpus.keys), np.int64)
    rank[words] = np.arange(1, len(words) + 1)
    codes = np.empty(len(corpus.ids), np.int64)

    def pack(start: int) -> None:
        ranks = rank.take(corpus.ids[start : start + BATCH_TOKENS + size - 1], mode="wrap")
        code = codes[start : start + BATCH_TOKENS]
        code[:] = ranks[:BATCH_TOKENS]
        for extra in range(1, size):
            code <<= RANK_BITS
            code[: len(ranks) - extra] |= ranks[extra : extra + len(code)]

    list(ordered_map(pack, list(range(0, len(codes), BATCH_TOKENS)), jobs))
    sort_in_place(codes, jobs)
    return codes


def _common_phrases(corpus: Corpus, words: Ints, codes: Ints, size: int, min_uses: int) -> _Terms:
    """A code is common if it is still there `min_uses - 1` places on.

    codes    4 7 7 7 7 9 9 9     min_uses = 3
    common   · ✓ ✓ · · ✓
    """
    lag = min_uses - 1
    common = np.zeros(max(len(codes) - lag, 0) + 2, bool)  # with a false at each end
    np.equal(codes[lag:], codes[:-lag], out=common[1:-1])
    starts, ends = rare(common[1:] != common[:-1]).reshape(-1, 2).T
    shifts = RANK_BITS * np.arange(size)[::-1, None]
    ranks = (codes[starts] >> shifts) % (1 << RANK_BITS)
    whole = ranks.all(axis=0)
    members, uses = words[ranks[:, whole] - 1], (ends - starts + lag)[whole]
    return _Terms(members.T, reduce(followed_by, corpus.keys[members]), uses)


class Vocabulary:
    """The terms and their order depend on the texts alone, not on the order of the texts."""

    def __init__(
        self, corpus: Corpus, min_uses: Sequence[int], most: int, jobs: int | None
    ) -> None:
        """The kinds of term are words, negated words, pairs and so on, and `most` caps each.

        `min_uses` has an entry for words, then one of at least 2 for each size of phrase.
        """
        self._corpus, self._jobs = corpus, jobs
        self._kinds = [terms.commonest(min_uses[0], most) for terms in _count_words(corpus)]
        words = self._kinds[0].words[:, 0]
        codes = _sorted_phrases(corpus, words, len(min_uses), jobs)
        for size in range(len(min_uses), 1, -1):
            phrases = _common_phrases(corpus, words, codes, size, min_uses[size - 1])
            self._kinds.insert(2, phrases.commonest(1, most))  # before the longer phrases
            codes >>= RANK_BITS  # without their last words, they are still sorted
        self.index = TermIndex(np.concatenate([terms.keys for terms in self._kinds]), len(min_uses))
        self.uses = np.concatenate([terms.uses for terms in self._kinds])
        self.sizes = np.concatenate([np.full(*terms.words.shape) for terms in self._kinds])

    def trust(self) -> Floats:
        """How much say each term has. In short texts, phrases mostly repeat their words."""
        length = len(self._corpus.ids) / len(self._corpus.fingerprints)
        return np.asarray(min((length / 300) ** 0.4, 0.9) ** (self.sizes - 1.0))

    def matrix(self, rows: Ints) -> Matrix:
        """x for these texts of the corpus, in this order."""
        corpus = self._corpus
        offsets = offsets_of(np.diff(corpus.offsets)[rows])

        def transform(batch: slice) -> Matrix:
            return self.index.transform(corpus.tokens(rows[batch])).without_zeros()

        parts = ordered_map(transform, batches(offsets, BATCH_TOKENS), self._jobs)
        return Matrix.vstack(parts)

    def strongest(self, weights: Floats, most: int) -> Ints:
        """The columns that would be missed most: those that are heavy and often used."""
        worth = np.abs(weights).max(axis=1) * np.sqrt(self.uses)
        least = np.sort(worth)[-most] if most < len(worth) else -1
        kept = worth > least
        kept[np.flatnonzero(worth == least)[: most - np.count_nonzero(kept)]] = True
        return np.flatnonzero(kept)

    def spell(self, columns: Ints) -> list[str]:
        """The terms of these columns, which are in rising order."""
        known = np.concatenate([terms.words[:, 0] for terms in self._kinds[:2]])
        words = np.empty(len(self._corpus.keys), object)
        words[known] = spelled(self._corpus.letters[known])
        names, start = list[str](), 0
        for terms in self._kinds:
            mine = columns[(columns >= start) & (columns < start + len(terms.keys))] - start
            joined = map(" ".join, zip(*words[terms.words[mine].T].tolist(), strict=True))
            names += [terms.prefix + name for name in joined] if terms.prefix else joined
            start += len(terms.keys)
        return names
