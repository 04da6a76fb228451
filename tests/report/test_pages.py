import csv
from html.parser import HTMLParser
from pathlib import Path

import pytest

import revsent

ATTACK = '<script>alert("x")</script><img src=x onerror=y>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(params=["two", "five"])
def hostile(request, reviews, stars, star_model):
    texts, labels = reviews if request.param == "two" else stars
    if request.param == "five":
        revsent.save(star_model, "revsent-model.json")
    rows = zip(texts, labels[::-1], strict=True)
    with open("a.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("text", "label", "date", ATTACK)]
            + [(text + ATTACK, y, f"2026-0{len(text) % 6 + 1}-15", ATTACK) for text, y in rows]
        )
    return "a.csv"


@pytest.mark.parametrize(
    ("arguments", "plots", "headings"),
    [
        (["eval"], 2, ["Confusion matrix", "ROC", "Reliability", "Top phrases", "mistakes"]),
        (["summarize", "--by", "date", "--by", 4], 1, ["complaints", "praise", "Month by month"]),
    ],
)
def test_a_page_is_whole_and_inert(cli, hostile, arguments, plots, headings):
    assert cli(*arguments, hostile, "--report", "page.html").status == 0
    page = Page("page.html")
    assert page.tags.count("figure") == plots
    assert all(text in page.text for text in [*headings, ATTACK])
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
