"""A vocabulary of words, stems and short phrases, as a model file lists it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from revsent.arrays import Bools, Ints, Keys, first_uses
from revsent.features import terms
from revsent.features.terms import NEGATED, TermIndex
from revsent.linear.matrix import Matrix
from revsent.text.buffer import MARGIN, SPACE
from revsent.text.grammar import GAP, grammar_of
from revsent.text.markup import SCORES
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.unicode import UNSPACED
from revsent.text.words import Words, followed_by, keys_of
from revsent.texts import NEWLINE, Texts

# Tokens with no letter that still say something: faces, and scores.
_SIGNS = [":)", ":(", ";)", ":D", ":P", ":/", "<3", *SCORES]
_SCORE_NAMES = {"<low>": "1/10", "<middling>": "5/10", "<high>": "10/10"}
_GLANCE = 4  # tokens
_MALFORMED = "a term is not 1 to 3 words, singly spaced"


def as_phrase(term: str) -> str:
    """A term as people write it: `not good`, `10/10`, `wunderb…`, and Chinese with no spaces."""
    term = term.replace(NEGATED, "not ").replace(f" {GAP}", GAP)
    for name, example in _SCORE_NAMES.items():
        term = term.replace(name, example)
    return re.sub(rf"(?<={UNSPACED}) (?={UNSPACED})|(?<=\d) (?=/)|(?<=/) ", "", term)


def _split(names: Sequence[str]) -> tuple[Words, Ints, Ints]:
    """The words of all the terms in one row, and where each term's first and last are."""
    try:
        data = bytearray("\n".join(names).encode() + b"\n" + bytes(MARGIN))
    except TypeError:
        raise ValueError("a term is not a string") from None
    array = np.frombuffer(data, np.uint8)
    gaps = (array[:-MARGIN] <= ord(" ")).nonzero()[0]
    last = (array.take(gaps) == NEWLINE).nonzero()[0]
    array[gaps] = SPACE
    words = Words(data, np.append(0, gaps + 1))
    if not 0 < len(last) == len(names) or not words.initials().all():
        raise ValueError(_MALFORMED)
    return words, np.append(0, last[:-1] + 1), last


def _kinds(keys: Keys, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The kind of each term, and where its first real word is."""
    is_not, is_gap = keys == keys_of(["not", GAP])[:, None]
    negated = (last - first >= 2) & is_not.take(first) & is_gap.take(first + 1, mode="clip")
    first = first + 2 * negated
    is_stem = (last > first) & is_gap.take(last)
    extra = last - is_stem - first
    if extra.max() > 2 or (extra[negated | is_stem] > 0).any():
        raise ValueError(_MALFORMED)
    return np.where(extra, terms.PAIR + extra - 1, negated + terms.STEM * is_stem), first


@dataclass(frozen=True)
class _Index:
    words: KeyTable  # from a word's key to its id
    terms: TermIndex
    has_word: Bools  # by column, with one more for any column of another feature set


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Each term is one of `terms.PATTERNS`, in tokens as these rules spell them."""

    names: Sequence[str]
    rules: Rules

    kind: ClassVar = "ngrams"

    def settings(self) -> dict[str, Any]:
        return {"vocabulary": self.names}

    def check(self) -> None:
        """Raises ValueError for a bad list of terms."""
        self._index  # noqa: B018 - building it checks them

    @cached_property
    def _index(self) -> _Index:
        words, first, last = _split(self.names)
        keys = words.keys()
        kinds, first = _kinds(keys, first, last)

        everything = np.concatenate([grammar_of(self.rules).keys, keys])
        first_use = first_uses(everything)
        is_new = first_use == np.arange(len(everything))
        distinct = everything.compress(is_new)
        if len(distinct) > terms.MOST_WORDS:
            raise ValueError("it holds too many words")
        table = KeyTable(distinct)
        ids = (is_new.cumsum() - 1).take(first_use[-len(keys) :]).view(np.uint64)
        is_telling = (words.initials() >= ord("a")) | np.isin(ids, table.find(keys_of(_SIGNS)))

        codes, has_word = ids.take(first), is_telling.take(first)
        for extra in (1, 2):
            longer = (terms.SIZES.take(kinds) > extra).nonzero()[0]
            following = first.take(longer) + extra
            codes[longer] = followed_by(codes.take(longer), ids.take(following), terms.BASE)
            has_word[longer] |= is_telling.take(following)
        for kind in range(len(terms.PATTERNS)):
            if not np.diff(np.sort(codes[kinds == kind])).all():
                raise ValueError("a term occurs twice")
        if not self.rules.read_scores:  # then `/ 10` is all that it knows of a score
            has_word[[n for n, name in enumerate(self.names) if name in ("/ 5", "/ 10")]] = True
        return _Index(table, TermIndex(len(distinct), kinds, codes), np.append(has_word, False))

    def tokenize(self, texts: Texts) -> Tokens:
        tokens = Tokens(texts, self.rules, self._index.words)
        if self.rules.unstretch and len(tokens.buffer.stretches):
            tokens.unstretch(self._index.words)
        return tokens

    def transform(self, tokens: Tokens) -> Matrix:
        """The tokens must be from `tokenize`."""
        index, stems = self._index, None
        if index.terms.has_stems:
            stems = index.words.find(tokens.words.stem_keys(self.rules.stem_bytes))
        return index.terms.transform(tokens, stems)

    def tokens_of(self, tokens: Tokens, entries: Ints) -> tuple[Ints, Ints]:
        """The first and last token of these entries of `transform`'s matrix."""
        return self._index.terms.tokens_of(tokens, entries)

    def knows(self, words: Keys) -> Bools:
        """Which of these words are terms by themselves."""
        index = self._index
        columns = index.terms.columns[terms.WORD].take(index.words.find(words))
        known: Bools = columns < len(self.names)
        return known

    def recognise(self, x: Matrix) -> Bools:
        """Which rows hold a known word. Punctuation, numbers and addresses alone are not enough."""
        if len(x.data) < 1000:
            return self._recognise_in_full(x)
        # The first few words settle nearly every row, which saves a tenth of `predict`'s time.
        first = x.indptr[:-1] + np.arange(_GLANCE)[:, None] * self._index.terms.slots
        first = np.minimum(first, x.indptr[1:] - 1)
        known: Bools = np.logical_or.reduce(self._are_words(x.indices[first], x.data[first]))
        if not known.all():
            known[~known] = self._recognise_in_full(x[~known])
        return known

    def _recognise_in_full(self, x: Matrix) -> Bools:
        return np.logical_or.reduceat(self._are_words(x.indices, x.data), x.indptr[:-1])

    def _are_words(self, columns: Ints, counts: Ints) -> Bools:
        are_words: Bools = np.logical_and(self._index.has_word.take(columns, mode="clip"), counts)
        return are_words
