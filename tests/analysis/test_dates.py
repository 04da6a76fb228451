from datetime import date

import pytest

from revsent import RevsentError
from revsent.analysis.summary.dates import holds_dates, parse_dates, without_times


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-24",
        "2026-03-24T23:10:00Z",
        "2026/3/24 08:15",
        "20260324",
        "24/03/2026",
        "3/24/26 1:05 PM",
        "24.03.2026",
        "24-Mar-26",
        "March 24th, 2026",
        "Reviewed in Canada on March 24, 2026",
        "Tue Mar 24 10:00:00 +0000 2026",
        "1774346400",
        "24. März 2026",
        "mar. 24 mars 2026",
        "24 de marzo de 2026",
        "24 mrt 2026",
        "24 marca 2026",
        "24 марта 2026 г.",
        "24 Mart 2026",
        "24 Maret 2026",
        "٢٤ مارس ٢٠٢٦",
        "2026年3月24日",
        "2026년 3월 24일",
        "2026. 3. 24.",
        "1774346400000",
    ],
)
def test_date_spellings(written):
    assert list(parse_dates(without_times([written], "date"), None, "date").values()) == [
        date(2026, 3, 24)
    ]


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(RevsentError, match="date_order"):
        parse_dates(["01/02/2026", "03/04/2026"], None, "date")
    assert parse_dates(["01/02/2026"], "mdy", "date")["01/02/2026"] == date(2026, 1, 2)
    assert parse_dates(["01/02/2026", "13/02/2026"], None, "d")["01/02/2026"] == date(2026, 2, 1)


def test_a_two_digit_year_may_come_first():
    with pytest.raises(RevsentError, match="2015-03-24 or 2024-03-15"):
        parse_dates(["24/03/15", "24/04/20"], None, "date")
    assert parse_dates(["24/03/15"], "ymd", "date")["24/03/15"] == date(2024, 3, 15)


@pytest.mark.parametrize("value", ["Mar 15", "15 March", "03/15", "3 maaliskuuta 2026"])
def test_no_year_is_invented_and_no_month_is_lost(value):
    with pytest.raises(RevsentError, match=value):
        parse_dates(["2026-01-05", value], None, "date")


def test_a_missing_date_is_no_fault():
    assert len(parse_dates(["2026-01-05", "", "n/a", "0000-00-00"], None, "date")) == 1


@pytest.mark.parametrize("column", ["release", "app", "reviewCreatedVersion"])
def test_versions_are_not_dates(column):
    assert not holds_dates(["10.12.20", "10.11.21"], column)
    assert holds_dates(["10.12.20", "10.11.21"], "release date")
