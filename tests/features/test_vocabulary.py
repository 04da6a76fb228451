from collections import Counter
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from revsent.features import vocabulary
from revsent.text.corpus import Corpus
from revsent.texts import Texts

sentences = st.lists(st.sampled_from("fine plot dull cast".split()), max_size=12)


@given(st.lists(sentences, min_size=1, max_size=8), st.sampled_from([(1, 2, 3), (2, 3, 3)]))
def test_terms_and_their_uses_agree_with_a_counter(rows, least):
    counted = Counter(
        " ".join(words[first : first + size])
        for words in rows
        for size in (1, 2, 3)
        for first in range(len(words) - size + 1)
    )
    expected = {term: uses for term, uses in counted.items() if uses >= least[term.count(" ")]}
    corpus = Corpus.of(Texts.of(list(map(" ".join, rows))))
    with patch.object(vocabulary, "BATCH_TOKENS", 5):  # so that phrases cross the batches' edges
        learned = vocabulary.Vocabulary(corpus, least, 1000, 1)
    terms = learned.spell(np.arange(len(learned.uses)))
    assert dict(zip(terms, learned.uses.tolist(), strict=True)) == expected


def test_a_negated_word_outlives_the_cap_on_plain_ones():
    corpus = Corpus.of(Texts.of(["fine", "fine", "fine", "not dull"]))
    learned = vocabulary.Vocabulary(corpus, (1, 2), 1, 1)
    assert learned.spell(np.arange(2)) == ["fine", "not … dull"]
