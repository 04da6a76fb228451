"""The words that a language's rules name, and what they do to the words round them.

They take the lowest word ids, so one comparison finds them all, and their roles are arrays by id.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from revsent.arrays import Ints, Keys, ranges
from revsent.text.cleaning import MOVED
from revsent.text.markup import STAND_INS
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.words import followed_by, keys_of

# Roles. Each but OTHER, which is only there to be respelled, stops the reach of a negator.
TEXT_END, SENTENCE_END, CONTRAST, PAUSE, NEGATOR, OTHER = range(6)
GAP = "…"  # in a spelling or a term, for any few words
IDIOM_REACH = 8  # tokens in which an idiom's last word must come

_CONTROL_BYTES = {chr(byte): name for name, byte in (STAND_INS | MOVED).items() if name}


class Grammar:
    """A language's rules as arrays by word id."""

    def __init__(self, rules: Rules) -> None:
        def listed(words: str) -> list[str]:
            return rules.fold(words).split()

        after = dict.fromkeys(listed(rules.negators), rules.negator_reach)
        after |= dict.fromkeys(listed(rules.wishes), rules.wish_reach)
        before = dict.fromkeys(listed(rules.trailing_negators), rules.trailing_reach)
        roles = {"\n": TEXT_END}
        roles |= dict.fromkeys(listed(rules.pauses), PAUSE)
        roles |= dict.fromkeys(listed(rules.sentence_ends), SENTENCE_END)
        roles |= dict.fromkeys(listed(rules.contrasts), CONTRAST)
        roles |= dict.fromkeys([*after, *before], NEGATOR)

        spellings: dict[tuple[str, ...], str] = {}
        spellings |= {(byte,): name for byte, name in _CONTROL_BYTES.items()}
        for usual, others in rules.spellings.items():
            spellings |= {tuple(listed(other)): "".join(listed(usual)) for other in others}
        if not all(spellings) or not all(spellings.values()):
            raise ValueError('the rule "spellings" holds an empty word')
        firsts = dict.fromkeys(words[0] for words in spellings)

        self.words = list(dict.fromkeys([*roles, *spellings.values(), *firsts]))
        self.keys = keys_of(self.words)
        if len(set(self.keys.tolist())) != len(self.words):
            raise ValueError("the rules hold a word that is not one")
        self.roles = np.array([roles.get(word, OTHER) for word in self.words], np.uint8)
        self.reach_after = np.array([after.get(word, 0) for word in self.words])
        self.reach_before = np.array([before.get(word, 0) for word in self.words])
        self.has_trailing = bool(before)

        ids = {word: number for number, word in enumerate(self.words)}
        self._usual = np.array([ids[spellings.get((word,), word)] for word in self.words])
        phrases = {words: ids[usual] for words, usual in spellings.items() if len(words) > 1}
        self._idioms = _Idioms(phrases)
        self._may_change = np.array([word in firsts for word in self.words])

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys)

    def respell(self, keys: Keys, ids: Ints) -> Ints:
        """Give other spellings the usual one's key and id. Returns where the grammar words are."""
        places = (ids < len(self.words)).nonzero()[0]
        self._respell(keys, ids, places.compress(self._may_change.take(ids.take(places))))
        return places

    def _respell(self, keys: Keys, ids: Ints, places: Ints) -> None:
        if not len(places):
            return
        usual = self._usual.take(ids.take(places))
        ids[places], keys[places] = usual, self.keys.take(usual)
        for place, respelled in self._idioms.find(keys, ids, places, self.roles):
            ids[place], keys[place] = respelled, self.keys[respelled]


