"""Finding near-copies: a review that is also present cut short, or with a few words added.

A shingle is a run of tokens, and belongs to the shortest text that holds it. A text is a copy of
the owner of many of its shingles. The work is two sorts of a bounded number of keys for each text.
"""

import numpy as np

from revsent.arrays import Bools, Ints, Keys, ranges, run_starts, scramble
from revsent.text.corpus import Corpus

SHINGLE_TOKENS = 4
HEAD_TOKENS = 24  # only the start of a text is read, which is what a cut leaves
ENOUGH_SHARED = 5  # shingles, however long the text
MAX_COPIES = 40  # a shingle in more texts is a template or a turn of phrase


def _shingles(corpus: Corpus, rows: Ints) -> tuple[Ints, Keys]:
    """For each token in the heads of these rows: its place in `rows`, and the shingle that it ends.

    At the start of a text the shingles are shorter, so that even one word has one.
    """
    starts = corpus.offsets[rows]
    sizes = np.minimum(corpus.offsets[rows + 1] - starts - 1, HEAD_TOKENS)  # less the end token
    words = corpus.keys.take(corpus.ids.take(ranges(starts, starts + sizes)))
    firsts = (sizes.cumsum() - sizes)[sizes > 0]
    shingles = words
    for _ in range(SHINGLE_TOKENS - 1):
        earlier = np.roll(shingles, 1)
        earlier[firsts] = 0
        shingles = scramble(earlier) + words
    return np.arange(len(rows)).repeat(sizes), scramble(shingles)


def _originals(texts: Ints, shingles: Keys, n_texts: int) -> Ints:
    """For each text, numbered from the shortest, the one that it copies, or else itself."""
    # A text's number takes the place of a shingle's low bits, so that a plain sort orders both.
    bits = np.uint64(n_texts.bit_length())
    packed = np.sort(shingles >> bits << bits | texts.astype(np.uint64))
    packed = packed[run_starts(packed)]
    holders: Ints = (packed - (packed >> bits << bits)).astype(np.intp)
    starts = run_starts(packed >> bits)
    n_holders = np.diff(starts, append=len(packed))

    telling = n_holders <= MAX_COPIES
    n_owned = np.bincount(holders[starts[telling]], minlength=n_texts)
    starts, n_holders = starts[telling], n_holders[telling]
    borrowers = holders[ranges(starts + 1, starts + n_holders)]
    owners = holders[starts].repeat(n_holders - 1)
    pairs, n_shared = np.unique(borrowers * n_texts + owners, return_counts=True)
    borrowers, owners = np.divmod(pairs, n_texts)

    # A copy holds half of what its original owns, and that is more than a word or two of itself.
    enough = np.minimum(np.bincount(texts, minlength=n_texts) / 3, ENOUGH_SHARED)
    found = np.flatnonzero((2 * n_shared >= n_owned[owners]) & (n_shared >= enough[borrowers]))
    # Of several originals, the one with the most shingles wins.
    found = found[np.lexsort((-n_shared[found], borrowers[found]))]
    found = found[run_starts(borrowers[found])]
    originals = np.arange(n_texts)
    originals[borrowers[found]] = owners[found]
    return originals


def copy_keys(corpus: Corpus) -> Keys:
    """A key for each text, shared by its copies and near-copies, whatever the order of the rows."""
    fingerprints, rows, inverse = np.unique(corpus.fingerprints, True, True)
    by_length = np.diff(corpus.offsets)[rows].argsort(kind="stable")
    roots = _originals(*_shingles(corpus, rows[by_length]), len(rows))
    while (roots[roots] != roots).any():  # a copy of a copy
        roots = roots[roots]
    is_template = np.bincount(roots)[roots] > MAX_COPIES
    roots[is_template] = np.flatnonzero(is_template)
    keys = np.empty_like(fingerprints)
    keys[by_length] = fingerprints[by_length[roots]]
    return keys[inverse]


def is_longest(keys: Keys, lengths: Ints) -> Bools:
    """Which texts have no longer copy. Copies are side by side."""
    starts = run_starts(keys)
    longest = np.maximum.reduceat(lengths, starts).repeat(np.diff(starts, append=len(keys)))
    return lengths == longest  # type: ignore[no-any-return]
