import csv
from math import comb, exp
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import revsent
from revsent.analysis.summary.changes import log_tail
from revsent.analysis.summary.groups import folded_groups

PLACES = "Oslo Rome Lima Cairo Perth Delhi Quito Accra".split()
COMPLAINTS = [
    "Terrible. They lost my bag, {}",
    "Awful, the luggage was damaged. {}",
    "The worst. The seat is too small and horrible, {}",
    "The worst, terrible and rude. {}",
]
PRAISE = ["Wonderful! The crew was friendly, {}", "Excellent, the lounge is great. {}"]


@pytest.fixture
def flights():
    rows = [
        [
            f"{13 + n} {'Jan' if text in PRAISE else 'Apr'} 2026",
            place,
            text.format(place),
            5 if text in PRAISE else 1,
        ]
        for n, place in enumerate(PLACES)
        for text in COMPLAINTS + PRAISE
    ]
    with open("flights.csv", "w", newline="") as file:
        header = ["when", "route", "text", "stars"]
        csv.writer(file).writerows([header, ["", "", "", ""], *rows, ["", " oslo", "", 3]])
    return "flights.csv"


def test_shares_and_groups(cli, flights):
    summary = cli("summarize", flights, "--by", "route", "--by", "when", "--json").json
    assert (summary["rows"], summary["empty"], summary["unknown"]) == (49, 1, 0)
    share = summary["shares"]["negative"]
    assert share["rows"] == 32
    assert share["interval"][0] < share["share"] == 32 / 48 < share["interval"][1]
    routes, months = ({g["name"]: g["rows"] for g in each["groups"]} for each in summary["by"])
    assert routes == dict.fromkeys(PLACES, 6) | {"Oslo": 7}
    assert months == {"2026-01": 16, "2026-04": 32, "(no date)": 1}
    change = summary["changes"][0]
    assert (change["by"], change["group"], change["topic"]) == ("when", "2026-04", None)


def test_topics_join_synonyms_and_quote_their_rows(cli, flights):
    summary = cli("summarize", flights, "--json").json
    topics = {topic["name"]: topic for topic in summary["topics"]}
    assert set(topics) == {"luggage", "seat", "crew", "lounge"}
    assert set(topics["luggage"]["words"]) == {"bag", "luggage"}
    assert (topics["luggage"]["mentions"], topics["luggage"]["negative"]) == (16, 16)
    assert summary["complaints"][0]["name"] == "luggage"
    with open(flights, newline="") as file:
        texts = [row[2] for row in csv.reader(file)]
    quotations = [each for topic in topics.values() for each in topic["quotations"]]
    assert quotations
    assert all(each["text"] == texts[each["row"]] for each in quotations)


def test_what_is_said_of_a_topic(builtin):
    texts = ["The shirt is too small", "Sadly the shirt is terrible and too small"] * 5
    (topic,) = revsent.summarize(builtin, texts).topics
    assert topic.remarks["negative"] == ["too small"]


def complaints_in(builtin, texts, **keywords):
    summary = revsent.summarize(builtin, texts, **keywords)
    return summary.subjects, [topic.name for topic in summary.complaints]


def test_the_thing_reviewed_is_a_topic_and_no_complaint(builtin):
    blenders = ["This blender is terrible", "Awful, the blender is bad. The lid is the worst"] * 20
    assert complaints_in(builtin, blenders) == (["blender"], ["lid"])
    assert revsent.summarize(builtin, blenders).topics[0].negative == 40
    assert complaints_in(builtin, blenders, about="blender") == ([], ["blender"])
    flights = ["My flight was terrible", "The flight was awful, and the seat was horrible"] * 20
    assert complaints_in(builtin, flights) == (["flight"], ["seat"])


def test_the_commonest_complaint_is_not_taken_for_the_thing_reviewed(builtin):
    texts = ["The hinge is terrible", "The hinge is awful", "Terrible for this price"] * 30
    assert complaints_in(builtin, texts) == ([], ["hinge", "price"])


def test_a_mixed_file_has_each_common_topic_once(builtin):
    texts = [
        "The food was terrible and cold",
        "The food was really awful",
        "La comida estaba muy mala y fría",
        "La cuisine est vraiment très mauvaise",
    ]
    (topic,) = revsent.summarize(builtin, texts * 3).topics
    assert (topic.name, topic.negative) == ("food", 12)
    assert set(topic.words) == {"food", "comida", "cuisine"}


