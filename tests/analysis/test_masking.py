from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revsent.analysis.masking import masked

PRIVATE = [
    "020 7946 0123",
    "+1 (555) 010-4477",
    "06.12.34.56.78",
    "06 12 34 56 78",
    "０９０－１２３４－５６７８",
    "4111-1111-1111-1111",
    "1Z999AA10123456784",
    "RR123456785GB",
    "jo.bloggs+shop@example.co.uk",
    "221B Baker Street",
    "14 elm tree road",
    "9 Ocean Drive",
    "SW1A 1AA",
    "Hauptstraße 12a",
    "Berliner Str. 5",
    "12 rue de la Paix",
    "Calle Mayor 14",
    "Rua das Flores, 120",
    "ул. Ленина, д. 5",
    "中山路18号",
]


@pytest.mark.parametrize("detail", PRIVATE)
def test_contact_details_are_hidden(detail):
    shown = masked(f"Lost it: {detail}, thanks")
    assert "".join(filter(str.isalnum, shown)) == "Lostitthanks"


@pytest.mark.parametrize(
    "text",
    [
        "Paid $1,299.99 on 2026-03-24 for an RTX3080Ti, 2 stars",
        "5 minutes down the road, 1 hard drive, from 2019-2024",
        "Ordered 24/03/2026 10:30, version 4.555.1",
    ],
)
def test_other_numbers_stay(text):
    assert masked(text) == text


@given(st.text("0123456789 -@.aSt"))
def test_positions_hold(text):
    assert len(masked(text)) == len(text)


@pytest.mark.parametrize("command", [["summarize"], ["eval", "--mistakes", 9]])
def test_no_report_quotes_them(cli, command):
    review = "Terrible delivery. Ring 020 7946 0123 or come to 4 Lovely Street"
    rows = [f"{review},positive"] * 8 + ["Great,negative"] * 2
    Path("a.csv").write_text("\n".join(["text,label", *rows]))
    shown = cli(*command, "a.csv", "--report", "a.html").out + cli(*command, "a.csv", "--json").out
    shown += Path("a.html").read_text("utf-8")
    assert "••••" in shown
    assert "7946" not in shown
    assert "Lovely" not in shown


def test_details_far_apart_in_a_long_review_are_all_hidden():
    filler = "It was fine. " * 40
    text = f"{filler}ann@example.com {filler}Via Roma 12 {filler}020 7946 0958"
    assert masked(text) == f"{filler}•••@•••••••.••• {filler}••• •••• •• {filler}••• •••• ••••"
