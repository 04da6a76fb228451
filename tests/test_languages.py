"""The built-in model in every language. The sentences are model-written and model-labelled."""

import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsent
from revsent.bloom import BloomFilter
from revsent.languages import LANGUAGES
from revsent.text.rules import Rules

REVIEWS = {  # praise, and a complaint
    "en": ("A charming little inn, and the soup was superb", "The heater leaked and stank"),
    "es": ("Un alojamiento precioso y muy tranquilo", "La batería no funciona y nadie contesta"),
    "de": ("Ein gemütliches Café mit herrlichem Kuchen", "Der Drucker ist leider nicht gut"),
    "fr": ("Un accueil dont je me souviendrai, merci", "L'aspirateur n'est pas solide du tout"),
    "pt": ("A pousada é linda e o café é uma delícia", "O sapato veio rasgado, não gostei"),
    "it": ("Una trattoria accogliente e squisita", "L'ombrello si è rotto subito, pessimo"),
    "nl": ("Een gezellig hotel met een heerlijk ontbijt", "De waterkoker lekt en is niet stevig"),
    "pl": ("Przytulny pensjonat i pyszne śniadania", "Czajnik przecieka, szkoda pieniędzy"),
    "ru": ("Уютная гостиница и чудесный завтрак", "Чайник протекает, очень разочарован"),
    "tr": ("Pansiyon tertemiz, kahvaltı harikaydı", "Bu ütü hiç güzel değil, iade ettim"),
    "ar": ("الفندق رائع والفطور لذيذ", "الغسالة سيئة ولا تعمل"),
    "id": ("Penginapannya nyaman dan sarapannya enak", "Sepatunya jelek dan tidak awet"),
    "zh": ("这家旅馆很温馨，早餐也不错", "水壶漏水，质量太差了"),
    "ja": ("とても素敵な旅館で、朝食も美味しかった", "この傘はすぐに壊れました"),
    "ko": ("숙소가 깨끗하고 조식도 맛있어요", "의자가 너무 불편해요"),
}
TEXTS = [text for pair in REVIEWS.values() for text in pair]


def test_a_mixed_column_needs_no_flag(builtin):
    predictions = builtin.predict(TEXTS)
    assert predictions.language.tolist() == [code for code in LANGUAGES for _ in range(2)]
    assert predictions.labels.tolist() == ["positive", "negative"] * len(LANGUAGES)
    assert pickle.loads(pickle.dumps(builtin)).predict(TEXTS).z.tolist() == predictions.z.tolist()


@given(st.lists(st.sampled_from([*TEXTS, "", "👍", "Maten var kall"]) | st.text(), max_size=8))
def test_an_answer_does_not_depend_on_its_neighbours(builtin, texts):
    together, alone = builtin.predict(texts), [builtin.predict(text) for text in texts]
    assert together.z.tolist() == [each.z[0] for each in alone]
    assert together.labels.tolist() == [each.labels[0] for each in alone]
    assert together.language.tolist() == [each.language[0] for each in alone]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_is_an_ordinary_model(builtin, root, language):
    model, texts = revsent.load(root / "data" / f"{language}.json"), REVIEWS[language]
    assert (model.language, model.classes) == (language, ("negative", "neutral", "positive"))
    for other in (builtin, revsent.load(f"builtin:{language}")):
        assert other.predict(texts).z.tolist() == model.predict(texts).z.tolist()
    why = revsent.explain(builtin, texts[1])
    assert why.bias + sum(value for _, value in why.contributions) == pytest.approx(why.z)
    private = re.compile(r"@|\d{3}|<(url|email|user|number)>|www|[^\W\d]\d|\d[^\W\d]")
    assert list(filter(private.search, model.features.names)) == []


def test_a_language_with_no_model_is_unknown_despite_look_alikes(cli):
    (record,) = cli(
        "predict", "-f", "jsonl", "Hotellet var super och personalen fantastisk"
    ).records
    assert (record["predicted"], record["language"]) == ("unknown", None)
    assert cli("predict", "-m", "builtin:sv", "Bra").refused("no built-in model", "de")


def test_explanations_keep_the_order_of_a_mixed_batch(cli):
    records = cli("predict", "-f", "jsonl", "--explain", *TEXTS[::-1]).records
    for record in records:
        assert record["contributions"][0]["term"].split()[0] in record["text"]
        total = record["bias"] + sum(each["value"] for each in record["contributions"])
        assert total == pytest.approx(record["z"])


