"""Learning a vocabulary: the words, stems and phrases that a corpus uses often enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Keys, batches, first_uses, offsets_of
from revsent.features import terms
from revsent.features.terms import BASE, TermIndex
from revsent.linear.matrix import Matrix
from revsent.parallel import ordered_map, sort_in_place
from revsent.text.corpus import Corpus
from revsent.text.grammar import Clauses, grammar_of
from revsent.text.table import KeyTable
from revsent.text.words import WORD_BYTES, Words, phrase_keys

BATCH_TOKENS = 1 << 17
PRIVATE_FROM = 200  # rows; with fewer, most words are in only one review, and every word counts

Allowed = Callable[[str], bool]  # whether a token may be part of a term
Known = Callable[[Keys], Bools]  # which words are public, since a built-in model knows them


@dataclass(frozen=True)
class _Terms:
    """Terms of one kind. They are spelled out only if a model keeps them."""

    kind: int
    codes: Keys
    uses: Ints


def _commonest(uses: Ints, keys: Keys, min_uses: int, most: int) -> Ints:
    """By falling use. Keys break ties, since they do not depend on the order of the texts."""
    common = (uses >= min_uses).nonzero()[0]
    by_key = common[keys[common].argsort()]
    return by_key[(-uses[by_key]).argsort(kind="stable")[:most]]


def _count(ids: Ints, size: int) -> Ints:
    """`np.bincount` in pieces, since it would widen every id at once."""
    uses = np.zeros(size, np.intp)
    for start in range(0, len(ids), BATCH_TOKENS):
        np.add.at(uses, ids[start : start + BATCH_TOKENS], 1)
    return uses


def _in_one_review(corpus: Corpus, suspects: Bools) -> Bools:
    """Which of these words only one review uses, however many copies of it there are."""
    pieces = np.array_split(corpus.ids, len(corpus.ids) // BATCH_TOKENS + 1)  # as in `_count`
    places = np.concatenate([suspects.take(ids) for ids in pieces]).nonzero()[0]
    words = corpus.ids.take(places)
    reviews = corpus.fingerprints.take(corpus.offsets.searchsorted(places, "right") - 1)
    one_user = np.zeros(len(suspects), np.uint64)
    one_user[words] = reviews
    alone = suspects.copy()
    alone[words[one_user.take(words) != reviews]] = False
    return alone


def _usable(corpus: Corpus, words: Words, uses: Ints, known: Known | None) -> Bools:
    """Leaves out what could point to a person: codes such as AB12CD, and one review's own words."""
    array, starts = words.array, words.edges[:-1]
    has_digit = np.logical_or.reduceat(array - ord("0") < 10, starts)
    has_letter = np.logical_or.reduceat(array >= ord("a"), starts)
    usable: Bools = ~(has_digit & has_letter) & (np.diff(words.edges) <= WORD_BYTES)
    usable[0] = False  # the end of a text
    if known and len(corpus) >= PRIVATE_FROM:
        usable &= ~_in_one_review(corpus, usable & ~known(corpus.keys))
    return usable


def _common_phrases(codes: Keys, min_uses: int) -> tuple[Keys, Ints]:
    """Of sorted codes, those that are still there `min_uses - 1` places on, and their uses.

    codes    4 7 7 7 7 9 9 9     min_uses = 3
    common   · ✓ ✓ · · ✓
    """
    lag = min_uses - 1
    common = np.zeros(max(len(codes) - lag, 0) + 2, bool)  # with a false at each end
    np.equal(codes[lag:], codes[:-lag], out=common[1:-1])
    starts, ends = (common[1:] != common[:-1]).nonzero()[0].reshape(-1, 2).T
    return codes[starts], ends - starts + lag


