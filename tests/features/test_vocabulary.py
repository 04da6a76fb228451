from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsent.features import vocabulary
from revsent.features.ngrams import Ngrams
from revsent.text.corpus import Corpus
from revsent.text.rules import rules_for
from revsent.text.words import keys_of
from revsent.texts import Texts

ENGLISH = rules_for("en")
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
    corpus = Corpus.of(Texts.of(list(map(" ".join, rows))), ENGLISH)
    with patch.object(vocabulary, "BATCH_TOKENS", 5):  # so that phrases cross the batches' edges
        learned = vocabulary.Vocabulary(corpus, least, 1000, 1)
    terms = learned.spell(np.arange(len(learned.uses)))
    assert dict(zip(terms, learned.uses.tolist(), strict=True)) == expected


def test_a_negated_word_outlives_the_cap_on_plain_ones():
    corpus = Corpus.of(Texts.of(["fine", "fine", "fine", "not dull"]), ENGLISH)
    learned = vocabulary.Vocabulary(corpus, (1, 2), 1, 1)
    assert learned.spell(np.arange(2)) == ["fine", "not … dull"]


def learn(texts, rules=ENGLISH, **options):
    learned = vocabulary.Vocabulary(Corpus.of(Texts.of(texts), rules), (1, 2, 2), 999, 1, **options)
    return learned, learned.spell(np.arange(len(learned.uses)))


@pytest.mark.parametrize("language", ["en", "de", "tr", "ru", "zh"])
@given(st.data())
def test_training_and_scoring_see_the_same_matrix(language, data):
    words = (
        "not but , . could have fine wunderbare wunderbar aber nicht güzel değil не хорошо 不 好 错"
    )
    rows = st.lists(st.sampled_from(words.split()), min_size=1, max_size=12).map(" ".join)
    texts, rules = data.draw(st.lists(rows, min_size=1, max_size=6)), rules_for(language)
    learned, names = learn(texts, rules)
    ngrams = Ngrams(names, rules)
    x = ngrams.transform(ngrams.tokenize(Texts.of(texts)))
    corpus = Corpus.of(Texts.of(texts), rules)
    assert x.toarray().tolist() == learned.matrix(corpus, np.arange(len(texts))).toarray().tolist()


def test_a_stem_is_a_term_of_its_own():
    _, names = learn(["nicht wunderbare", "wunderbarer"], rules_for("de"))
    assert {"wunderbare", "wunderb …", "not … wunderb …"} <= set(names)


def test_long_words_enter_and_codes_do_not():
    long = "достопримечательностями"
    _, names = learn([f"{long} order ab12cd of 2"] * 2)
    assert {long, "of 2"} <= set(names)
    assert not any("ab12cd" in name for name in names)


@pytest.mark.parametrize(("rows", "kept"), [(190, True), (200, False)])
def test_from_200_rows_one_reviews_own_words_stay_out(rows, kept):
    texts = ["ask zofka zofka", "ASK ZOFKA ZOFKA", "splendid quoll", "a quoll"] + ["fine"] * (
        rows - 4
    )
    _, names = learn(texts, known=lambda keys: keys == keys_of(["splendid"]))
    assert {"splendid", "quoll"} <= set(names)
    assert any("zofka" in name for name in names) == kept


def test_words_that_are_not_allowed_leave_no_phrase_or_stem():
    _, names = learn(["gut christiane"] * 3, rules_for("de"), allowed=lambda word: word == "gut")
    assert names == ["gut"]
