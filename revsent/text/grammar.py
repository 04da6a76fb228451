"""The few words that the tokenizer knows by name: those that negate, contrast or end a clause."""

import numpy as np

from revsent.arrays import Ints, Keys
from revsent.text.cleaning import MOVED
from revsent.text.keys import SievedTable, keys_of
from revsent.text.markup import STAND_INS

# Roles. Each but OTHER, which is only respelled, stops the reach of an earlier negator.
TEXT_END, SENTENCE_END, CONTRAST, PAUSE, NEGATOR, OTHER = range(6)

_VERBS = "ai are ca could did do does had has have is must need should was were wo would"
_NEGATED_VERBS = [verb + "n't" for verb in _VERBS.split()]
_CONTRACTIONS = [*_NEGATED_VERBS, *"i'm i've that's there's they're what's you're you've".split()]
_NEGATORS = "not no never nothing none nobody nowhere neither nor without hardly barely"

# Another way to write a word → the way that vocabularies spell it.
SPELLINGS = {
    **{word.replace("'", ""): word for word in _CONTRACTIONS},
    **{chr(byte): name for name, byte in STAND_INS.items() if name},
    **{chr(byte): mark for mark, byte in MOVED.items()},
    "cannot": "can't",
}
_ROLES = {
    **dict.fromkeys(SPELLINGS.values(), OTHER),
    "\n": TEXT_END,
    **dict.fromkeys(".!?;", SENTENCE_END),
    **dict.fromkeys(["but", "however"], CONTRAST),
    **dict.fromkeys([*",:()", "because", "though", "although", "except"], PAUSE),
    **dict.fromkeys([*_NEGATORS.split(), *_NEGATED_VERBS], NEGATOR),
}
_WORDS = [*_ROLES, *SPELLINGS]
_USUAL = [SPELLINGS.get(word, word) for word in _WORDS]
_KEYS, _USUAL_KEYS = keys_of(_WORDS), keys_of(_USUAL)
_ROLE_AT = np.array([_ROLES[word] for word in _USUAL], np.uint8)
_TABLE = SievedTable(_KEYS)


def read_grammar(keys: Keys) -> tuple[Ints, Ints]:
    """The positions and roles of the grammar words. Their keys become the usual spelling's."""
    positions, places = _TABLE.search(keys)
    keys[positions] = _USUAL_KEYS.take(places)
    roles = _ROLE_AT.take(places)
    active = (roles != OTHER).nonzero()[0]
    return positions.take(active), roles.take(active)
