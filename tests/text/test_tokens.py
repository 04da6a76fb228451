import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsent.features.ngrams import Ngrams
from revsent.languages import LANGUAGES
from revsent.text.grammar import OTHER, grammar_of
from revsent.text.rules import rules_for
from revsent.text.table import KeyTable
from revsent.text.tokens import Tokens
from revsent.text.words import keys_of
from revsent.texts import Texts

PIECES = [
    *"ab'.,!?:;()<>/@&#3 \n\t\0é😀好ß\u0301\u200d",
    "not ",
    " but ",
    "<br />",
    "&amp;",
    "www.",
    *r"#aB \x80 \u2019 \n â€™ Ã© 9/10 ่ ร could have".split(),
]
awkward = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=30)


def tokenize(texts, language="en"):
    return Tokens(Texts.of(texts), rules_for(language))


def words(text, language="en"):
    tokens = tokenize([text], language)
    return tokens.spelled(np.arange(len(tokens) - 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great MOVIE!", "great movie !"),
        ("I don’t, dont, DON'T, do n't", "i don't , don't , don't , don't"),
        ("sooooo gooood!!!!", "soo good ! !"),
        ("fine<br /><b>really</b> &amp; truly", "fine really truly"),
        ("a < b", "a b"),
        ("nice :-) sad :( <3", "nice :) sad :( <3"),
        ("ok👍🏽❤️", "ok 👍 ❤"),
        ("CAFÉ cafe\u0301 ＷＩＤＥ", "café café wide"),
        ("ОЧЕНЬ хорошо", "очень хорошо"),
        ("房间很好。", "房 间 很 好 ."),
        ("see https://example.com/a?b=1 now", "see <url> now"),
        ("mail ann.lee@example.org or @ann_lee", "mail <email> or <user>"),
        ("call (555) 010-4477, order 9912345", "call ( <number> , order <number>"),
        ("😀@Ann.Lee99999. @ 5, x@y, @пётр", "😀 <user> . 5 , x y , <user>"),
        ("see www.a.io/@ann/1 now", "see <url> now"),
        ("10/10 in 2024, 2 out of 5 stars, 5.5 / 10", "<high> in 2024 , <low> , <middling>"),
        ("10/10 100% happy, 9/10 9/10 9/10", "<high> 100 % happy , <high> <high> <high>"),
        ("on 1/10/24, 9 out of 10 times, 24/7", "on 1 / 10 / 24 , 9 out of 10 times , 24 / 7"),
        ("#NeverAgain #IHateIt #WTF MacBook", "never again i hate it wtf macbook"),
        ("isnâ€™t cafÃ© ðŸ˜¡ isn\ufffdt isn\x92t", "isn't café 😡 isn't isn't"),
        (r"isn\xe2\x80\x99t\nisn\u2019t isn\'t \ud83d\ude21 a\b", "isn't isn't isn't 😡 a b"),
        ("٠٥٠١٢٣٤٥٦٧ or ३", "<number> or 3"),
        ("NÃO château", "não château"),
        ("อร่อย किताब", "อ ร่ อ ย किताब"),
        ("", ""),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L'hôtel dont l’ÉTÉ n'est, sœur", "l hotel dont l ete ne est , soeur"),
        ("es", "PÉSIMO año", "pesimo año"),
        ("de", "Schön groß", "schön gross"),
        ("tr", "İYİ değil ILIK", "iyi degil ilik"),
        ("ar", "جَيِّد جـداً", "جيد جدا"),
        ("id", "gak bagus", "tidak bagus"),
    ],
)
def test_a_language_has_its_own_rules(language, text, expected):
    assert words(text, language) == expected.split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tokenizer_can_meet_every_word_that_the_rules_name(language):
    rules = rules_for(language)
    grammar = grammar_of(rules)
    named = [word for word, role in zip(grammar.words, grammar.roles, strict=True) if role != OTHER]
    for word in set(named) - {"\n", *rules.spellings}:
        assert words(word, language) == [word] or word.startswith("<")


