"""The common topics of lexicons/topics.txt that a sample of reviews speaks of."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from revsent.analysis.summary.nouns import Nouns
from revsent.topics import Topic
from revsent.topics.mentions import TopicFinder
from revsent.wordfiles import lines_of

DOUBTFUL, PRODUCT = "?", "*"  # the lexicon explains both

Reviews = dict[str, set[int]]  # those that have each word


class Entry(NamedTuple):
    """A line of the lexicon."""

    key: str  # its English name, which joins it to the same topic in other languages
    sure: list[str]  # its name comes first
    doubtful: list[str]
    is_product: bool


def _entry(line: str) -> Entry:
    key, _, rest = line.removeprefix(PRODUCT).rpartition(" = ")
    topic = Topic.parse(rest)
    sure = [word for word in (topic.name, *topic.words) if not word.endswith(DOUBTFUL)]
    doubtful = [word.removesuffix(DOUBTFUL) for word in topic.words if word.endswith(DOUBTFUL)]
    return Entry(key or topic.name, sure, doubtful, line.startswith(PRODUCT))


@cache
def entries_of(language: str) -> list[Entry]:
    entries, section = [], ""
    for line in lines_of("topics.txt"):
        if line.startswith("["):
            section = line.strip("[]")
        elif section == language:
            entries.append(_entry(line))
    return entries


def _reviews_with(words: list[str], nouns: Nouns) -> Reviews:
    finder = TopicFinder(list(map(Topic, words)), nouns.tokens.rules)
    matches = finder.find(nouns.tokens)
    rows = nouns.tokens.offsets.searchsorted(matches.starts, "right")
    owners = finder.owners.take(matches.numbers)
    cuts = np.bincount(owners, minlength=len(words)).cumsum()
    by_word = np.split(rows.take(owners.argsort()), cuts[:-1])
    return {word: set(own.tolist()) for word, own in zip(words, by_word, strict=False)}


def _is_meant(entry: Entry, reviews: Reviews, nouns: Nouns) -> bool:
    """Not where it rests on a name that is seldom a noun here: "can't wait", "in order to"."""
    name, counts = entry.sure[0], [len(reviews[word]) for word in entry.sure]
    uses = nouns.total(nouns.uses, name)
    rests_on_name = counts[0] > sum(counts) / 2 and uses >= 20
    is_idiom = nouns.total(nouns.as_noun, name) < nouns.lists.noun_share / 3 * uses
    return sum(counts) >= 2 and not (rests_on_name and is_idiom and not nouns.lists.nouns)


def _with_doubtful_words(entries: list[Entry], reviews: Reviews) -> list[list[str]]:
    """A doubtful word joins the topic that shares most reviews with it, if that topic is spoken of
    often enough without it: `server` is staff in a restaurant, and not in a game."""
    claims: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    for number, entry in enumerate(entries):
        reach = set[int]().union(*(reviews[word] for word in entry.sure))
        for word in entry.doubtful:
            if len(reach) >= len(reviews[word]) / 2:
                overlap = len(reach & reviews[word]) / len(reach) ** 0.5
                claims[word].append((overlap, number))
    words = [list(entry.sure) for entry in entries]
    for word, claimants in claims.items():
        _, winner = max(claimants)
        words[winner].append(word)
    return words


def _name(words: list[str], reviews: Reviews, nouns: Nouns) -> str:
    """The lexicon's name stands unless the file much prefers another noun."""
    usual = words[0]
    rivals = filter(nouns.is_noun, words)
    rival = max(rivals, key=lambda word: nouns.total(nouns.as_noun, word), default=usual)
    return rival if len(reviews[rival]) > 3 * len(reviews[usual]) else usual


def common_topics(nouns: Nouns) -> dict[str, list[str]]:
    """By key, the words of each, with its name first."""
    entries = entries_of(nouns.lists.language)
    every_word = dict.fromkeys(word for entry in entries for word in entry.sure + entry.doubtful)
    reviews = _reviews_with(list(every_word), nouns)
    meant = [entry for entry in entries if _is_meant(entry, reviews, nouns)]
    return {
        entry.key: [_name(words, reviews, nouns), *words]
        for entry, words in zip(meant, _with_doubtful_words(meant, reviews), strict=True)
    }
