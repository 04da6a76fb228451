"""The phrases that set one side of a sample of reviews, such as its complaints, apart."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from revsent.analysis import wordlists
from revsent.analysis.masking import masked
from revsent.arrays import Bools, Floats, Ints, Keys, run_starts, scramble
from revsent.features.ngrams import as_phrase
from revsent.text.corpus import Corpus
from revsent.text.rules import rules_for
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import phrase_keys
from revsent.texts import Texts

LONGEST = 4  # words
SHORTLIST = 1500  # a side's best candidates, among which near-duplicates are merged
QUOTES, QUOTE_WIDTH = 6, 110  # how many passages are offered, and their characters
# The logarithm of how much commoner a phrase is on its side: the least, and the most that counts.
LEAST_LIFT, ENOUGH_LIFT = 0.4, 1.6
_ROW_BITS = 22  # enough for the rows of any sample
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e?s|e|'s)$")


@dataclass(frozen=True)
class Candidate:
    words: tuple[str, ...]
    topics: frozenset[str]  # the stems of the words that name its subject
    key: int
    score: float
    rows: frozenset[int]  # of the sample, on its own side
    places: Ints  # the tokens of the sample at which it starts, on its own side

    @property
    def spelled(self) -> str:
        return as_phrase(" ".join(self.words))


def _stem(word: str) -> str:
    return _ENDING.sub("", word).replace("ll", "l").replace("pp", "p")[:6]


def _content_words(corpus: Corpus) -> set[str]:
    """Those that are not glue. Outside English, the glue is the few words that most reviews use."""
    uses = dict(zip(corpus.words, np.bincount(corpus.ids).tolist(), strict=False))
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
        self.corpus = Corpus.of(texts, rules_for("en"))
        self.row_of = np.arange(len(texts)).repeat(np.diff(self.corpus.offsets))
        content = _content_words(self.corpus)
        self._topics = content - wordlists.VERDICTS
        self._keys, self._places, self._sizes = _candidates(self.corpus, content)

        # With its row in place of a key's low bits, one sort counts each phrase once a review.
        short = self._keys.view(np.int64) >> _ROW_BITS
        pairs = np.sort(short << _ROW_BITS | self.row_of.take(self._places))
        pairs = pairs[run_starts(pairs)]
        self._starts = run_starts(pairs >> _ROW_BITS)
        self._distinct = pairs[self._starts] >> _ROW_BITS
        self._hashed = scramble(short.astype(np.uint64))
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
        return np.where(lift > LEAST_LIFT, reach * np.minimum(lift, ENOUGH_LIFT), 0)

    def _phrase(self, uses: Ints, score: float) -> Candidate:
        places = self._places[uses]
        ids = self.corpus.ids[places[0] : places[0] + self._sizes[uses[0]]]
        words = tuple(self.corpus.words[each] for each in ids.tolist())
        topics = frozenset(map(_stem, self._topics.intersection(words)))
        rows = frozenset(self.row_of[places].tolist())
        return Candidate(words, topics, int(self._keys[uses[0]]), score, rows, places)

    def shortlist(self, side: int) -> list[Candidate]:
        """The phrases that most set this side apart."""
        if not len(self._keys):
            return []
        scores = self._scores(side)
        best = np.flatnonzero(scores)
        best = best[np.argsort(-scores[best], kind="stable")[:SHORTLIST]]
        table = KeyTable(scramble(self._distinct[best].astype(np.uint64)))
        found = table.find(self._hashed)
        uses = np.flatnonzero(found < table.absent)
        found = found[uses]
        mine = np.flatnonzero(self.sides[self.row_of[self._places[uses]]] == side)
        mine = mine[found[mine].argsort(kind="stable")]
        by_phrase = np.split(uses[mine], run_starts(found[mine]))[1:]
        return list(map(self._phrase, by_phrase, scores[best].tolist()))

    def quotations(self, phrase: Candidate) -> list[str]:
        """Short passages round the phrase, from the reviews that need the least cutting."""
        rows = self.row_of[phrase.places]
        picks = np.abs(self.texts.lengths[rows] - 0.8 * QUOTE_WIDTH).argsort(kind="stable")[:QUOTES]
        firsts = (phrase.places - self.corpus.offsets[rows])[picks].tolist()
        return [
            _passage(self.texts[row], first, first + len(phrase.words) - 1)
            for row, first in zip(rows[picks].tolist(), firsts, strict=True)
        ]


def _passage(text: str, first: int, last: int) -> str:
    """The whole words round these tokens of the text."""
    tokens = Tokens(Texts.of([text]), rules_for("en"))
    starts, ends = tokens.spans()
    left = min((starts[first] + ends[last] - QUOTE_WIDTH) // 2, len(text) - QUOTE_WIDTH)
    left = starts[tokens.is_word() & (starts >= left)].min(initial=starts[first]) if left > 0 else 0
    right = ends[ends <= left + QUOTE_WIDTH].max(initial=ends[last])
    text = masked(text)
    passage = "…" * bool(left) + text[left:right] + "…" * bool(text[right:].strip())
    return " ".join(re.sub(r"<br ?/?>", " ", html.unescape(passage)).split())
