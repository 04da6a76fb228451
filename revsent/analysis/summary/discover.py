"""A file's topics: the common ones that it speaks of, and then its own nouns."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from revsent.analysis.summary.common import common_topics, entries_of
from revsent.analysis.summary.nouns import Nouns
from revsent.languages import ENGLISH
from revsent.topics import Topic, plurals

MOST_TOPICS, MOST_WATCHED = 300, 1000
# A subject is used this many times, and this many a review. This share of its uses follow "this".
SUBJECT_USES, SUBJECT_RATE, POINTED_SHARE = 20, 0.1, 0.15


class Found(NamedTuple):
    listed: Sequence[Topic]
    watched: Sequence[Topic] = ()  # single words, which are reported only if their complaints rise
    subjects: Sequence[int] = ()  # places in `listed` of what is being reviewed: the app, the hotel


class _Discovery:
    """The topics of a sample in one language."""

    def __init__(self, nouns: Nouns) -> None:
        self.nouns, self.lists = nouns, nouns.lists
        self.topics: dict[str, list[str]] = {}  # by key, the words of each, with its name first
        self._topic_of: dict[str, list[str]] = {}  # by form
        unwanted = self.lists.fillers + self.lists.verdicts
        self._unwanted = {form for word in unwanted for form in nouns.forms(word)}
        commonest = sorted(+nouns.as_noun, key=lambda word: (-nouns.as_noun[word], word))
        self._candidates = list(filter(self._may_be_topic, commonest[: MOST_TOPICS + MOST_WATCHED]))

        for key, words in common_topics(nouns).items():
            self._add(key, words)
        self._add_nouns()
        self.topics = dict(islice(self.topics.items(), MOST_TOPICS))

    def _may_be_topic(self, word: str) -> bool:
        """Not `cans`, which would count every `can`."""
        nouns, forms = self.nouns, set(plurals(word))
        if not forms.isdisjoint(self.lists.doubtful):
            return nouns.judged[word] >= max(nouns.least, 0.15 * nouns.as_noun[word])
        is_wanted = word not in self._unwanted and forms.isdisjoint(self.lists.grammar)
        return is_wanted and _is_word(word) and word.startswith(self.lists.article)

    def _is_same_word(self, form: str) -> bool:
        """Endings can make another word, which gives itself away by never being a noun."""
        is_noun = self.nouns.as_noun[form] > 0 or self.nouns.uses[form] < 10
        is_grammar = not self.lists.grammar.isdisjoint(plurals(form))
        return is_noun and not is_grammar and form not in self._unwanted

    def _free_forms(self, word: str) -> list[str]:
        return [form for form in self.nouns.forms(word) if form not in self._topic_of]

    def _add(self, key: str, words: list[str]) -> None:
        """A topic of these words, and of their forms that no other topic has."""
        forms = [form for word in words for form in self._free_forms(word)]
        forms = [form for form in forms if form in words or self._is_same_word(form)]
        topic = list(dict.fromkeys([*words, *map(self.nouns.written, forms)]))
        self.topics.setdefault(key, topic)
        self._topic_of |= dict.fromkeys([*forms, *map(self.nouns.tokens.rules.fold, words)], topic)

    def _add_own(self, noun: str) -> None:
        name = self.nouns.written(noun)
        self._add(name, [name])

    def _plain_form(self, word: str) -> str:
        """Where nouns have cases, that of a sentence's subject."""
        forms = [form for form in self._free_forms(word) if form.startswith(self.lists.article)]
        return max([word, *filter(self._is_same_word, forms)], key=self.nouns.judged.__getitem__)

    def _add_nouns(self) -> None:
        """A compound joins the topic of one of its words, or else is a topic by itself."""
        nouns, uses = self.nouns, self.nouns.uses
        compounds = {
            word: word.split()
            for word in self._candidates
            if " " in word and nouns.as_noun[word] >= nouns.least
        }
        # `desk` is no topic where it is mostly `front desk`.
        bound = {last for word, (_, last) in compounds.items() if uses[word] > uses[last] / 2}
        for word in self._candidates:
            is_free = " " not in word and word not in bound and word not in self._topic_of
            if is_free and nouns.is_noun(word):
                self._add_own(self._plain_form(word))
        for compound, (first, last) in compounds.items():
            if compound in self._topic_of:
                continue
            topic = self._topic_of.get(last) or self._topic_of.get(first)
            if topic:
                topic.append(nouns.written(compound))
            elif not {first, last} <= self._unwanted:
                self._add_own(compound)

    def _total(self, counts: Counter[str], topic: list[str]) -> int:
        """Over its single words."""
        forms = {form for word in topic if " " not in word for form in self.nouns.forms(word)}
        return sum(counts[form] for form in forms)

    def watched(self) -> list[Topic]:
        """Each word that is ever a noun, by itself. A new fault starts small, and would be lost
        in a large topic: `speaker` in `sound`."""
        nouns = self.nouns
        watched, taken = [], set[str]()
        for word in self._candidates:
            if " " not in word and word not in taken and nouns.total(nouns.as_noun, word) > 1:
                topic = self._topic_of.get(word)
                uses = nouns.total(nouns.uses, word)
                if not topic or uses <= 0.8 * self._total(nouns.uses, topic):
                    spellings = tuple(map(nouns.written, nouns.forms(word)))
                    watched.append(Topic(nouns.written(word), spellings))
            taken.update(nouns.forms(word))
        return watched[:MOST_WATCHED]

    def subjects(self) -> list[str]:
        """The keys of the topics that name what is being reviewed. Many reviews point to it ("this
        blender"), or else it is a kind of product, and is spoken of more than anything else."""
        nouns, topics = self.nouns, self.topics
        products = {entry.key for entry in entries_of(ENGLISH) if entry.is_product}
        aspects = {entry.key for entry in entries_of(self.lists.language)} - products
        uses = {key: self._total(nouns.uses, words) for key, words in topics.items()}
        least = max(SUBJECT_USES, SUBJECT_RATE * len(nouns.tokens.texts))

        def is_subject(key: str) -> bool:
            is_pointed_to = self._total(nouns.pointed, topics[key]) >= POINTED_SHARE * uses[key]
            return is_pointed_to or (key in products and uses[key] == max(uses.values()))

        # An aspect is never the subject, for all the reviews that say "at this price".
        return [key for key in uses.keys() - aspects if uses[key] >= least and is_subject(key)]


def _is_word(word: str) -> bool:
    """Codes and contractions are no topics, nor are two letters of an alphabet."""
    letters = word.replace(" ", "")
    return letters.isalpha() and len(letters.encode()) > 2 and len(letters) > 1


def discover(samples: Sequence[Nouns], watch: bool) -> Found:
    """From a sample in each of the file's main languages, commonest first. A topic joins an
    earlier language's that has its key, which for a file's own noun is the noun."""
    topics: dict[str, list[str]] = {}  # by name
    name_of: dict[str, str] = {}  # by key or word
    watched: dict[str, Topic] = {}
    subjects: set[str] = set()
    for discovery in map(_Discovery, samples):
        for key, words in discovery.topics.items():
            name = name_of.setdefault(key, words[0])
            topics.setdefault(name, []).extend(words)
        name_of = {word: name for name, words in topics.items() for word in words} | name_of
        subjects.update(name_of[key] for key in discovery.subjects())
        if watch:
            watched |= {word.name: word for word in discovery.watched()}
    return Found(
        [Topic(name, tuple(dict.fromkeys(words))) for name, words in topics.items()],
        [word for name, word in watched.items() if name not in topics],
        [number for number, name in enumerate(topics) if name in subjects],
    )
