"""Dates in their usual spellings. A time of day is ignored, so a date is the one written."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from revsent.errors import RevsentError, quoted
from revsent.options import DateOrder, Period

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_TIME = re.compile(
    r"[T ,] ?(?:at )?\d\d?:\d\d(?::\d\d[.,]?\d*)? ?"
    r"(?:[AaPp]\.?[Mm]\.?)? ?[A-Z]{0,4} ?(?:[-+]\d\d?:?\d{0,2}\b)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.年])(\d\d?)(?:(?:\2|月)(\d\d?)日?)?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/ ]|\. ?)(\d\d?)(?:\2|, )(\d{4}|\d\d)")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _YEAR = r"(\d\d?)(?:st|nd|rd|th|\.)?", r"(\d{4}|\d\d)"
_DAY_MONTH = re.compile(rf"(?:.* )??{_DAY}(?: of)?[- /]?{_MONTH}[-,/ ]*{_YEAR}")
_MONTH_DAY = re.compile(rf"(?:.* )?{_MONTH}[- /]?(?:{_DAY}[-,/ ]+)??{_YEAR}")
_ABOUT_TIME = re.compile(r"(?i)date|time|day|created|updated|posted|published|\bat\b|_at\b|when")
_UNIX, _EXCEL = date(1970, 1, 1), date(1899, 12, 30)


def without_times(values: list[str], column: str) -> list[str]:
    """So that a column of timestamps has no more distinct values than it has days."""
    if _ABOUT_TIME.search(column):
        values = [_from_number(value) if value[:5].isdecimal() else value for value in values]
    return list(map(_without_time, values))


def _without_time(value: str) -> str:
    if value[10:11] in "T " and value[4:8:3] == "--":  # ISO 8601, the commonest by far
        return value[:10]
    return _TIME.sub("", value) if ":" in value else value


def _from_number(value: str) -> str:
    """Seconds or milliseconds since 1970, or a spreadsheet's day number."""
    digits = value.partition(".")[0]
    if not digits.isdecimal() or len(digits) not in (5, 9, 10, 12, 13):
        return value
    if len(digits) == 5:
        return str(_EXCEL + timedelta(int(digits)))
    return str(_UNIX + timedelta(int(digits) // (86_400_000 if len(digits) > 10 else 86_400)))


def _date(year: str, month: int, day: str | None) -> date | None:
    number = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    with suppress(ValueError):
        return date(number, month, int(day or 1)) if 1900 <= number < 2200 else None
    return None


def readings(value: str) -> dict[str, date]:
    """The date under each order of day and month in which it makes sense."""
    value = " ".join(value[:100].lower().split())
    found: tuple[date | None, ...] = (None, None)
    if match := _YEAR_FIRST.fullmatch(value):
        if match[2] != "." or match[4]:  # 2024.1 is a version
            found = (_date(match[1], int(match[3] or match[5]), match[4] or match[6]),) * 2
    elif match := _YEAR_LAST.fullmatch(value):
        first, mark, second, year = match.groups()
        if mark != "." or len(year) == 4 or len(first + second) == 4:  # and so is 1.2.10
            found = _date(year, int(second), first), _date(year, int(first), second)
    elif match := _DAY_MONTH.fullmatch(value):
        found = (_date(match[3], _MONTHS.index(match[2]) + 1, match[1]),) * 2
    elif match := _MONTH_DAY.fullmatch(value):
        found = (_date(match[3], _MONTHS.index(match[1]) + 1, match[2]),) * 2
    return {order: day for order, day in zip(DateOrder, found, strict=True) if day}


def parse_dates(values: Iterable[str], order: str | None, column: str) -> dict[str, date]:
    """The values that are dates. The column as a whole must settle the order of day and month."""
    dates = {value: found for value in values if (found := readings(value))}
    orders = [
        each
        for each in ([order] if order else DateOrder)
        if all(each in found for found in dates.values())
    ]
    if not orders:
        value = next(
            value for value, found in dates.items() if (order or DateOrder.DMY) not in found
        )
        raise RevsentError(
            f"Column {quoted(column)}: {quoted(value)} does not fit the order of day and month "
            f"{'that --date-order gives' if order else 'of the other dates'}. Use one order."
        )
    for value, found in dates.items():
        if found[orders[0]] != found[orders[-1]]:
            raise RevsentError(
                f"Column {quoted(column)}: {quoted(value)} is ambiguous: it could be day first or "
                "month first. Pass --date-order dmy or --date-order mdy."
            )
    return {value: found[orders[0]] for value, found in dates.items()}


def usual_period(days: Iterable[date]) -> str:
    ordered = sorted(days)
    months_only = all(day.day == 1 for day in ordered)
    return Period.WEEK if (ordered[-1] - ordered[0]).days < 56 and not months_only else Period.MONTH


def period_of(day: date, period: str) -> str:
    """2026-03 for a month; a week is named by its Monday."""
    if period == Period.WEEK:
        return str(day - timedelta(day.weekday()))
    return str(day)[: 4 if period == Period.YEAR else 7]
