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
from revsent.topics import Topic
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
        self.pointed: Counter[str] = Counter()  # after "this"
        self.least = 2 if len(tokens) < 100_000 else 3  # times that a noun is seen as one
        self.may_be_noun: Bools = np.zeros(len(tokens), bool)  # by token
        self._forms: dict[str, list[str]] = {}
        self._id_of: dict[str, int] = {}
        if self.lists.nouns:
            self._count_by_pattern()
        else:
            self._count_by_place()

    def forms(self, word: str) -> list[str]:
        """Its forms in the sample."""
        if word not in self._forms:
            folded = dict.fromkeys(map(self.tokens.rules.fold, Topic(word).forms(self.lists)))
            self._forms[word] = [form for form in folded if form in self.uses]
        return self._forms[word]

    def total(self, counts: Counter[str], word: str) -> int:
        """Over its forms."""
        return sum(counts[form] for form in self.forms(word))

    def is_noun(self, word: str) -> bool:
        least = max(self.least, self.lists.noun_share * self.total(self.uses, word))
        return self.total(self.as_noun, word) >= least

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
        found = Counter(re.findall(self.lists.nouns, self.text, re.MULTILINE))
        self.as_noun.update({word: count for word, count in found.items() if count > 1})
        matches = PhraseFinder(list(self.as_noun), self.tokens.rules).find(self.tokens)
        uses = np.bincount(matches.numbers).tolist()
        self.uses.update(dict(zip(self.as_noun, uses, strict=False)))
        for word in list(self.as_noun):
            cut_short = word[:-1]  # by a last letter that looks like a particle
            if self.uses[word] > 0.7 * self.uses[cut_short]:
                del self.as_noun[cut_short]

    def _count(self, marked: Bools) -> Ints:
        """The marked tokens of each word."""
        return np.bincount(self._ids.compress(marked), minlength=len(self._keys))

    def _count_by_place(self) -> None:
        lists, content = self.lists, self.is_content
        opens = content & follows(self.among(lists.determiners) | self.is_verdict)
        closes = content & ~precedes(content | self.among("-"))
        is_judged = content & precedes(self.among(lists.copulas))
        is_graded = content & follows(self.among(lists.intensifiers + lists.excess))
        is_pointed = content & follows(self.among(lists.demonstratives))

        uses, judged = self._count(content), self._count(is_judged)
        as_noun = self._count(opens & closes) + judged
        is_adjective = self._count(is_graded) > 0.3 * as_noun
        as_noun[is_adjective] = 0
        self.may_be_noun = (as_noun > lists.noun_share / 3 * uses).take(self._ids)

        words = self._spelled(uses.nonzero()[0])
        self._id_of = {word: number for number, word in words.items()}

        def by_word(counts: Ints) -> Counter[str]:
            used = counts.nonzero()[0]
            names = map(words.__getitem__, used.tolist())
            return Counter(dict(zip(names, counts[used].tolist(), strict=True)))

        self.uses, self.as_noun, self.judged = by_word(uses), by_word(as_noun), by_word(judged)
        self.pointed = by_word(self._count(is_pointed))

        # Only a copula shows that "the X Y" is a compound, and not a noun and its verb.
        firsts = np.flatnonzero(content & ~is_adjective.take(self._ids) & precedes(content))
        pairs = self._ids.take(firsts) * len(uses) + self._ids.take(firsts + 1)
        shown = Counter(pairs[opens[firsts] & is_judged[firsts + 1]].tolist())
        is_compound = np.isin(pairs, [pair for pair, times in shown.items() if times > 1])
        is_framed = is_compound & opens[firsts] & closes[firsts + 1]
        for counter, marked in ((self.uses, is_compound), (self.as_noun, is_framed)):
            for pair, total in Counter(pairs[marked].tolist()).items():
                first, second = divmod(pair, len(uses))
                counter[f"{words[first]} {words[second]}"] = total

    def _spelled(self, ids: Ints) -> dict[int, str]:
        places = np.empty(len(self._keys), np.intp)  # of any one token of each word
        places[self._ids] = np.arange(len(self._ids))
        return dict(zip(ids.tolist(), self.tokens.spelled(places[ids]), strict=True))

    @cached_property
    def text(self) -> str:
        return self.tokens.texts.data.decode()

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends in `text`."""
        return self.tokens.spans()

    @cached_property
    def _tokens_by_word(self) -> tuple[Ints, Ints]:
        """The tokens in the order of their words, and where each word's begin."""
        return self._ids.argsort(kind="stable"), offsets_of(np.bincount(self._ids))

    def _usual_spelling(self, word: str) -> str:
        (starts, ends), (order, offsets) = self.spans, self._tokens_by_word
        number = self._id_of[word]
        some = order[offsets[number] : offsets[number + 1]][:_SPELLINGS_SEEN].tolist()
        spellings = Counter(lower(self.text[starts[token] : ends[token]]) for token in some)
        return spellings.most_common(1)[0][0]

    def written(self, phrase: str) -> str:
        """With the accents that reviewers give it, where the rules drop them."""
        if not (self.tokens.rules.letters and self._id_of):
            return phrase
        return " ".join(map(self._usual_spelling, phrase.split()))


def follows(marked: Bools) -> Bools:
    """Which tokens come just after a marked one."""
    return np.roll(marked, 1)


def precedes(marked: Bools) -> Bools:
    """Which tokens come just before a marked one."""
    return np.roll(marked, -1)


def lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # which would otherwise leave its dot as a second letter
