import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsent
from revsent.analysis.explain import Explainer
from revsent.predictions import Rule
from revsent.texts import Texts

WORDS = "not good GREAT but never awful , . don’t sooooo <br /> 👍 :( café @ann ... !!! …".split()


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_contributions_add_up_to_z(builtin, star_model, text):
    for model in (builtin, star_model):
        why, said = revsent.explain(model, text), model.predict(text)
        assert sum(value for _, value in why.contributions) + why.bias == pytest.approx(why.z)
        assert (why.z, why.label) == (said.z[0], said.labels[0])
    why = revsent.explain(builtin, text)
    assert sum(word.value for word in why.words) + why.bias == pytest.approx(why.z)


@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), min_size=1, max_size=4)
)
def test_each_spelling_is_listed_once_and_the_strongest_come_first(builtin, star_model, texts):
    for model in (builtin, star_model):
        batch = Explainer(model, Texts.of(texts), Rule())
        for text, whole, few in zip(
            texts, batch.contributions(), batch.contributions(3), strict=True
        ):
            assert whole == revsent.explain(model, text).contributions
            assert whole == sorted(dict(whole).items(), key=lambda part: -abs(part[1]))
            assert few == whole[:3]


def test_uses_are_added_up_by_spelling(builtin):
    parts = dict(revsent.explain(builtin, "awful, awful, AWFUL, very<br />good").contributions)
    assert parts["awful"] == pytest.approx(2 * parts["AWFUL"])
    assert "very good" in parts


def test_an_apostrophe_that_joins_two_words_is_shown(builtin):
    why = revsent.explain(builtin, "La chambre n’est pas propre du tout")
    assert "n’est" in dict(why.contributions)


def test_terms_read_as_they_were_written(builtin):
    text = "It WASN’T very good"
    why = revsent.explain(builtin, text)
    assert all(term in text for term, _ in why.contributions)
    assert dict(why.contributions)["WASN’T very good"] < 0
    assert [text[word.start : word.end] for word in why.words] == text.split()
