"""Dates in their usual spellings. A time of day is ignored, so a date is the one written."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from revsent.errors import RevsentError, option, quoted
from revsent.options import DateOrder, Period
from revsent.wordfiles import folded, lines_of

_TIME = re.compile(
    r"[T ,] ?(?:at )?\d\d?:\d\d(?::\d\d[.,]?\d*)? ?"
    r"(?:[AaPp]\.?[Mm]\.?)? ?[A-Z]{0,4} ?(?:[-+]\d\d?:?\d{0,2}\b)?"
)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)")
_NUMERIC = re.compile(r"\D*?(\d{1,4}) ?([-/.年년 ]) ?(\d{1,4})(?: ?(?:\2|[,月월]) ?(\d{1,4}))?\D*")
_SHORT_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d\d?|\d+\.\d+")
_ABOUT_TIME = re.compile(
    r"(?i)dat[aeu]|time|day|month|created|updated|posted|published|\bat\b|_at\b|when"
    r"|fecha|дата|tarih|tanggal|تاريخ|日|时间|날짜"
)
_VERSION = re.compile(r"(?i)versi|wersja|версия|sürüm|build|firmware|release")
_UNIX, _EXCEL = date(1970, 1, 1), date(1899, 12, 30)


@cache
def _months() -> dict[str, int]:
    """Each name of a month, and each shortening that only one month has."""
    meanings: dict[str, set[int]] = {}
    for month, line in enumerate(lines_of("months.txt"), 1):
        for name in folded(line).split():
            for length in range(3, len(name) + 1):
                meanings.setdefault(name[:length], set()).add(month)
    return {name: min(months) for name, months in meanings.items() if len(months) == 1}


def _named_month(value: str) -> int | None:
    """The last one, since a weekday comes first and `mar.` is also Tuesday."""
    words = re.findall(r"[^\W\d]+", folded(value))
    return next((_months()[word] for word in reversed(words) if word in _months()), None)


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


def _date(year: str, month: str | int, day: str | None) -> date | None:
    number = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    if len(year) in (2, 4) and 1900 <= number < 2200:
        with suppress(ValueError):
            return date(number, int(month), int(day or 1))
    return None


def _with_month_name(numbers: list[str], month: int) -> date | None:
    """A lone number must be a whole year: `Mar 15` may be a day, or March 2015."""
    match numbers:
        case [year] if len(year) == 4:
            return _date(year, month, None)
        case [year, day] if len(year) == 4:
            return _date(year, month, day)
        case [day, year]:
            return _date(year, month, day)
    return None


def readings(value: str) -> dict[str, date]:
    """The date under each order of day, month and year in which it makes sense."""
    value = " ".join(value[:100].split())
    month, numeric = _named_month(value), _PACKED.fullmatch(value) or _NUMERIC.fullmatch(value)
    found: list[date | None] = [None] * 3
    if month:
        found = [_with_month_name(re.findall(r"\d+", value), month)] * 3
    elif numeric:
        match re.findall(r"\d+", " ".join(numeric.groups(""))):
            case [first, second] if 4 in (len(first), len(second)):
                number, year = sorted([first, second], key=len)
                found = [_date(year, number, None)] * 3
            case [first, second, third] if len(first) == 4 or "年" in value or "년" in value:
                found = [_date(first, second, third)] * 3
            case [first, second, third]:
                found = [
                    _date(third, second, first),
                    _date(third, first, second),
                    _date(first, second, third),
                ]
    return {order: day for order, day in zip(DateOrder, found, strict=True) if day}


def _is_meant_as_date(value: str) -> bool:
    """Unlike `unknown` or `0000-00-00`, which say that there is none."""
    parts = len(re.findall(r"[1-9]\d*", value)) + bool(_named_month(value))
    return parts >= 2


def holds_dates(sample: Sequence[str], column: str, expected: bool = False) -> bool:
    """By most of its values. Version 10.12.20 is a date only where one is expected."""
    if _VERSION.search(column) and not re.search("(?i)(?<!up)dat[eu]|time", column):
        return False
    values = without_times(list(sample), column)
    if expected or _ABOUT_TIME.search(column):
        dated = [v for v in values if readings(v) or (_named_month(v) and _is_meant_as_date(v))]
        return len(dated) > 0.3 * len(values)
    bare = [value for value in values if value[:1].isdecimal() or _named_month(value)]
    dated = [value for value in bare if readings(value) and not _SHORT_DOTTED.fullmatch(value)]
    return len(dated) > 0.6 * len(values)


def _settled_order(dates: dict[str, dict[str, date]], given: str | None, where: str) -> str:
    """The one order that fits the whole column."""
    asked = [given] if given else list(DateOrder)
    orders = [order for order in asked if all(order in found for found in dates.values())]
    if not orders:
        value = next(value for value, found in dates.items() if asked[0] not in found)
        source = f"that {option('date_order')} gives" if given else "of the other dates"
        raise RevsentError(
            f"{where}: {quoted(value)} does not fit the order of day and month {source}. "
            "Use one order."
        )
    # 31/03/24 is not in 2031 while that is still to come.
    latest = date.today().year + 1
    past = [order for order in orders if all(d[order].year <= latest for d in dates.values())]
    orders = past or orders
    for value, found in dates.items():
        if len({found[order] for order in orders}) > 1:
            days = " or ".join(str(found[order]) for order in orders)
            ways = " or ".join(option("date_order", order) for order in orders)
            raise RevsentError(
                f"{where}: {quoted(value)} is ambiguous: it could be {days}. Pass {ways}."
            )
    return orders[0]


def parse_dates(values: Iterable[str], order: str | None, column: str) -> dict[str, date]:
    """The values that are dates. One that cannot be read is refused, or its month would be lost."""
    where, dates = f"Column {quoted(column)}", {}
    for value in values:
        found = readings(value)
        if found:
            dates[value] = found
        elif _is_meant_as_date(value):
            cause = "is not a date that can be read"
            if _named_month(value) and not re.search(r"\d{4}", value):
                cause = "has no year of four digits"
            raise RevsentError(
                f"{where}: {quoted(value)} {cause}. Write it like 2026-03-24, or leave it empty."
            )
    order = _settled_order(dates, order, where)
    return {value: found[order] for value, found in dates.items()}


def usual_period(days: Iterable[date]) -> str:
    ordered = sorted(days)
    months_only = all(day.day == 1 for day in ordered)
    is_short = (ordered[-1] - ordered[0]).days < 56 and not months_only
    return str(Period.WEEK if is_short else Period.MONTH)


def period_of(day: date, period: str) -> str:
    """2026-03 for a month; a week is named by its Monday."""
    if period == Period.WEEK:
        day -= timedelta(day.weekday())
    return day.strftime({"year": "%Y", "month": "%Y-%m"}.get(period, "%Y-%m-%d"))
