"""The one tokenizer. Python never loops over words."""

import numpy as np

from revsent.arrays import Bools, Bytes, Floats, Ints, Keys, offsets_of, ranges, scramble
from revsent.text import grammar
from revsent.text.cleaning import APOSTROPHE, clean, is_alphanumeric
from revsent.text.keys import WORD_BYTES, followed_by, word_keys
from revsent.text.sheet import MARGIN, SPACE
from revsent.text.unicode import solo_characters
from revsent.texts import Texts

NEGATION_REACH = 4  # words; a longer reach gained nothing on sources left out of training
_SAMPLED = 48  # tokens of a text


def token_edges(array: Bytes, has_solo: bool) -> Ints:
    """Where each token starts, and then where the last one ends.

    array   n o t · b a d ! ⏎
    edges   0       4     7 8 9
    """
    in_word = is_alphanumeric(array)
    in_word |= array == APOSTROPHE
    starts: Bools = array != SPACE
    starts[1:] ^= in_word[1:] & in_word[:-1]
    if has_solo:
        solo_starts, solo_ends = solo_characters(array)
        starts[solo_ends] = array.take(solo_ends)
        starts[solo_starts] = True
    starts[-MARGIN] = True
    return starts.nonzero()[0]


def spelled(letters: Bytes) -> list[str]:
    """Rows of `Tokenized.letters`, as a vocabulary writes them."""
    padded = letters.view(f"S{WORD_BYTES}").ravel().tolist()
    words = b"\0".join([*padded, b""]).decode(errors="ignore").split("\0")[:-1]
    return list(map(grammar.SPELLINGS.get, words, words))


class Tokens:
    """The tokens of a batch of texts, in one row. Each text closes with an end token.

    text     not  bad  !  ⏎  fine  ⏎
    keys      k    k   k  k   k    k
    offsets   0               4       6
    """

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.marks, self.roles = grammar.read_grammar(keys)
        ends = self.marks.compress(self.roles == grammar.TEXT_END)
        self.offsets = np.zeros(len(ends) + 1, np.intp)
        self.offsets[1:] = ends + 1

    def __len__(self) -> int:
        return len(self.keys)

    def negators(self) -> Ints:
        return self.marks.compress(self.roles == grammar.NEGATOR)

    def negated(self) -> Ints:
        """The words within reach of a negator, up to the next pause."""
        negators: Ints = (self.roles == grammar.NEGATOR).nonzero()[0]
        if not len(negators):
            return negators
        starts = self.marks.take(negators) + 1
        return ranges(starts, np.minimum(self.marks.take(negators + 1), starts + NEGATION_REACH))

    def conceded(self) -> tuple[Ints, Ints]:
        """The ranges from the start of a sentence to its last `but`."""
        kept = (self.roles <= grammar.CONTRAST).nonzero()[0]
        is_contrast = self.roles.take(kept) == grammar.CONTRAST
        last = (is_contrast[:-1] > is_contrast[1:]).nonzero()[0]
        if not len(last):
            return last, last
        before = (is_contrast[:-1] < is_contrast[1:]).nonzero()[0]
        starts = self.marks.take(kept.take(before)) + 1
        if is_contrast[0]:
            starts = np.concatenate([[0], starts])
        return starts, self.marks.take(kept.take(last))

    def fingerprints(self) -> Keys:
        """A key for each text, shared by texts that differ only in case, spacing or markup."""
        pairs = np.roll(self.keys, 1)  # before a text's first word there is always an end token
        scramble(followed_by(pairs, self.keys, out=pairs))
        return scramble(np.add.reduceat(pairs, self.offsets[:-1]))

    def variety(self) -> Floats:
        """1 for each text, but 1/n for one that says the same few words n times over.

        An even sample of a text's tokens tells: in real prose, most of them differ.
        """
        lengths = np.diff(self.offsets)
        variety, rows = np.ones(len(lengths)), np.flatnonzero(lengths >= _SAMPLED // 3)
        places = self.offsets[rows, None] + lengths[rows, None] * np.arange(_SAMPLED) // _SAMPLED
        distinct = 1 + np.count_nonzero(np.diff(np.sort(self.keys.take(places))), axis=1)
        repeats = distinct < 0.45 * np.minimum(lengths[rows], _SAMPLED)
        variety[rows[repeats]] = (distinct / lengths[rows])[repeats]
        return variety


class Tokenized(Tokens):
    """Tokens that still know the text they were cut from."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        self.sheet = sheet = clean(texts)
        self.edges = token_edges(sheet.array, sheet.has_solo)
        super().__init__(word_keys(sheet.data, self.edges))

    def is_word(self) -> Bools:
        """Which tokens are words, numbers or emoji, and not punctuation, stand-ins or ends."""
        return is_alphanumeric(self.sheet.array.take(self.edges[:-1]))

    def characters(self) -> Ints:
        """The length of each token."""
        array = self.sheet.array
        begins_character = (array != 0) & (array & 0xC0 != 0x80)
        return np.add.reduceat(begins_character, self.edges[:-1], dtype=np.int32)

    def letters(self, positions: Ints) -> Bytes:
        """The tokens at these positions, filled out with zeros: (n_positions, WORD_BYTES)."""
        starts = self.edges[positions]
        inside = np.arange(WORD_BYTES) < (self.edges[positions + 1] - starts)[:, None]
        letters: Bytes = self.sheet.bytes_at(starts, WORD_BYTES) * inside
        return letters

    def spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends in the raw text, in characters."""
        inked = offsets_of(self.sheet.array.astype(bool))
        starts = self.edges[:-1]
        ends = starts + np.diff(inked[self.edges])
        starts, ends = self.sheet.origin(starts), self.sheet.origin(ends)
        if self.texts.data.isascii():
            return starts, ends
        characters = offsets_of(self.texts.array & 0xC0 != 0x80)
        return characters[starts + 1] - 1, characters[ends]