class Vocabulary:
    """The terms and their order depend on the texts alone, not on the order of the texts."""

    def __init__(
        self,
        corpus: Corpus,
        min_uses: Sequence[int],
        most: int,
        jobs: int | None,
        allowed: Allowed | None = None,
        known: Known | None = None,
    ) -> None:
        """`most` caps each kind of term.

        `min_uses` has an entry for words, then one of at least 2 for each size of phrase.
        """
        self._jobs = jobs
        self._stem_bytes = corpus.rules.stem_bytes
        self._mean_length = len(corpus.ids) / len(corpus)
        self._grammar = grammar_of(corpus.rules)
        self._words = list(self._grammar.words)
        self._ids_by_key = {key: n for n, key in enumerate(self._grammar.keys.tolist())}

        spellings = Words.of(corpus.words)
        plain, negated = (_count(ids, len(corpus.words)) for ids in (corpus.ids, corpus.negated))
        usable = _usable(corpus, spellings, plain, known)
        if allowed:
            usable &= np.fromiter(map(allowed, corpus.words), bool)

        found = []
        for kind, uses in ((terms.WORD, plain), (terms.NEGATED_WORD, negated)):
            chosen = _commonest(uses * usable, corpus.keys, min_uses[0], most)
            ids = self._number(corpus.keys[chosen], [corpus.words[n] for n in chosen.tolist()])
            found.append(_Terms(kind, ids, uses[chosen]))
        stem_keys = (
            spellings.stem_keys(corpus.rules.stem_bytes) if corpus.rules.stem_bytes else None
        )
        if stem_keys is not None:
            for kind, uses in ((terms.STEM, plain), (terms.NEGATED_STEM, negated)):
                found.append(self._stems(kind, spellings, uses, usable, min_uses[0], most))

        self._word_ids = self._look_up(corpus.keys)
        self._stem_ids = None if stem_keys is None else self._look_up(stem_keys)
        found += self._phrases(corpus, found[0].codes, min_uses, most)
        self.kinds = np.concatenate([np.full(len(each.uses), each.kind) for each in found])
        self.uses = np.concatenate([each.uses for each in found])
        self._codes = np.concatenate([each.codes for each in found])
        self.index = TermIndex(len(self._words), self.kinds, self._codes)

    def _number(self, keys: Keys, words: list[str]) -> Keys:
        """The ids of these distinct words. New ones get the next ids."""
        by_key = self._ids_by_key
        ids = np.array([by_key.setdefault(key, len(by_key)) for key in keys.tolist()], np.uint64)
        self._words += [words[n] for n in (ids >= len(self._words)).nonzero()[0].tolist()]
        return ids

    def _look_up(self, keys: Keys) -> Ints:
        return KeyTable(np.fromiter(self._ids_by_key, np.uint64)).find(keys)

    def _stems(
        self, kind: int, words: Words, uses: Ints, usable: Bools, min_uses: int, most: int
    ) -> _Terms:
        """A stem must mostly stand for usable words, or it would bring back those left out."""
        size = self._stem_bytes
        keys, sizes, initials = words.stem_keys(size), words.stem_sizes(size), words.initials()
        uses = uses * ((np.diff(words.edges) > size) & (initials >= ord("a")) & (initials < 0xE0))
        example = first_uses(keys)
        good = np.bincount(example, uses * usable, len(keys)).astype(np.intp)
        good[good < 0.7 * np.bincount(example, uses, len(keys))] = 0
        chosen = _commonest(good, keys, min_uses, most)
        ids = self._number(keys[chosen], words.spelled(chosen, sizes[chosen]))
        return _Terms(kind, ids, good[chosen])

    def _phrases(
        self, corpus: Corpus, members: Keys, min_uses: Sequence[int], most: int
    ) -> list[_Terms]:
        """Sorting the code of the phrase at every token brings each one's uses together."""
        longest = len(min_uses)
        codes = np.empty(len(corpus.ids), np.uint64)

        def encode(start: int) -> None:
            words = corpus.ids[start : start + BATCH_TOKENS + longest - 1]
            size = min(len(words), BATCH_TOKENS)
            ids = np.zeros(size + longest - 1, np.intp)
            self._word_ids.take(words, mode="wrap", out=ids[: len(words)])
            codes[start : start + size] = phrase_keys(ids.view(np.uint64), longest, BASE)[-1]

        list(ordered_map(encode, list(range(0, len(codes), BATCH_TOKENS)), self._jobs))
        sort_in_place(codes, self._jobs)
        is_member = np.zeros(len(self._words) + 1, bool)
        is_member[members] = True
        found = []
        for size in range(longest, 1, -1):
            common, uses = _common_phrases(codes, min_uses[size - 1])
            whole = is_member[terms.words_of(common, size)].all(axis=0)
            chosen = _commonest(uses * whole, common, 1, most)
            found.append(_Terms(terms.PAIR + size - 2, common[chosen], uses[chosen]))
            codes //= BASE  # without their last words, they are still sorted
        return found[::-1]

    @property
    def sizes(self) -> Ints:
        """Of each term, in words."""
        return terms.SIZES.take(self.kinds)

    def step_scale(self) -> Floats:
        """A factor for each term's steps. In short texts, phrases mostly repeat their words."""
        return np.asarray(min((self._mean_length / 300) ** 0.4, 0.9) ** (self.sizes - 1.0))

    def matrix(self, corpus: Corpus, rows: Ints) -> Matrix:
        """x for these texts of the corpus, in this order."""

        def transform(batch: slice) -> Matrix:
            words = corpus.ids_of(rows[batch])
            clauses = Clauses(self._word_ids.take(words, mode="wrap"), self._grammar)
            stems = None if self._stem_ids is None else self._stem_ids.take(words)
            return self.index.transform(clauses, stems).without_zeros()

        offsets = offsets_of(np.diff(corpus.offsets)[rows])
        blocks = ordered_map(transform, batches(offsets, BATCH_TOKENS), self._jobs)
        return Matrix.vstack(blocks, int(offsets[-1]) * self.index.slots)

    def strongest(self, weights: Floats, most: int) -> Ints:
        """The columns that would be missed most: those that are heavy and often used."""
        worth = np.abs(weights).max(axis=1) * np.sqrt(self.uses)
        least = np.sort(worth)[-most] if most < len(worth) else -1
        kept = worth > least
        kept[np.flatnonzero(worth == least)[: most - np.count_nonzero(kept)]] = True
        return np.flatnonzero(kept)

    def spell(self, columns: Ints) -> list[str]:
        """The terms of these columns, which are in rising order."""
        words = np.array(self._words, object)
        names: list[str] = []
        for kind, pattern in enumerate(terms.PATTERNS):
            codes = self._codes[columns[self.kinds[columns] == kind]]
            names += map(pattern.format, *words[terms.words_of(codes, terms.SIZES[kind])].tolist())
        return names