def test_french_words_have_no_english_possessive(builtin):
    texts = ["Le contrat s'est très mal terminé", "Le contrat est vraiment mauvais"] * 2
    assert revsent.summarize(builtin, texts).topics[0].words == ["contrat"]


def test_an_arabic_topic_is_named_with_its_article(builtin):
    texts = ["النظام كان سيء جدا", "ونظامه غير جيد ابدا", "كنت في النظام لكن كيف كان ذلك"] * 3
    assert [topic.name for topic in revsent.summarize(builtin, texts).topics] == ["النظام"]


def test_quotations_name_their_file_among_several(cli):
    for folder, text in (("old", "\nThe strap is awful\n"), ("new", "The price is great\n")):
        Path("exports", folder).mkdir(parents=True)
        Path("exports", folder, "a.txt").write_text(text * 2, "utf-8")
    shown = cli("summarize", "exports/old/a.txt", "exports/new/a.txt").out
    assert f"“The strap is awful” {Path('old/a.txt')}, row 2" in shown
    assert f"“The price is great” {Path('new/a.txt')}, row 1" in shown


def test_agreement_on_training_rows_is_marked(cli, root):
    path = root / "data" / "reviews.csv"
    assert not cli("summarize", path, "--json").json["ratings"]["trained_on"]
    assert cli("train", path).status == 0
    assert cli("summarize", path, "--json").json["ratings"]["trained_on"]


def test_counts_can_be_checked_and_lists_only_grow(builtin, reviews):
    long, short = (revsent.summarize(builtin, reviews[0], top=top) for top in (20, 5))
    assert (long.topics[:5], long.complaints[:5]) == (short.topics, short.complaints)
    assert len(long.topics) == 20
    for topic in long.topics:
        labels = builtin.predict(reviews[0], about=f"{topic.name}: {', '.join(topic.words)}").labels
        assert (labels != "unknown").sum() == topic.mentions
        assert (labels == "negative").sum() == topic.negative


def test_given_topics_are_all_listed(builtin):
    summary = revsent.summarize(builtin, ["Awful fares"], about=["fit", "price: fare"])
    assert [(t.name, t.words, t.negative) for t in summary.topics] == [
        ("price", ["fares"], 1),
        ("fit", [], 0),
    ]


def test_a_small_fault_is_found_and_noise_is_not(builtin, reviews):
    random, months = np.random.default_rng(0), [f"2026-0{n}-10" for n in range(1, 10)]
    texts = reviews[0] * 4 + ["The hinge is terrible"] * 20
    alarms = 0
    for _ in range(20):
        dates = random.choice(months, len(texts))
        alarms += bool(revsent.summarize(builtin, texts, by=dates, top=0).changes)
    assert alarms <= 1
    dates[-15:] = months[3]
    change = revsent.summarize(builtin, texts, by={"date": dates}, top=1).changes[0]
    assert (change.by, change.group, change.topic) == ("date", "2026-04", "hinge")
    assert change.share == change.complaints / (dates == months[3]).sum()


@given(st.integers(0, 9), st.integers(0, 9), st.integers(0, 9), st.integers(0, 9))
def test_the_tail_is_fishers(a, b, c, d):
    drawn, marked, total = a + b, a + c, a + b + c + d
    ways = sum(comb(marked, k) * comb(total - marked, drawn - k) for k in range(a, drawn + 1))
    assert exp(log_tail(a, drawn, marked, total)) == pytest.approx(ways / comb(total, drawn))


def test_ratings_lead(cli, flights):
    ratings = cli("summarize", flights, "--json").json["ratings"]
    assert [share["rows"] for share in ratings["shares"].values()] == [32, 1, 16]
    assert (ratings["agreement"], ratings["misleading"]) == (1, False)
    shown = cli("summarize", flights)
    assert shown.out.index("own ratings") < shown.out.index("By their text")
    assert "revsent train" not in shown.err


def test_a_misleading_model_gets_the_command_that_mends_it(cli, flights):
    warning = cli("summarize", flights, "--positive", 1, "--negative", 5).err
    assert "revsent train flights.csv --positive 1 --negative 5" in warning


def test_ambiguous_ratings_are_left_out(cli):
    table = "text,rating\nGood,2\nBad,1\n"
    assert cli("summarize", "-", "--json", stdin=table).json["ratings"] is None
    assert cli("summarize", "-", "--label-column", "rating", stdin=table).refused("--scale")


