"""Which words of a sample of reviews are used as nouns, with no parser.

A word is taken for a noun where it follows a determiner or a verdict and ends its phrase ("the
strap broke" does not count, "the strap is" and "great strap." do), and again before a copula.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from revsent.arrays import Bools, Ints, offsets_of, run_starts
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import keys_of
from revsent.topics.lexicon import word_lists
from revsent.topics.mentions import PhraseFinder

_SPELLINGS_SEEN = 15


class Nouns:
    """Counts by word, in the tokenizer's spelling. A compound is two words with a space."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.lists = tokens, word_lists(tokens.rules.language)
        ordered = np.sort(tokens.keys)  # np.unique's inverse would add 5% to `summarize`
        self._keys = ordered.take(run_starts(ordered))
        self._ids = KeyTable(self._keys).find(tokens.keys)
        self.uses: Counter[str] = Counter()
        self.as_noun: Counter[str] = Counter()
        self.judged: Counter[str] = Counter()  # before a copula
        self.is_noun: Bools = np.zeros(len(tokens), bool)  # by token
        self._id_of: dict[str, int] = {}
        if self.lists.nouns:
            self._count_by_pattern()
        else:
            self._count_by_place()

    def among(self, words: Iterable[str]) -> Bools:
        """Which tokens are one of these words."""
        keys = keys_of([self.tokens.rules.fold(word).removesuffix("'") for word in words])
        found: Bools = np.isin(self._keys, keys).take(self._ids)
        return found

    @cached_property
    def is_verdict(self) -> Bools:
        return self.among(self.lists.verdicts)

    @cached_property
    def is_content(self) -> Bools:
        """Words that are neither grammar nor verdicts."""
        is_content: Bools = self.tokens.words.initials() >= ord("a")
        is_content &= ~(self.among(self.lists.grammar) | self.is_verdict)
        is_content[self.tokens.marks] = False
        return is_content

    def _count_by_pattern(self) -> None:
        """Where a token is one character, the language's pattern finds the words."""
        text = self.tokens.texts.data.decode()
        found = Counter(re.findall(self.lists.nouns, text, re.MULTILINE))
        self.as_noun.update({word: count for word, count in found.items() if count > 1})
        matches = PhraseFinder(list(self.as_noun), self.tokens.rules).find(self.tokens)
        self.uses.update(
            dict(zip(self.as_noun, np.bincount(matches.numbers).tolist(), strict=False))
        )

        for word in list(
            self.as_noun
        ):  # a last letter that looks like a particle cuts a word short
            if self.uses[word] > 0.7 * self.uses[word[:-1]]:
                del self.as_noun[word[:-1]]

    def _count_by_place(self) -> None:
        ids, lists, content = self._ids, self.lists, self.is_content
        opens = content & np.roll(self.among(lists.determiners) | self.is_verdict, 1)
        closes = content & ~np.roll(content | self.among("-"), -1)
        is_judged = content & np.roll(self.among(lists.copulas), -1)
        is_graded = content & np.roll(self.among(lists.intensifiers + lists.excess), 1)

        def count(marked: Bools) -> Ints:
            return np.bincount(ids[marked], minlength=len(self._keys))

        uses, graded, judged = count(content), count(is_graded), count(is_judged)
        as_noun = count(opens & closes) + judged
        is_adjective = graded > 0.3 * as_noun
        as_noun[is_adjective] = 0
        self.is_noun = (as_noun > lists.noun_share / 3 * uses).take(ids)
        places = np.empty(len(uses), np.intp)
        places[ids] = np.arange(len(ids))
        used = uses.nonzero()[0]
        words = dict(zip(used.tolist(), self.tokens.spelled(places[used]), strict=True))
        self._id_of = {word: number for number, word in words.items()}
        for counter, counts in ((self.uses, uses), (self.as_noun, as_noun), (self.judged, judged)):
            counter.update(dict(zip(words.values(), counts[used].tolist(), strict=True)))

        # Only a copula shows that "the X Y" is a compound, and not a noun and its verb.
        firsts = ((content & ~is_adjective.take(ids))[:-1] & content[1:]).nonzero()[0]
        pairs = ids.take(firsts) * len(uses) + ids.take(firsts + 1)
        distinct, times = np.unique(
            pairs[opens[firsts] & is_judged[firsts + 1]], return_counts=True
        )
        is_compound = np.isin(pairs, distinct[times > 1])
        is_framed = is_compound & opens[firsts] & closes[firsts + 1]
        for counter, marked in ((self.uses, is_compound), (self.as_noun, is_framed)):
            for pair, total in Counter(pairs[marked].tolist()).items():
                first, second = divmod(pair, len(uses))
                counter[f"{words[first]} {words[second]}"] = total

    @cached_property
    def _places(self) -> tuple[str, Ints, Ints, Ints]:
        """The text, and the start and end of each token in it, by word."""
        order = self._ids.argsort(kind="stable")
        starts, ends = self.tokens.spans()
        text = self.tokens.texts.data.decode()
        return text, starts.take(order), ends.take(order), offsets_of(np.bincount(self._ids))

    def written(self, phrase: str) -> str:
        """With the accents that reviewers give it, where the rules drop them."""
        if not (self.tokens.rules.letters and self._id_of):
            return phrase
        text, starts, ends, offsets = self._places
        words = []
        for word in phrase.split():
            number = self._id_of[word]
            places = range(offsets[number], offsets[number + 1])[:_SPELLINGS_SEEN]
            spellings = Counter(lower(text[starts[place] : ends[place]]) for place in places)
            words.append(spellings.most_common(1)[0][0])
        return " ".join(words)


def lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # which would otherwise leave its dot as a second letter
