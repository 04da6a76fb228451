"""The phrases that set one side of a sample of reviews, such as its complaints, apart."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from revsent.analysis import wordlists
from revsent.arrays import Bools, Floats, Ints, Keys, run_starts, scramble
from revsent.reviews import Texts
from revsent.text.corpus import Corpus
from revsent.text.keys import SievedTable, phrase_keys
from revsent.text.tokens import Tokenized

LONGEST = 4  # words
SHORTLIST = 800  # a side's best candidates, among which near-duplicates are merged
LONE_WORD = 0.35  # how much a single word's score counts: `bag` says less than `lost my bag`
LEAST_LIFT = 0.4  # a phrase must be about half as common again on its side as elsewhere
_ROW_BITS = 22  # enough for the rows of any sample
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e?s|e|'s)$")


@dataclass
class Theme:
    """A phrase, and the near-duplicates that have joined it."""

    words: tuple[str, ...]
    topics: frozenset[str]  # the stems of the words that name its subject
    keys: list[int]
    rows: set[int] = field(repr=False)  # of the sample, on its own side
    places: Ints = field(repr=False)  # where in the sample the phrase itself starts, on its side


def _stem(word: str) -> str:
    return _ENDING.sub("", word).replace("ll", "l").replace("pp", "p")


def _content_words(corpus: Corpus) -> set[str]:
    """Those that are not glue. Outside English, the glue is the few words that most reviews use."""
    uses = dict(zip(corpus.words, np.bincount(corpus.ids).tolist(), strict=True))
    is_english = sum(uses.get(word, 0) for word in wordlists.GLUE) > len(corpus.ids) / 6
    most = len(corpus.ids) if is_english else max(len(corpus.ids) / 120, 40)
    return {word for word, n in uses.items() if word[0].isalpha() and n <= most} - wordlists.GLUE


def _candidates(corpus: Corpus, content: set[str]) -> tuple[Keys, Ints, Ints]:
    """The key, place and size of every phrase that could name a subject."""

    def marked(test: Callable[[str], bool]) -> Bools:
        return np.array(list(map(test, corpus.words)), bool).take(corpus.ids)

    wordy, is_content = marked(lambda word: word[0].isalnum()), marked(content.__contains__)
    is_topic = is_content & ~marked(wordlists.VERDICTS.__contains__)
    opens = is_content | marked(wordlists.OPENERS.__contains__)
    closes = is_content | (marked(wordlists.CLOSERS.__contains__) & np.roll(is_content, 1))

    keys, places, whole, has_topic = [], [], wordy, is_topic
    for extra, phrases in enumerate(phrase_keys(corpus.keys.take(corpus.ids), LONGEST)):
        if extra:
            whole, has_topic = whole[:-1] & wordy[extra:], has_topic[:-1] | is_topic[extra:]
        places.append(np.flatnonzero(whole & has_topic & opens[: len(whole)] & closes[extra:]))
        keys.append(phrases.take(places[-1]))
    sizes = np.arange(1, LONGEST + 1, dtype=np.uint8).repeat(list(map(len, keys)))
    return np.concatenate(keys), np.concatenate(places), sizes


class Sample:
    """Reviews from each side, and the phrases in them."""

    def __init__(self, texts: Texts, sides: Ints) -> None:
        self.texts, self.sides = texts, sides
        self.corpus = Corpus(map(Tokenized, texts.batches()), len(texts.data))
        self.row_of = np.arange(len(texts)).repeat(np.diff(self.corpus.offsets))
        content = _content_words(self.corpus)
        self._topics = content - wordlists.VERDICTS
        self._keys, self._places, self._sizes = _candidates(self.corpus, content)

        # With its row in place of a key's low bits, one sort counts each phrase once a review.
        self._short = self._keys.view(np.int64) >> _ROW_BITS
        pairs = np.sort(self._short << _ROW_BITS | self.row_of.take(self._places))
        pairs = pairs[run_starts(pairs)]
        self._starts = run_starts(pairs >> _ROW_BITS)
        self._distinct = pairs[self._starts] >> _ROW_BITS
        self._pair_sides = sides.take(pairs & (1 << _ROW_BITS) - 1)

    def _scores(self, side: int) -> Floats:
        """Each phrase's reach on this side, times the logarithm of how much commoner it is here."""
        own = np.add.reduceat(self._pair_sides == side, self._starts, dtype=np.intp)
        reach: Floats = np.sqrt(own) * (own >= 2)
        share = np.mean(self.sides[self.row_of] == side)  # by words, since complaints run longer
        if share in (0, 1):
            return reach
        rest = np.diff(self._starts, append=len(self._pair_sides)) - own
        lift = np.log((own / share + 3) / (rest / (1 - share) + 3))
        return np.where(lift > LEAST_LIFT, reach * lift, 0)

    def _theme(self, uses: Ints) -> Theme:
        places = self._places[uses]
        ids = self.corpus.ids[places[0] : places[0] + self._sizes[uses[0]]]
        words = tuple(self.corpus.words[each] for each in ids.tolist())
        topics = frozenset(map(_stem, self._topics.intersection(words)))
        rows = set(self.row_of[places].tolist())
        return Theme(words, topics, [int(self._keys[uses[0]])], rows, places)

    def shortlist(self, side: int) -> list[Theme]:
        """The phrases that most set this side apart, best first."""
        if not len(self._keys):
            return []
        scores = self._scores(side)
        best = np.flatnonzero(scores)
        best = best[np.argsort(-scores[best], kind="stable")[:SHORTLIST]]
        table = SievedTable(scramble(self._distinct[best].astype(np.uint64)))
        uses, found = table.search(scramble(self._short.astype(np.uint64)))
        mine = np.flatnonzero(self.sides[self.row_of[self._places[uses]]] == side)
        mine = mine[found[mine].argsort(kind="stable")]
        themes = map(self._theme, np.split(uses[mine], run_starts(found[mine]))[1:])
        ranked = [
            (-score * (LONE_WORD if len(theme.words) == 1 else 1), theme.words, theme)
            for score, theme in zip(scores[best].tolist(), themes, strict=True)
        ]
        return [theme for *_, theme in sorted(ranked, key=lambda entry: entry[:2])]

    def quotation(self, theme: Theme, width: int = 110) -> tuple[str, str]:
        """The phrase, and a short quotation from a review of about that size."""
        rows = self.row_of[theme.places]
        pick = int(np.abs(self.texts.lengths[rows] - width * 0.8).argmin())
        text, first = self.texts[rows[pick]], theme.places[pick] - self.corpus.offsets[rows[pick]]
        starts, ends = Tokenized(Texts.of([text])).spans()
        start, end = int(starts[first]), int(ends[first + len(theme.words) - 1])
        left = min((start + end - width) // 2, len(text) - width, start)
        left = int(starts[starts.searchsorted(left)]) if left > 0 else 0
        right = int(ends[ends <= left + width].max(initial=end))
        quote = "…" * (left > 0) + text[left:right] + "…" * bool(text[right:].strip())
        space = " " if " " in text[start:end] or text[start:end].isascii() else ""
        return space.join(theme.words), " ".join(re.sub(r"<br ?/?>", " ", quote).split())
