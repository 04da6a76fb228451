"""The one tokenizer: from a batch of texts to a row of words, each with a key and an id."""

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Keys, offsets_of, scramble
from revsent.text.buffer import ALPHABET, CAPITAL_A, CASE_BIT, MARGIN, SPACE, TextBuffer
from revsent.text.cleaning import APOSTROPHE, clean, is_alphanumeric
from revsent.text.grammar import Clauses, grammar_of
from revsent.text.markup import is_stand_in
from revsent.text.rules import Rules
from revsent.text.table import KeyTable
from revsent.text.unicode import solo_characters, vowel_signs
from revsent.text.words import WORD_BYTES, Words, followed_by, keys_of
from revsent.texts import Texts

_MOST_SPELLINGS = 16  # of a stretched word
_SAMPLED = 48  # tokens of a text


def cut_words(buffer: TextBuffer, rules: Rules) -> Words:
    """A token starts at each byte that is not a space and does not go on with a word."""
    array = buffer.array
    in_word = is_alphanumeric(array)
    in_word |= array == APOSTROPHE
    starts: Bools = array != SPACE
    starts[1:] ^= in_word[1:] & in_word[:-1]
    if buffer.has_capitals:
        capitals = (array - CAPITAL_A < ALPHABET).nonzero()[0]
        starts[capitals] = True
        array[capitals] |= CASE_BIT
    if buffer.has_solo:
        solo_starts, solo_ends = solo_characters(array)
        starts[solo_ends] = array.take(solo_ends)
        starts[solo_starts] = True
        if rules.join_vowel_signs:
            starts[vowel_signs(array, solo_starts)] = False
    starts[-MARGIN] = True
    return Words(buffer.data, starts.nonzero()[0])


class Tokens(Clauses):
    """A batch's words. `keys` are hashes of their spellings, and `ids` number the known ones."""

    def __init__(self, texts: Texts, rules: Rules, known: KeyTable | None = None) -> None:
        """`known` gives ids, and begins with the grammar's words. Others get `known.absent`."""
        grammar = grammar_of(rules)
        self.texts, self.rules = texts, rules
        self.buffer = clean(texts, rules)
        self.words = cut_words(self.buffer, rules)
        self.keys = self.words.keys()
        ids = (known or grammar.table).find(self.keys)
        super().__init__(ids, grammar, grammar.respell(self.keys, ids))

    def unstretch(self, known: KeyTable) -> None:
        """Look up again the stretched words that are unknown: `baad` as `bad`."""
        stretches, edges = self.buffer.stretches, self.words.edges
        owners = edges.searchsorted(stretches, "right") - 1
        unknown = self.ids.take(owners) == known.absent
        spellings: dict[int, list[bytes]] = {}  # each stretch may stand for one letter or two
        for owner, place in zip(owners[unknown].tolist(), stretches[unknown].tolist(), strict=True):
            start, end = edges[owner : owner + 2].tolist()
            forms = spellings.setdefault(owner, [bytes(self.buffer.data[start:end])])
            if len(forms) < _MOST_SPELLINGS and end - start <= WORD_BYTES:
                at = place - start
                forms += [form[:at] + b"\0" + form[at + 1 :] for form in forms]
        if not spellings:
            return
        words = [
            form.replace(b"\0", b"").decode() for forms in spellings.values() for form in forms
        ]
        firsts = offsets_of(np.array(list(map(len, spellings.values()))))[:-1]
        self.ids[list(spellings)] = np.minimum.reduceat(known.find(keys_of(words)), firsts)

    def is_word(self) -> Bools:
        """Which tokens are words, numbers or emoji, and not punctuation, stand-ins or ends."""
        return is_alphanumeric(self.words.initials())

    def spelled(self, positions: Ints) -> list[str]:
        """These tokens, as a vocabulary writes them."""
        usual, ids = self.grammar.words, self.ids[positions].tolist()
        words = zip(self.words.spelled(positions), ids, strict=True)
        return [usual[number] if number < len(usual) else word for word, number in words]

    def characters(self) -> Ints:
        """The length of each token."""
        array = self.buffer.array
        begins_character = (array != SPACE) & (array & 0xC0 != 0x80)
        return np.add.reduceat(begins_character, self.words.edges[:-1], dtype=np.int32)

    def spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends in the raw text, in characters."""
        starts = self.words.edges[:-1]
        ends = starts + np.add.reduceat(self.buffer.array != SPACE, starts, dtype=np.int32)
        starts, ends = self.buffer.origin(starts), self.buffer.origin(ends)
        stand_ins = is_stand_in(self.words.initials()).nonzero()[0]
        if len(stand_ins):  # each covers all that was written up to the next token
            written = (self.texts.array > ord(" ")).nonzero()[0]
            ends[stand_ins] = written[written.searchsorted(starts[stand_ins + 1]) - 1] + 1
        later = np.flatnonzero(self.texts.array & 0xC0 == 0x80)  # bytes that begin no character
        return starts - later.searchsorted(starts, "right"), ends - later.searchsorted(ends)

    def fingerprints(self) -> Keys:
        """A key for each text, shared by texts that differ only in case, spacing or markup."""
        previous = np.roll(self.keys, 1)  # before a text's first word there is always an end token
        pairs = scramble(followed_by(previous, self.keys), scratch=previous)
        return scramble(np.add.reduceat(pairs, self.offsets[:-1]))

    def variety(self) -> Floats:
        """1 for each text, but 1/n for one that says the same few words n times over.

        An even sample of a text's tokens tells: in real prose, most of them differ.
        """
        lengths = np.diff(self.offsets)
        rows = np.flatnonzero(lengths >= _SAMPLED // 3)
        places = self.offsets[rows, None] + lengths[rows, None] * np.arange(_SAMPLED) // _SAMPLED
        distinct = 1 + np.count_nonzero(np.diff(np.sort(self.keys.take(places))), axis=1)
        repeats = distinct < 0.45 * np.minimum(lengths[rows], _SAMPLED)
        variety = np.ones(len(lengths))
        variety[rows[repeats]] = (distinct / lengths[rows])[repeats]
        return variety