def test_a_stretched_word_is_the_one_that_the_model_knows():
    ngrams = Ngrams(["terrible", "good", "god", "bad"], rules_for("en"))
    x = ngrams.transform(
        ngrams.tokenize(Texts.of(["teeeerrrrible", "&amp; gooood", "baaaddd", "baad"]))
    )
    assert x.canonical().indices.tolist() == [0, 1, 3]


@given(st.text("abcdnotABCDE  ,!?-_", max_size=60))
def test_plain_text_matches_a_plain_regex(text):
    shortened = re.sub(r"([a-z,!?])\1\1+", r"\1\1", text.lower())
    expected = re.findall(r"[a-z]+|[,!?]", shortened)
    assert words(text, None) == expected


@given(st.lists(awkward, min_size=1, max_size=6))
def test_a_text_is_cut_the_same_alone_as_in_a_batch(texts):
    together = tokenize(texts)
    alone = [tokenize([text]) for text in texts]
    assert together.keys.tolist() == [key for each in alone for key in each.keys.tolist()]
    assert together.fingerprints().tolist() == [each.fingerprints()[0] for each in alone]


@given(awkward)
def test_spans_are_in_order_and_inside_the_text(text):
    starts, ends = tokenize([text]).spans()
    assert (starts < ends).all() and (np.diff(starts) >= 0).all()
    assert (starts[-1], ends[-1]) == (len(text), len(text) + 1)


@given(awkward)
def test_a_spelled_word_has_the_key_that_it_was_found_by(text):
    tokens = tokenize([text])
    assert keys_of(tokens.spelled(np.arange(len(tokens)))).tolist() == tokens.keys.tolist()


def test_a_large_batch_has_the_keys_of_its_texts(reviews):
    texts = [*reviews[0], "Überlänge, 好 & <br /> " + "antidisestablishmentarianism" * 2]
    alone = np.concatenate([tokenize([text]).keys for text in texts])
    assert len(alone) * 20 > 30_000
    assert tokenize(texts * 20).keys.tolist() == alone.tolist() * 20


def test_spans_point_at_the_words_as_written():
    text = "Très <b>BIEN</b> &amp; sooooo 好"
    starts, ends = tokenize([text]).spans()
    assert [text[a:b] for a, b in zip(starts, ends, strict=True)][:-1] == [
        "Très",
        "BIEN",
        "sooooo",
        "好",
    ]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("not a very good or nice film", "a very good or"),
        ("not good, but nice", "good"),
        ("never again. Fine", "again"),
        ("it is not", ""),
        ("no queue :) fine", "queue"),
        ("it could have been a great game", "have been a great game"),
        ("it isn t good", "t good"),
        ("not only cheap", ""),
        ("I can't praise this tutor highly enough", ""),
        ("I can't praise it. Enough", "praise it"),
    ],
)
def test_negation_reaches_four_words_or_a_pause(text, negated):
    tokens = tokenize([text, "good enough"])
    assert tokens.spelled(tokens.negated()) == negated.split()


def test_a_negator_can_follow_its_words():
    tokens = tokenize(["iyi", "oda hiç güzel değil", "kötü, iyi değil"], "tr")
    assert tokens.spelled(tokens.negated()) == ["hic", "guzel", "iyi"]


def test_variety_marks_only_texts_that_repeat_themselves(reviews):
    prose = [*reviews[0], " ".join(reviews[0])]
    variety = tokenize(["meow " * 500, "buy it now " * 100, *prose]).variety()
    assert variety[:2] == pytest.approx([1 / 500, 1 / 100], rel=0.01)
    assert (variety[2:] == 1).all()


@pytest.mark.parametrize("size", [0, 1, 100, 50_000])
def test_key_tables_agree_with_a_dict(size):
    random = np.random.default_rng(size)
    keys, others = random.integers(0, 2**64, (2, size), np.uint64)
    sought = random.permutation(np.concatenate([keys, others, keys ^ np.uint64(1 << 40)]))
    places = {key: place for place, key in enumerate(keys.tolist())}
    expected = np.array([places.get(key, size) for key in sought.tolist()])
    assert KeyTable(keys).find(sought).tolist() == expected.tolist()
    assert KeyTable(keys, np.arange(size) * 3, 3 * size).find(sought).tolist() == [*3 * expected]