@pytest.mark.parametrize("text", ["Great", "qzxv", "👍", "Bad bad bad\nBad bad bad", "很好"])
def test_tiny_files(cli, text):
    Path("a.txt").write_text(text, "utf-8")
    assert cli("summarize", "a.txt", "--json").json["rows"] == len(text.splitlines())
    assert cli("summarize", "a.txt", "--report", "a.html").status == 0


def test_versions_are_in_order_and_tiny_groups_fold(builtin):
    versions = ["10.12.20"] * 200 + ["9.12.20"] * 20 + ["9.2.1", "11.14.21"]
    (by,) = revsent.summarize(builtin, ["Good"] * len(versions), by=versions).by
    assert [group.name for group in by.groups] == ["9.2.1", "9.12.20", "10.12.20", "11.14.21"]
    folded = [(group.name, group.rows) for group in folded_groups(by, 24)]
    assert folded == [("9.12.20", 20), ("10.12.20", 200), ("2 smaller groups", 2)]


def test_periods(cli, flights):
    (by,) = cli("summarize", flights, "--by", "when", "--period", "day", "--json").json["by"]
    assert by["groups"][0]["name"] == "2026-01-13"
    assert cli("summarize", flights, "--by", "route", "--period", "day").refused("dates")


def test_empty_rows_alone_are_refused(cli):
    assert cli("summarize", "-", stdin="text,date\n,\n,\n").refused("every row is empty")


def test_a_workbook_has_every_review_as_text(cli, flights):
    openpyxl = pytest.importorskip("openpyxl")
    pytest.importorskip("xlsxwriter")
    with open(flights, "a") as file:
        file.write("1 May 2026,Oslo,=1+1 awful bag 020 7946 0123,1\n")
    assert cli("summarize", flights, "--by", "route", "--report", "a.xlsx").status == 0
    book = openpyxl.load_workbook("a.xlsx")
    assert book.sheetnames == ["Overview", "Topics", "Groups", "Reviews"]
    header, *rows = book["Reviews"].rows
    last = {name.value: cell for name, cell in zip(header, rows[-1], strict=True)}
    assert len(rows) == 50
    assert (last["text"].value, last["text"].data_type) == ("=1+1 awful bag ••• •••• ••••", "s")
    assert (last["row"].value, last["luggage"].value, last["seat"].value) == (51, "negative", None)


def test_a_workbook_gives_no_share_of_nothing(cli):
    openpyxl = pytest.importorskip("openpyxl")
    pytest.importorskip("xlsxwriter")
    table = "text,shop\nAwful,a\n,b\n"
    assert cli("summarize", "-", "--by", "shop", "--report", "a.xlsx", stdin=table).status == 0
    _, *groups = openpyxl.load_workbook("a.xlsx")["Groups"].values
    assert groups == [("shop", "a", 1, 1, 0, 0), ("shop", "b", 1, None, None, None)]


def test_a_summary_draws_itself_in_a_notebook(builtin, reviews):
    frame = revsent.summarize(builtin, reviews[0])._repr_html_()
    assert frame.count("<") == 2
    assert "Most complaints" in frame


@pytest.mark.parametrize(
    ("language", "texts", "name"),
    [
        (
            "de",
            ["Der Kundenservice ist leider sehr schlecht", "Der Service war schrecklich"],
            "service",
        ),
        ("fr", ["L'écran est vraiment nul", "Très déçu, l'écran est mauvais"], "écran"),
        ("ru", ["Ужасная доставка, очень плохо", "Очень недоволен доставкой, ужас"], "доставка"),
        ("zh", ["物流太慢了，很差", "快递太慢了，非常失望"], "物流"),
        ("ja", ["画面が見にくくて最悪です", "液晶が暗くて残念です"], "画面"),
        ("ko", ["배송이 너무 느리고 최악이다", "택배가 엉망이고 최악이에요"], "배송"),
    ],
)
def test_topics_in_other_languages(builtin, language, texts, name):
    summary = revsent.summarize(builtin, [*texts, *texts, ""])
    assert (summary.languages, summary.empty) == ({language: 4}, 1)
    assert (summary.complaints[0].name, summary.complaints[0].negative) == (name, 4)


def test_a_language_with_no_model_is_counted(builtin):
    summary = revsent.summarize(builtin, ["Great hotel", "Το ξενοδοχείο ήταν πολύ καλό και καθαρό"])
    assert (summary.unknown, summary.unsupported, summary.languages) == (1, 1, {"en": 1})
