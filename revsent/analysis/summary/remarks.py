"""What is said of a topic: "too small", "see-through", "never arrived"."""

import re
from collections import Counter, defaultdict

import numpy as np

from revsent.analysis.summary.nouns import Nouns, follows, lower, precedes
from revsent.arrays import Bools, Floats, Ints
from revsent.classes import NEGATIVE, POSITIVE
from revsent.topics import Topic, plurals
from revsent.topics.feeling import Reading
from revsent.topics.mentions import Matches, topic_finder

REMARKS = 4  # for each side of a topic
MOST_MENTIONS = 500  # of one side of a topic that are looked at
REACH = 6  # tokens from the mention
STEM = 4  # letters; `crashes` and `crashing` are one remark
WEAK_SHARE = 0.6  # of the words, which move a score too little to be a remark
_WORD = r"(?:[^\W\d]|['-]){1,20}"
_REMARK = re.compile(rf"(?![a-z]{{1,2}}$){_WORD}(?: {_WORD}){{0,2}}")


def _commonest(remarks: list[str], name: str) -> list[str]:
    least = max(2, len(remarks) ** 0.5 / 4)  # among many remarks, some repeat by chance
    by_stem = {name.lower()[:STEM]: ""}  # the name says nothing of itself
    for words, count in Counter(remarks).most_common():
        if count >= least and _REMARK.fullmatch(words):
            by_stem.setdefault(words.split()[-1][:STEM], words)
    return list(filter(None, by_stem.values()))[:REMARKS]


def _describing(nouns: Nouns, values: Floats) -> Bools:
    """The strong words that are no verdict, and no noun unless negated."""
    fillers = [form for word in nouns.lists.fillers for form in plurals(word)]
    is_negated = nouns.tokens.negators() != np.arange(len(values))
    describes: Bools = nouns.is_content & ~nouns.among(fillers) & (is_negated | ~nouns.may_be_noun)
    if describes.any():
        strength = np.abs(values)
        describes &= strength >= np.quantile(strength.compress(describes), WEAK_SHARE)
    return describes


def _as_written(nouns: Nouns, words: Ints) -> list[str]:
    """Each with what belongs to it: a negator, `too`, or the other side of a hyphen."""
    tokens, (starts, ends) = nouns.tokens, nouns.spans
    touches = starts == np.roll(ends, 1)
    hyphens = nouns.among("-") & touches & precedes(touches & tokens.is_word())
    first = words - follows(nouns.among(nouns.lists.excess))[words] - 2 * follows(hyphens)[words]
    last = words + 2 * precedes(hyphens)[words]
    negators = tokens.negators()[words]
    starts, ends = starts[np.minimum(first, negators)], ends[np.maximum(last, negators)]
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    return [lower(nouns.text[start:end]).replace("’", "'") for start, end in spans]


def _strongest_words(
    reading: Reading, nouns: Nouns, values: Floats, mentions: Matches, signs: Floats
) -> dict[int, str]:
    """By mention, the word near it that pushes hardest toward its sign, if any does."""
    phrase, steps = reading.windows.unit("phrase", mentions), np.arange(REACH)
    before, after = mentions.starts[:, None] - 1 - steps, mentions.ends[:, None] - 1 + steps
    places = np.hstack([before, after])  # (n_mentions, 2 · REACH)
    counts = (places >= phrase.starts[:, None]) & (places < phrase.ends[:, None])
    counts &= _describing(nouns, values).take(places, mode="clip")
    forces = counts * signs[:, None] * values.take(places, mode="clip")
    pushed = np.flatnonzero(forces.max(axis=1) > 0)
    words = _as_written(nouns, places[pushed, forces.argmax(axis=1)[pushed]])
    return dict(zip(pushed.tolist(), words, strict=True))


def _following_words(
    nouns: Nouns, values: Floats, mentions: Matches, signs: Floats
) -> dict[int, str]:
    """Where a token is one character, the language's pattern finds the word after a mention."""
    pattern, (starts, ends) = re.compile(nouns.lists.remark), nouns.spans
    words = {}
    for number, end in enumerate(mentions.ends.tolist()):
        match = pattern.match(nouns.text, ends[end - 1])
        if match and match[1] not in nouns.lists.grammar:
            value = values[end : starts.searchsorted(match.end())].sum()
            if signs[number] * value > 0:
                words[number] = match[1]
    return words


def remarks_on(
    topics: tuple[Topic, ...], reading: Reading, nouns: Nouns, polarity: Floats
) -> list[dict[str, list[str]]]:
    """For each topic, the commonest remarks of its negative and of its positive mentions.
    `polarity` turns a model's scores into one from bad to good."""
    finder = topic_finder(topics, reading.tokens.rules)
    mentions = finder.find(reading.tokens)
    owners = finder.owners.take(mentions.numbers)
    signs = np.sign(polarity @ reading.scores(mentions))
    sides = 2 * owners + (signs > 0)
    by_side = [np.flatnonzero(sides == side) for side in range(2 * len(topics))]
    some = np.concatenate([own[:: 1 + len(own) // MOST_MENTIONS] for own in by_side])
    mentions, owners, signs = mentions.select(some), owners.take(some), signs.take(some)

    lengths = np.diff(reading.tokens.offsets)
    scale = np.sqrt(lengths).repeat(lengths)  # so that each word counts as in a review of one
    values = scale * (polarity @ reading.parts)
    if nouns.lists.remark:
        words = _following_words(nouns, values, mentions, signs)
    else:
        words = _strongest_words(reading, nouns, values, mentions, signs)

    said: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for mention, word in words.items():
        said[owners[mention], POSITIVE if signs[mention] > 0 else NEGATIVE].append(word)
    return [
        {tone: _commonest(said[number, tone], topic.name) for tone in (NEGATIVE, POSITIVE)}
        for number, topic in enumerate(topics)
    ]
