import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsent.text import grammar
from revsent.text.keys import KeyTable, SievedTable, keys_of
from revsent.text.tokens import Tokenized, spelled
from revsent.texts import Texts

PIECES = [
    *"ab'.,!?:;()<>/@&#3 \n\t\0é😀好ß\u0301\u200d",
    "not ",
    " but ",
    "<br />",
    "&amp;",
    "www.",
]
awkward = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=30)


def words(text):
    tokens = Tokenized(Texts.of([text]))
    return spelled(tokens.letters(np.arange(len(tokens) - 1)))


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
        ("10/10 in 2024", "10 / 10 in 2024"),
        ("", ""),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected.split()


@given(st.text("abcdnotABCDE  ,!?-_", max_size=60))
def test_plain_text_matches_a_plain_regex(text):
    shortened = re.sub(r"([a-z,!?])\1\1+", r"\1\1", text.lower())
    expected = re.findall(r"[a-z]+|[,!?]", shortened)
    assert words(text) == [grammar.SPELLINGS.get(word, word)[:32] for word in expected]


@given(st.lists(awkward, min_size=1, max_size=6))
def test_a_text_is_cut_the_same_alone_as_in_a_batch(texts):
    together = Tokenized(Texts.of(texts))
    alone = [Tokenized(Texts.of([text])) for text in texts]
    assert together.keys.tolist() == [key for each in alone for key in each.keys.tolist()]
    assert together.fingerprints().tolist() == [each.fingerprints()[0] for each in alone]


@given(awkward)
def test_spans_are_in_order_and_inside_the_text(text):
    starts, ends = Tokenized(Texts.of([text])).spans()
    assert (starts < ends).all() and (np.diff(starts) >= 0).all()
    assert (starts[-1], ends[-1]) == (len(text), len(text) + 1)


@given(awkward)
def test_a_spelled_word_has_the_key_that_it_was_found_by(text):
    tokens = Tokenized(Texts.of([text]))
    names = spelled(tokens.letters(np.arange(len(tokens))))
    short = [len(word.encode()) < 28 for word in names]
    assert keys_of(names)[short].tolist() == tokens.keys[short].tolist()


def test_a_large_batch_has_the_keys_of_its_texts(reviews):
    texts = [*reviews[0], "Überlänge, 好 & <br /> " + "antidisestablishmentarianism" * 2]
    alone = np.concatenate([Tokenized(Texts.of([text])).keys for text in texts])
    assert len(alone) * 20 > 30_000
    assert Tokenized(Texts.of(texts * 20)).keys.tolist() == alone.tolist() * 20


def test_spans_point_at_the_words_as_written():
    text = "Très <b>BIEN</b> &amp; sooooo 好"
    starts, ends = Tokenized(Texts.of([text])).spans()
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
    ],
)
def test_negation_reaches_four_words_or_a_pause(text, negated):
    tokens = Tokenized(Texts.of([text, "good"]))
    assert spelled(tokens.letters(tokens.negated())) == negated.split()


def test_variety_marks_only_texts_that_repeat_themselves(reviews):
    prose = [*reviews[0], " ".join(reviews[0])]
    variety = Tokenized(Texts.of(["meow " * 500, "buy it now " * 100, *prose])).variety()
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
    positions, found = SievedTable(keys).search(sought)
    assert positions.tolist() == np.flatnonzero(expected < size).tolist()
    assert found.tolist() == expected[expected < size].tolist()
