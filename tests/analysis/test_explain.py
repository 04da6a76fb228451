import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsent

WORDS = "not good GREAT but never awful , . don’t sooooo <br /> 👍 :( café @ann".split()


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_contributions_add_up_to_z(builtin, star_model, text):
    for model in (builtin, star_model):
        why, said = revsent.explain(model, text), model.predict(text)
        assert sum(value for _, value in why.contributions) + why.bias == pytest.approx(why.z)
        assert (why.z, why.label) == (said.z[0], said.labels[0])
    why = revsent.explain(builtin, text)
    assert sum(word.value for word in why.words) + why.bias == pytest.approx(why.z)


def test_terms_read_as_they_were_written(builtin):
    text = "It WASN’T very good"
    why = revsent.explain(builtin, text)
    assert all(term in text for term, _ in why.contributions)
    assert dict(why.contributions)["WASN’T very good"] < 0
    assert [text[word.start : word.end] for word in why.words] == text.split()
