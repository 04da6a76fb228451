"""Learning a vocabulary: the words and phrases that a corpus uses often enough."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Floats, Ints, Keys, batches, offsets_of
from revsent.features.ngrams import NEGATED, TermIndex, negated_keys
from revsent.maths.matrix import Matrix
from revsent.parallel import ordered_map
from revsent.reviews import Texts
from revsent.text.corpus import Corpus
from revsent.text.keys import WORD_BYTES, followed_by

BATCH_TOKENS = 1 << 16
SORTED_TOGETHER = 20_000_000  # tokens; beyond this, sorting two kinds at once takes too much memory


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
    usable = Texts.of(corpus.words).lengths < WORD_BYTES - 3  # a longer one may have been cut
    usable[corpus.words.index("\n")] = False
    negated = np.bincount(corpus.negated, minlength=len(usable))
    uses = np.zeros(len(usable), np.intp)  # in pieces, since bincount would widen every id at once
    for start in range(0, len(corpus.ids), BATCH_TOKENS):
        np.add.at(uses, corpus.ids[start : start + BATCH_TOKENS], 1)
    words = np.arange(len(usable))[:, None]
    return (
        _Terms(words, corpus.keys, uses * usable),
        _Terms(words, negated_keys(corpus.keys), negated * usable, NEGATED),
    )


def _count_phrases(corpus: Corpus, words: Ints, size: int, min_uses: int) -> _Terms:
    """Phrases of these words. Each is packed into a number, so that sorting groups its uses."""
    bits = len(words).bit_length()
    rank: Ints = np.zeros(len(corpus.words), np.uint32 if bits * size <= 32 else np.int64)
    rank[words] = np.arange(1, len(words) + 1)
    codes, filled = np.empty(len(corpus.ids), rank.dtype), 0
    for start in range(0, len(corpus.ids), BATCH_TOKENS):
        ranks = rank.take(corpus.ids[start : start + BATCH_TOKENS + size - 1])
        code, whole = ranks, ranks > 0
        for extra in range(1, size):
            code, whole = code[:-1] << bits | ranks[extra:], whole[:-1] & whole[1:]
        np.multiply(code, whole, out=codes[filled : (filled := filled + len(code))])
    codes[:filled].sort()
    codes = codes[codes[:filled].searchsorted(rank.dtype.type(1)) : filled]

    # A code is common if it is still there `min_uses - 1` places on. `fresh` marks its first.
    lag = min(min_uses - 1, len(codes))
    common = codes[lag:] == codes[: len(codes) - lag]
    fresh = np.ones(len(common), bool)
    fresh[1:] = codes[1 : len(common)] != codes[: max(len(common) - 1, 0)]
    starts = (common & fresh).nonzero()[0]
    uses = codes.searchsorted(codes[starts], "right") - starts
    members = words[(codes[starts, None] >> bits * np.arange(size)[::-1] & (1 << bits) - 1) - 1]
    keys = corpus.keys[members[:, 0]]
    for column in members.T[1:]:
        keys = followed_by(keys, corpus.keys[column])
    return _Terms(members, keys, uses)


class Vocabulary:
    """The terms and their order depend on the texts alone, not on the order of the texts."""

    def __init__(
        self, corpus: Corpus, min_uses: Sequence[int], most: int, jobs: int | None
    ) -> None:
        """`min_uses` has an entry for words, one for pairs and so on; `most` caps each kind."""
        self._corpus, self._jobs = corpus, jobs
        self._kinds = [terms.commonest(min_uses[0], most) for terms in _count_words(corpus)]

        def phrases(size: int) -> _Terms:
            found = _count_phrases(corpus, self._kinds[0].words[:, 0], size, min_uses[size - 1])
            return found.commonest(1, most)

        threads = jobs if len(corpus.ids) < SORTED_TOGETHER else 1
        self._kinds += list(ordered_map(phrases, list(range(2, len(min_uses) + 1)), threads))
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
            return self.index.transform(corpus.tokens(rows[batch])).compact()

        parts = ordered_map(transform, batches(offsets, BATCH_TOKENS), self._jobs)
        return Matrix.stack(parts, int(offsets[-1]) * self.index.longest)

    def strongest(self, weights: Floats, most: int) -> Ints:
        """The columns that would be missed most: those that are heavy and often used."""
        worth = np.abs(weights).max(axis=1) * np.sqrt(self.uses)
        least = np.sort(worth)[-most] if most < len(worth) else -1
        kept = worth > least
        kept[np.flatnonzero(worth == least)[: most - np.count_nonzero(kept)]] = True
        return np.flatnonzero(kept)

    def spell(self, columns: Ints) -> list[str]:
        """The terms of these columns, which are in rising order."""
        words, names, start = np.array(self._corpus.words, object), list[str](), 0
        for terms in self._kinds:
            mine = columns[(columns >= start) & (columns < start + len(terms.keys))] - start
            spelled = map(" ".join, zip(*words[terms.words[mine].T].tolist(), strict=True))
            names += [terms.prefix + name for name in spelled] if terms.prefix else spelled
            start += len(terms.keys)
        return names
