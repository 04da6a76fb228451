import csv
from pathlib import Path

import pytest

PLACES = "Oslo Rome Lima Cairo Perth Delhi Quito Accra".split()
COMPLAINTS = [
    "Terrible. They lost my bag, {}",
    "Awful, the worst. My bag was lost. {}",
    "Horrible, I was left on hold. {}",
    "The worst, terrible and rude. {}",
]
PRAISE = ["Wonderful! Friendly crew, {}", "Excellent, I loved it. {}"]


@pytest.fixture
def flights():
    with open("flights.csv", "w", newline="") as file:
        csv.writer(file).writerows(
            [["when", "route", "text"]]
            + [
                [f"{13 + n} {'Jan' if text in PRAISE else 'Apr'} 2026", place, text.format(place)]
                for n, place in enumerate(PLACES)
                for text in COMPLAINTS + PRAISE
            ]
            + [["", " oslo", ""], ["", "", ""], []]
        )
    return "flights.csv"


def test_shares_groups_and_phrases(cli, flights):
    summary = cli("summarize", flights, "--by", "route", "--by", "when", "--json").json
    assert (summary["rows"], summary["unknown"]) == (49, 1)
    share = summary["shares"]["negative"]
    assert share["rows"] == 32
    assert share["interval"][0] < share["share"] == 32 / 48 < share["interval"][1]
    routes, months = ({g["name"]: g for g in each["groups"]} for each in summary["by"])
    assert {name: group["rows"] for name, group in routes.items()} == dict.fromkeys(PLACES, 6) | {
        "Oslo": 7
    }
    assert list(months) == ["2026-01", "2026-04", "(no date)"]
    assert months["2026-01"]["shares"]["positive"]["share"] == 1

    complaints, praise = (side["phrases"] for side in summary["sides"].values())
    counts = {phrase["phrase"]: phrase["count"] for phrase in complaints}
    assert counts["bag was lost"] == 16  # with `lost my bag`
    assert not any("worst" in phrase or phrase == "lost my bag" for phrase in counts)
    assert any("on hold" in phrase for phrase in counts)
    assert praise[0]["phrase"] == "friendly crew"
    assert "Friendly crew" in praise[0]["quotation"]


@pytest.mark.parametrize("text", ["Great", "qzxv", "👍", "Bad bad bad\nBad bad bad"])
def test_tiny_files(cli, text):
    Path("a.txt").write_text(text, "utf-8")
    assert cli("summarize", "a.txt", "--json").json["rows"] == len(text.splitlines())
    assert cli("summarize", "a.txt", "--report", "a.html").status == 0


def test_versions_are_not_dates(cli):
    table = "text,App Version\nGood,10.12.20\nBad,9.12.20\nFine,11.14.21\n"
    (by,) = cli("summarize", "-", "--by", 2, "--json", stdin=table).json["by"]
    assert [group["name"] for group in by["groups"]] == ["9.12.20", "10.12.20", "11.14.21"]


def test_empty_rows_alone_are_refused(cli):
    assert cli("summarize", "-", stdin="text,date\n,\n,\n").refused("every row is empty")