class _Idioms:
    """Spellings of more than one word. The first is respelled, and the others stay as they are:
    `could have` → `could've have`, and `can't praise … enough` → `can praise … enough`."""

    def __init__(self, phrases: dict[tuple[str, ...], int]) -> None:
        by_pair: dict[tuple[str, ...], list[tuple[int | None, int]]] = {}
        last_keys = keys_of([words[-1] for words in phrases]).tolist()
        for (words, usual), last in zip(phrases.items(), last_keys, strict=True):
            by_pair.setdefault(words[:2], []).append((last if GAP in words else None, usual))
        firsts, seconds = (keys_of([pair[n] for pair in by_pair]) for n in (0, 1))
        self._pairs = KeyTable(followed_by(firsts, seconds))
        self._endings = list(by_pair.values())

    def find(self, keys: Keys, ids: Ints, places: Ints, roles: Ints) -> list[tuple[int, int]]:
        """Those of these places at which an idiom begins, each with its first word's new id."""
        pairs = self._pairs.find(followed_by(keys.take(places), keys.take(places + 1)))
        matches = (pairs < self._pairs.absent).nonzero()[0]
        return [
            (place, usual)
            for place, pair in zip(places[matches].tolist(), pairs[matches].tolist(), strict=True)
            for last, usual in self._endings[pair]
            if last is None or last in _rest_of_clause(keys, ids, roles, place + 1)
        ]


def _rest_of_clause(keys: Keys, ids: Ints, roles: Ints, start: int) -> Iterator[int]:
    reach = slice(start, start + IDIOM_REACH)
    for key, number in zip(keys[reach].tolist(), ids[reach].tolist(), strict=True):
        if number < len(roles) and roles[number] != OTHER:
            return
        yield key


@lru_cache(64)
def grammar_of(rules: Rules) -> Grammar:
    """Raises ValueError for rules that name impossible words."""
    return Grammar(rules)


class Clauses:
    """The word ids of a batch of texts, in one row. Each text closes with an end token.

    text     not  bad  !  ⏎  fine  ⏎
    marks     0        2  3        5      the words with a role
    offsets   0               4       6
    """

    def __init__(self, ids: Ints, grammar: Grammar, places: Ints | None = None) -> None:
        """`places` are those of the grammar words, if they are known already."""
        self.ids, self.grammar = ids, grammar
        places = (ids < len(grammar)).nonzero()[0] if places is None else places
        roles = grammar.roles.take(ids.take(places))
        active = (roles != OTHER).nonzero()[0]
        self.marks: Ints = places.take(active)
        self.roles: Ints = roles.take(active)
        ends = self.marks.compress(self.roles == TEXT_END)
        self.offsets = np.zeros(len(ends) + 1, np.intp)
        self.offsets[1:] = ends + 1

    def __len__(self) -> int:
        return len(self.ids)

    def scopes(self) -> tuple[Ints, Ints, Ints]:
        """Each negator, and the start and end of the words in its reach, up to the next mark."""
        numbers = (self.roles == NEGATOR).nonzero()[0]
        if not len(numbers):
            return numbers, numbers, numbers
        negators = self.marks.take(numbers)
        ids = self.ids.take(negators)
        starts = negators + 1
        ends = np.minimum(self.marks.take(numbers + 1), starts + self.grammar.reach_after.take(ids))
        if not self.grammar.has_trailing:
            return negators, starts, ends
        clause_starts = np.append(0, self.marks + 1).take(numbers)
        earlier = np.maximum(clause_starts, negators - self.grammar.reach_before.take(ids))
        return np.tile(negators, 2), np.append(starts, earlier), np.append(ends, negators)

    def negated(self) -> Ints:
        """The words within reach of a negator."""
        _, starts, ends = self.scopes()
        return ranges(starts, ends) if len(starts) else starts

    def negators(self) -> Ints:
        """For each token, the negator that reaches it, or else the token itself."""
        negators, starts, ends = self.scopes()
        by_token = np.arange(len(self))
        by_token[ranges(starts, ends)] = negators.repeat(ends - starts)
        return by_token

    def conceded(self) -> tuple[Ints, Ints]:
        """The ranges from the start of a sentence to its last `but`."""
        kept = (self.roles <= CONTRAST).nonzero()[0]
        is_contrast = self.roles.take(kept) == CONTRAST
        last = (is_contrast[:-1] > is_contrast[1:]).nonzero()[0]
        if not len(last):
            return last, last
        before = (is_contrast[:-1] < is_contrast[1:]).nonzero()[0]
        starts = self.marks.take(kept.take(before)) + 1
        if is_contrast[0]:
            starts = np.concatenate([[0], starts])
        return starts, self.marks.take(kept.take(last))
