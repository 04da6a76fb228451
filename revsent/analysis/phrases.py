"""The phrases that set one side of a file, such as its complaints, apart from the rest."""

import re
from dataclasses import dataclass, field

import numpy as np

from revsent.analysis import wordlists
from revsent.arrays import Bools, Ints, run_starts, scramble
from revsent.reviews import Texts
from revsent.text.corpus import Corpus
from revsent.text.keys import SievedTable, phrase_keys
from revsent.text.tokens import Tokenized, Tokens

LONGEST = 4  # words
SHORTLIST = 400  # a side's best candidates, among which near-duplicates are merged
LONE_WORD = 0.35  # how much a single word's score counts: `bag` says less than `lost my bag`
_ROW_BITS = np.uint64(22)
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e?s|e|'s)$")


@dataclass
class Theme:
    """A phrase and its near-duplicates."""

    words: tuple[str, ...]
    topics: frozenset[str]
    keys: list[int]
    rows: set[int] = field(repr=False)  # of the sample, on its own side
    places: Ints = field(repr=False)  # where in the sample the phrase itself starts, on its side


def _stem(word: str) -> str:
    return _ENDING.sub("", word).replace("ll", "l").replace("pp", "p")


class Sample:
    """Reviews from each side, and every phrase in them that could name a subject."""

    def __init__(self, texts: Texts, sides: Ints) -> None:
        self.texts, self.sides = texts, sides
        self.corpus = corpus = Corpus(map(Tokenized, texts.batches()), len(texts.data))
        self.row_of = np.arange(len(texts)).repeat(np.diff(corpus.offsets))

        def marked(flags: list[bool]) -> Bools:
            return np.array(flags, bool).take(corpus.ids)

        # In any language, the few words that most reviews use are glue.
        uses = np.bincount(corpus.ids, minlength=len(corpus.words))
        common = (uses > max(len(corpus.ids) / 120, 40)).tolist()
        english = (
            sum(
                n
                for word, n in zip(corpus.words, uses.tolist(), strict=True)
                if word in wordlists.GLUE
            )
            > len(corpus.ids) / 6
        )
        self.is_content = [
            word[0].isalpha() and word not in wordlists.GLUE and (english or not often)
            for word, often in zip(corpus.words, common, strict=True)
        ]
        content = marked(self.is_content)
        wordy = marked([word[0].isalnum() for word in corpus.words])
        topic = content & marked([word not in wordlists.VERDICTS for word in corpus.words])
        opens = content | marked([word in wordlists.OPENERS for word in corpus.words])
        closes = content | (
            marked([word in wordlists.CLOSERS for word in corpus.words]) & np.roll(content, 1)
        )

        keys, places, sizes, whole, has_topic = [], [], [], wordy, topic
        for extra, phrases in enumerate(phrase_keys(corpus.keys.take(corpus.ids), LONGEST)):
            if extra:
                whole, has_topic = whole[:-1] & wordy[extra:], has_topic[:-1] | topic[extra:]
            places.append((whole & has_topic & opens[: len(whole)] & closes[extra:]).nonzero()[0])
            keys.append(phrases.take(places[-1]))
            sizes.append(np.full(len(places[-1]), extra + 1, np.uint8))
        self.keys, self.places, self.sizes = map(np.concatenate, (keys, places, sizes))

        # Sorting (phrase, row) as one number counts each phrase once a review.
        self._short = self.keys >> _ROW_BITS
        pairs = np.sort(self._short << _ROW_BITS | self.row_of.take(self.places).astype(np.uint64))
        pairs = pairs[run_starts(pairs)]
        self._starts = run_starts(pairs >> _ROW_BITS)
        self._distinct = pairs[self._starts] >> _ROW_BITS
        self._pair_sides = sides.take(
            (pairs & (np.uint64(1) << _ROW_BITS) - np.uint64(1)).astype(np.intp)
        )

    def _shortlist(self, side: int) -> list[tuple[float, Theme]]:
        """Phrases by their reach on this side, times the logarithm of how much commoner they are there."""
        own = np.add.reduceat(self._pair_sides == side, self._starts, dtype=np.intp)
        rest = np.diff(self._starts, append=len(self._pair_sides)) - own
        lengths = np.diff(self.corpus.offsets)  # complaints run longer, so compare by words
        own_words, other_words = (
            lengths[self.sides == side].sum(),
            lengths[self.sides != side].sum(),
        )
        share = own_words / (own_words + other_words + 1)
        lift = np.log(
            (own + 3 * share + 1e-9) / (rest + 3 * (1 - share)) * (1 - share) / (share + 1e-9)
        )
        scores = (
            np.sqrt(own)
            * (lift if other_words else 1)
            * (own >= 2)
            * ((lift > 0.4) | (not other_words))
        )
        best = (
            np.argsort(-scores, kind="stable")[: 2 * SHORTLIST]
            if len(scores) < 5000
            else np.argpartition(-scores, 2 * SHORTLIST)[: 2 * SHORTLIST]
        )
        best = best[scores[best] > 0]

        uses, found = SievedTable(scramble(self._distinct[best])).search(
            scramble(self._short.copy())
        )
        order = (self.sides[self.row_of[self.places[uses]]] == side).nonzero()[0]
        order = order[found[order].argsort(kind="stable")]
        themes = []
        for score, mine in zip(
            scores[best].tolist(), np.split(uses[order], run_starts(found[order])[1:]), strict=False
        ):
            places, size = self.places[mine], int(self.sizes[mine[0]])
            ids = self.corpus.ids[places[0] : places[0] + size].tolist()
            words = tuple(self.corpus.words[each] for each in ids)
            topics = frozenset(
                _stem(self.corpus.words[each])
                for each in ids
                if self.is_content[each] and self.corpus.words[each] not in wordlists.VERDICTS
            )
            theme = Theme(
                words, topics, [int(self.keys[mine[0]])], set(self.row_of[places].tolist()), places
            )
            themes.append((score * (LONE_WORD if size == 1 else 1), theme))
        return sorted(themes, key=lambda pair: (-pair[0], pair[1].words))

    def themes(self, side: int, most: int) -> list[Theme]:
        if not len(self.keys):
            return []
        chosen: list[Theme] = []
        for _, theme in self._shortlist(side):
            twin = next((other for other in chosen if other.topics == theme.topics), None)
            if twin and len(twin.topics) > 1:  # `flight was delayed` joins `delayed flight`
                twin.keys += theme.keys
                twin.rows |= theme.rows
            elif not twin and len(chosen) < most and not _repeats(theme, chosen):
                chosen.append(theme)
        return chosen

    def quotation(self, theme: Theme, width: int = 110) -> tuple[str, str]:
        """The phrase as someone wrote it, and a short quotation from a review of typical size."""
        rows = self.row_of[theme.places]
        pick = int(np.abs(self.texts.lengths[rows] - width * 0.8).argmin())
        text, first = self.texts[rows[pick]], theme.places[pick] - self.corpus.offsets[rows[pick]]
        starts, ends = Tokenized(Texts.of([text])).spans()
        start, end = int(starts[first]), int(ends[first + len(theme.words) - 1])
        room = max(width - (end - start), 0)
        left = max(min(start - room // 2, len(text) - width), 0)
        left = min(int(starts[starts.searchsorted(left)]), start) if left else 0
        right = max(int(ends[max(ends.searchsorted(left + width, "right") - 1, 0)]), end)
        quote = "…" * (left > 0) + text[left:right] + "…" * bool(text[right:].strip())
        spaced = " " if " " in text[start:end] or text[start:end].isascii() else ""
        return spaced.join(theme.words), " ".join(re.sub(r"<br ?/?>", " ", quote).split())


def _repeats(theme: Theme, chosen: list[Theme]) -> bool:
    """Whether a theme adds little: its subject is taken, or its reviews are mostly another's."""
    related = [other for other in chosen if other.topics & theme.topics]
    if related and (len(theme.words) == 1 or len(related) > 1):
        return True
    if any(other.topics < theme.topics and len(other.words) > 1 for other in related):
        return True
    return any(
        len(theme.rows & other.rows) > len(theme.rows) * (0.3 if other in related else 0.7)
        for other in chosen
    )


class ThemeCounter:
    """Counts the reviews that mention each theme."""

    def __init__(self, themes: list[Theme]) -> None:
        owner = {
            key: number for number, theme in reversed(list(enumerate(themes))) for key in theme.keys
        }
        self._table, self._owners = (
            SievedTable(np.fromiter(owner, np.uint64)),
            np.fromiter(owner.values(), np.intp),
        )
        self._size = len(themes)

    def count(self, tokens: Tokens, sides: Ints, n_sides: int) -> Ints:
        """(n_themes, n_sides)."""
        mentioned = np.zeros((self._size, len(sides)), bool)
        for phrases in phrase_keys(tokens.keys, LONGEST):
            places, found = self._table.search(phrases)
            mentioned[self._owners[found], tokens.offsets.searchsorted(places, "right") - 1] = True
        themes, rows = mentioned.nonzero()
        return np.bincount(themes * n_sides + sides[rows], minlength=self._size * n_sides).reshape(
            -1, n_sides
        )
