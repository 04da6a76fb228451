from pathlib import Path

import numpy as np
import pytest

from revsent import RevsentError
from revsent.io.labels.assign import label_reviews
from revsent.io.labels.rules import sides_of
from revsent.io.read.labelled import read_reviews
from revsent.io.read.sources import open_table
from revsent.options import Labelling, Reading
from revsent.reviews import Places
from revsent.texts import Texts

SHORT = {"negative": "-", "neutral": "0", "positive": "+"}
THREE = tuple(SHORT)


def classes_of(labels, column="label", wanted=None, **labelling):
    """Each label's class, with . for one that is skipped."""
    labels = labels.split("|")
    places = Places(["file"], np.zeros(len(labels), int), np.arange(1, len(labels) + 1))
    texts = Texts.of(["text"] * len(labels))
    reviews = label_reviews(texts, labels, places, Labelling(**labelling), column, wanted)
    found = dict(zip(reviews.places.rows, reviews.labels, strict=True))
    names = [reviews.classes[found[row]] if row in found else "." for row in places.rows]
    assert sum(skip.count for skip in reviews.skipped) == names.count(".")
    return " ".join(SHORT.get(name, name) for name in names)


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        ("POSITIVE| pos |Neg|negative", {}, "+ + - -"),
        ("1|0|1.0|", {}, "+ - + ."),
        ("−1|１", {}, "- +"),
        ("True|no|YES|false", {}, "+ - + -"),
        ("-1|0|1", {}, "- 0 +"),
        ("neg|neutral|pos", {"classes": "binary"}, "- . +"),
        ("1|2,5|3|3.5|5", {}, "- - . + +"),
        ("1|4|5|6|7|10", {}, "- - . . + +"),
        ("1|3|5.0", {"classes": "keep"}, "1 3 5"),
        ("4 out of 5 stars|1.0 out of 5 stars|3/5", {}, "+ - ."),
        ("★★★★★|★★☆☆☆|five stars", {}, "+ - +"),
        ("Very satisfied|Neutral|Dissatisfied", {}, "+ . -"),
        ("Excellent|Good|Fair|Very poor", {}, "+ + . -"),
        ("FIVE|TWO", {}, "+ -"),
        ("1|5|4|Not rated", {}, "- + + ."),
        ("1|10|9|n", {"scale": "1-10"}, "- + + ."),
        ("1|0|positive", {}, "+ - +"),
        ("0|1|5", {"column": "My Rating"}, ". - +"),
        ("0|2|4", {"scale": "0-4"}, "- . +"),
        ("1|2", {"positive": ("2",)}, "- +"),
        ("a|b|c", {"positive": ("a",), "negative": ("c",)}, "+ . -"),
        ("Ham|Spam|Ham|Spam", {}, "Ham Spam Ham Spam"),
        ("1|3|5", {"wanted": ("negative", "neutral", "positive")}, "- . +"),
        ("neg|neutral|pos", {"wanted": ("negative", "positive")}, "- . +"),
        ("-1|0|1", {"wanted": THREE}, "- 0 +"),
        ("neg|neutral|pos", {"wanted": THREE}, "- 0 +"),
        ("0|1", {"wanted": THREE}, "- +"),
        ("neg|neutral|pos", {"wanted": THREE, "classes": "binary"}, "- . +"),
        ("neg", {"wanted": THREE}, "-"),
        ("0|6|7|8|9|10", {"column": "npsScore"}, "- - . . + +"),
        ("2|6|8|10", {"column": "How likely are you to recommend us?"}, "- - . +"),
        ("Promoter|Passive|Detractor", {}, "+ . -"),
        ("1|4|7", {"scale": "1-7"}, "- . +"),
        ("1E+00|0E+00", {}, "+ -"),
        ("1|5", {"wanted": ("1", "2", "3", "4", "5")}, "1 5"),
    ],
)
def test_labels_become_classes(labels, options, expected):
    assert classes_of(labels, **options) == expected


@pytest.mark.parametrize(
    "labels", ["1|2", "0|4", "0|1|2", "0|1|2|3|4", "0|3|7|10", "0|1|5", "1|3|4|6|7"]
)
def test_ambiguous_numbers_name_both_ways_out(labels):
    with pytest.raises(RevsentError, match=r"scale=.LOW-HIGH.*positive="):
        classes_of(labels)


@pytest.mark.parametrize(
    ("usual", "stray"),
    [("1|2|4|5|", "10"), ("1|5|", "55"), ("1|3|5|7|", "10"), ("1|2|", "5"), ("1|2|3|", "10")],
)
def test_a_stray_rating_does_not_choose_the_scale(usual, stray):
    labels = usual * 10 + stray
    with pytest.raises(RevsentError, match=f'row {labels.count("|") + 1}: rating "{stray}"'):
        classes_of(labels)


@pytest.mark.parametrize(
    "labels", ["1|2|4|5|" * 6 + "10|9|8", "1|3|5|7|" * 50 + "10|9|10", "1|2|" * 150 + "4|5|5"]
)
def test_nor_do_a_few_strays(labels):
    with pytest.raises(RevsentError, match="stands apart"):
        classes_of(labels)


def test_a_stray_minus_one_does_not_make_zero_neutral():
    labels = "0|1|" * 10 + "-1"
    with pytest.raises(RevsentError, match='row 21: rating "-1" stands apart'):
        classes_of(labels)
    assert classes_of(labels, classes="keep") == "0 + " * 10 + "-"


def test_a_net_promoter_score_that_stops_at_five_is_ambiguous():
    with pytest.raises(RevsentError, match="ambiguous"):
        classes_of("1|2|4|5", column="NPS")


def test_a_totals_row_is_skipped(cli):
    table = "text,rating\nGood,5\nBad,1\nNice,4\nAwful,2\nAverage,3.25\n"
    result = cli("eval", "-", "--json", stdin=table).json
    assert (result["rows"], result["skipped"]) == (4, 1)


@pytest.mark.parametrize("rows", ["bad,negative", "Meh,neg\nToo loud,neg", "It hums,0"])
def test_a_row_or_two_with_one_label_can_be_read(rows):
    Path("a.csv").write_text(f"text,label\n{rows}\n")
    reviews = read_reviews([open_table("a.csv", Reading())], Reading(), Labelling())
    assert (reviews.classes, len(reviews)) == (("negative",), rows.count(","))


def test_sides_for_a_summary():
    sides = sides_of({"5": 9, "3.0": 2, "1": 4, "NA": 1}, "file", "stars", Labelling())
    assert sides == {"5": "positive", "3.0": "neutral", "1": "negative"}


def test_a_slip_is_not_a_class():
    labels = "positive|negative|" * 6 + "postive"
    with pytest.raises(RevsentError, match=r'row 13: label "postive" occurs once.*classes="keep"'):
        classes_of(labels)
    assert classes_of(labels, classes="keep").endswith("+ - postive")


@pytest.mark.parametrize("wanted", [None, ("negative", "positive")])
def test_a_word_among_ratings_is_named(wanted):
    with pytest.raises(RevsentError, match='row 4: label "n" is not a rating'):
        classes_of("1|10|9|n", wanted=wanted)


def test_a_label_that_the_model_lacks_is_an_error():
    with pytest.raises(RevsentError, match='row 2: label "spam"'):
        classes_of("pos|spam", wanted=("negative", "positive"))


def test_too_many_classes_hint_at_the_column():
    with pytest.raises(RevsentError, match=r"limit is 100 classes.*label_column"):
        classes_of("|".join(f"id{n}" for n in range(101)))
