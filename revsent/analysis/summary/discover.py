"""A file's topics: the common ones of lexicons/topics.txt that it speaks of, and its own nouns."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from revsent.analysis.summary.nouns import Nouns
from revsent.topics import Topic, plurals
from revsent.topics.mentions import TopicFinder
from revsent.wordfiles import lines_of

MOST_TOPICS, MOST_WATCHED = 300, 1000
DOUBTFUL = "?"  # after a word of the lexicon that often means something else


@cache
def common_topics(language: str) -> list[Topic]:
    topics, section = [], ""
    for line in lines_of("topics.txt"):
        if line.startswith("["):
            section = line.strip("[]")
        elif section == language:
            topics.append(Topic.parse(line))
    return topics


class _Discovery:
    def __init__(self, nouns: Nouns) -> None:
        self.nouns, self.lists, self.rules = nouns, nouns.lists, nouns.tokens.rules
        self.least = 2 if len(nouns.tokens) < 100_000 else 3  # times that a noun is seen as one
        self.topics: list[list[str]] = []  # the words of each, its name first
        self.topic_of: dict[str, list[str]] = {}  # by form
        self._forms: dict[str, list[str]] = {}
        unwanted = self.lists.fillers + self.lists.verdicts
        self.unwanted = {
            self.rules.fold(form) for word in unwanted for form in Topic(word).forms(self.lists)
        }

    def forms(self, word: str) -> list[str]:
        """Its forms in the sample."""
        if word not in self._forms:
            folded = dict.fromkeys(map(self.rules.fold, Topic(word).forms(self.lists)))
            self._forms[word] = [form for form in folded if form in self.nouns.uses]
        return self._forms[word]

    def uses(self, word: str) -> int:
        return sum(self.nouns.uses[form] for form in self.forms(word))

    def as_noun(self, word: str) -> int:
        return sum(self.nouns.as_noun[form] for form in self.forms(word))

    def is_noun(self, word: str) -> bool:
        return self.as_noun(word) >= max(self.least, self.lists.noun_share * self.uses(word))

    def _is_same_word(self, form: str) -> bool:
        """Endings can make another word, which gives itself away by never being a noun."""
        is_noun = self.nouns.as_noun[form] > 0 or self.nouns.uses[form] < 10
        return (
            is_noun and form not in self.unwanted and self.lists.grammar.isdisjoint(plurals(form))
        )

    def add(self, words: list[str]) -> None:
        """A topic of these words, and of their forms that no other topic has."""
        forms = [f for word in words for f in self.forms(word) if f not in self.topic_of]
        forms = [form for form in forms if form in words or self._is_same_word(form)]
        topic = list(dict.fromkeys([*words, *map(self.nouns.written, forms)]))
        self.topics.append(topic)
        self.topic_of |= dict.fromkeys([*forms, *map(self.rules.fold, words)], topic)

    def _reviews_with(self, words: Iterable[str]) -> dict[str, set[int]]:
        words, tokens = list(words), self.nouns.tokens
        finder = TopicFinder(list(map(Topic, words)), self.rules)
        matches = finder.find(tokens)
        rows = tokens.offsets.searchsorted(matches.starts, "right")
        owners = finder.owners.take(matches.numbers)
        cuts = np.bincount(owners, minlength=len(words)).cumsum()
        by_word = np.split(rows.take(owners.argsort()), cuts)
        return {word: set(own.tolist()) for word, own in zip(words, by_word, strict=False)}

    def add_common(self) -> None:
        """A doubtful word joins the topic that shares most reviews with it, if that topic is
        spoken of often enough without it: `server` is staff in a restaurant, and not in a game."""
        lines = [(topic.name, *topic.words) for topic in common_topics(self.lists.language)]
        reviews = self._reviews_with({w.removesuffix(DOUBTFUL) for line in lines for w in line})
        sure = [[word for word in line if not word.endswith(DOUBTFUL)] for line in lines]
        sure = [words if self._is_meant(words, reviews) else [] for words in sure]
        reach = [set[int]().union(*map(reviews.__getitem__, words)) for words in sure]

        claims: dict[str, list[tuple[float, int]]] = {}
        for number, line in enumerate(lines):
            for word in (word[:-1] for word in line if word.endswith(DOUBTFUL)):
                if sure[number] and len(reach[number]) >= len(reviews[word]) / 2:
                    overlap = len(reach[number] & reviews[word]) / len(reach[number]) ** 0.5
                    claims.setdefault(word, []).append((overlap, number))
        for word, claimants in claims.items():
            sure[max(claimants)[1]].append(word)
        for words in filter(None, sure):
            self.add(self._named(words, reviews))

    def _is_meant(self, words: list[str], reviews: dict[str, set[int]]) -> bool:
        """Not where it rests on a name that is seldom a noun here: "can't wait", "in order to"."""
        name, counts = words[0], [len(reviews[word]) for word in words]
        rests_on_name = counts[0] > sum(counts) / 2 and self.uses(name) >= 20
        is_idiom = self.as_noun(name) < self.lists.noun_share / 3 * self.uses(name)
        return sum(counts) >= 2 and not (rests_on_name and is_idiom and not self.lists.nouns)

    def _named(self, words: list[str], reviews: dict[str, set[int]]) -> list[str]:
        """The lexicon's name stands unless the file much prefers another noun."""
        nouns = [word for word in words if self.is_noun(word)]
        name = max(nouns, key=self.as_noun, default=words[0])
        if len(reviews[name]) <= 3 * len(reviews[words[0]]):
            name = words[0]
        return [name, *words]

    def _may_be_topic(self, word: str) -> bool:
        """Not `cans`, which would count every `can`."""
        forms = set(plurals(word))
        if not forms.isdisjoint(self.lists.doubtful):
            return self.nouns.judged[word] >= max(self.least, 0.15 * self.nouns.as_noun[word])
        return _is_word(word) and word not in self.unwanted and forms.isdisjoint(self.lists.grammar)

    def _candidates(self) -> list[str]:
        """Those most often seen as nouns first."""
        as_noun = self.nouns.as_noun
        commonest = sorted(+as_noun, key=lambda word: (-as_noun[word], word))
        return list(filter(self._may_be_topic, commonest[: MOST_TOPICS + MOST_WATCHED]))

    def add_nouns(self) -> None:
        """A compound joins the topic of one of its words, or else is a topic by itself."""
        as_noun, uses = self.nouns.as_noun, self.nouns.uses
        candidates = self._candidates()
        compounds = [word for word in candidates if " " in word and as_noun[word] >= self.least]
        heads = {compound: compound.split()[1] for compound in compounds}
        bound = {head for compound, head in heads.items() if uses[compound] > uses[head] / 2}
        for word in candidates:  # `desk` is no topic where it is mostly `front desk`
            is_free = " " not in word and word not in bound and word not in self.topic_of
            if is_free and self.is_noun(word):
                forms = [form for form in self.forms(word) if form not in self.topic_of]
                subject = max(
                    [word, *filter(self._is_same_word, forms)], key=self.nouns.judged.__getitem__
                )
                self.add([self.nouns.written(subject)])  # named in its plain case
        for compound in (word for word in compounds if word not in self.topic_of):
            first, last = compound.split()
            topic = self.topic_of.get(last) or self.topic_of.get(first)
            if topic:
                topic.append(self.nouns.written(compound))
            elif not {first, last} <= self.unwanted:
                self.add([self.nouns.written(compound)])

    def watched(self) -> list[Topic]:
        """Each word that is ever a noun, by itself. A new fault starts small, and would be lost
        in a large topic: `speaker` in `sound`."""
        watched, taken = [], set[str]()
        for word in self._candidates():
            forms = self.forms(word)
            topic = self.topic_of.get(word, [])
            is_topic = topic and sum(map(self.nouns.uses.__getitem__, forms)) > 0.8 * self._size(
                topic
            )
            if " " not in word and word not in taken and not is_topic and self.as_noun(word) > 1:
                spellings = tuple(map(self.nouns.written, forms))
                watched.append(Topic(self.nouns.written(word), spellings))
            taken.update(forms)
        return watched[:MOST_WATCHED]

    def _size(self, topic: list[str]) -> int:
        """The uses of its single words."""
        forms = {form for word in topic if " " not in word for form in self.forms(word)}
        return sum(self.nouns.uses[form] for form in forms)


def _is_word(word: str) -> bool:
    """Codes and contractions are no topics, nor are two letters of an alphabet."""
    letters = word.replace(" ", "")
    return letters.isalpha() and len(letters.encode()) > 2 and len(letters) > 1


def discover(samples: Iterable[Nouns], watch: bool) -> tuple[list[Topic], list[Topic]]:
    """The topics, and if asked the words to watch for changes, from a sample in each of the file's
    main languages. Topics with one name are joined."""
    topics: dict[str, list[str]] = {}
    watched: dict[str, Topic] = {}
    for nouns in samples:
        discovery = _Discovery(nouns)
        discovery.add_common()
        discovery.add_nouns()
        for words in discovery.topics[:MOST_TOPICS]:
            topics.setdefault(words[0], []).extend(words)
        if watch:
            watched |= {word.name: word for word in discovery.watched()}
    joined = [Topic(name, tuple(dict.fromkeys(words))) for name, words in topics.items()]
    return joined, [word for name, word in watched.items() if name not in topics]