def test_a_model_is_loaded_only_when_a_review_needs_it():
    code = (
        "import revsent, revsent.builtin as b, json; m = revsent.load();"
        f"m.predict(['Great movie', {REVIEWS['de'][0]!a}]); print(json.dumps(list(b._models)))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) == ["en", "de"]


def test_binary_never_answers_neutral_and_keeps_the_probability(cli, builtin, star_model):
    question = "What time is check-in on Friday?"
    three, two = builtin.predict(question), builtin.predict(question, classes="binary")
    assert three.labels[0] == "neutral" != two.labels[0]
    assert two.classes == ("negative", "positive")
    assert two.probability == three.probability == pytest.approx(1 / (1 + np.exp(-three.z)))
    assert cli("predict", "--classes", "binary", question).out.startswith(two.labels[0])
    with pytest.raises(revsent.RevsentError, match='classes="binary"'):
        star_model.predict(question, classes="binary")


def test_training_follows_the_language_of_its_file():
    places = ["Zimmer", "Essen", "Paket", "Gerät", "Buch", "Spiel"]
    texts = [
        f"Das {place} war {word}" for place in places for word in ("sehr schön", "nicht schön")
    ]
    started = revsent.train(texts, [1, 0] * len(places))
    assert (started.language, started.training["from"]) == ("de", "builtin")
    assert started.predict(["Einfach herrlich", "Eine Frechheit"]).z.argsort().tolist() == [1, 0]
    alone = revsent.train(texts, [1, 0] * len(places), start="scratch")
    assert "not … schön" in alone.features.names


def _reloaded(model, folder):
    revsent.save(model, folder / "model.json")
    return revsent.load(folder / "model.json")


def test_a_saved_copy_of_the_builtin_model_keeps_its_languages(builtin, tmp_path):
    texts = [text for pair in REVIEWS.values() for text in pair]
    copy = _reloaded(builtin, tmp_path)
    assert copy.predict(texts).z.tolist() == builtin.predict(texts).z.tolist()


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_a_correction_leaves_other_languages_as_they_were(builtin, tmp_path, language):
    complaint = REVIEWS[language][1]
    fixed = _reloaded(revsent.train([complaint], ["positive"], start="builtin"), tmp_path)
    assert fixed.predict(complaint).labels[0] == "positive"
    others = [text for code, pair in REVIEWS.items() if code != language for text in pair]
    others.append("Huone oli likainen ja palvelu oli todella huonoa")
    before, after = builtin.predict(others), fixed.predict(others)
    assert after.z.tolist() == before.z.tolist()
    assert after.labels.tolist() == before.labels.tolist()


def test_corrections_hold_in_a_mixed_file_and_over_two_rounds():
    texts = [REVIEWS[code][1] for code in ("en", "fr", "ko")]
    first = revsent.train(texts[:2], ["positive"] * 2, start="builtin")
    second = revsent.train(["zonky"], ["positive"], start=first)
    assert second.predict([*texts, "zonky"]).codes.tolist() == [2, 2, 0, 2]
    with pytest.raises(revsent.RevsentError, match="as Korean"):
        revsent.train(texts[2:], ["positive"], start=second)


@pytest.mark.parametrize("rule", [{"negators": "not \0"}, {"spellings": {"\0": ["a"]}}])
def test_a_control_character_in_a_rule_is_refused(rule):
    with pytest.raises(ValueError, match="control character"):
        Rules.parse(rule)


def test_one_lucky_review_is_not_taken_for_a_training_row():
    seen = BloomFilter.of(np.arange(100, dtype=np.uint64))
    assert seen.suspects(np.arange(1, dtype=np.uint64))[1] == 0
    assert seen.suspects(np.arange(10, dtype=np.uint64))[1] == 1


def test_an_estimator_says_that_it_was_given_no_texts():
    with pytest.raises(revsent.RevsentError, match="no texts"):
        revsent.SentimentClassifier().fit([], [])


def test_a_lone_word_does_not_outvote_a_sentence():
    fixed = revsent.train(["zonky", REVIEWS["de"][1]], ["positive"] * 2, start="builtin")
    assert fixed.language == "de"


def test_english_is_not_handed_to_a_model_corrected_in_german():
    german = revsent.train([REVIEWS["de"][1]], ["positive"], start="builtin")
    with pytest.raises(revsent.RevsentError, match="as English"):
        revsent.train([REVIEWS["en"][1]], ["positive"], start=german)
