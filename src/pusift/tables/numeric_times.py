"""Detection of dates and times that are stored as numbers, from a column's name and range."""

import re
from collections.abc import Iterator

import numpy as np

from pusift.core.matrix import Array

_EXCEL_SERIAL_OF_UNIX_EPOCH = 25_569
_DAYS_PER_YEAR = 365.25
_YEARS_WITH_DATE_NAME = 1920, 2100
_YEARS_WITHOUT_DATE_NAME = 2000, 2032
_MIN_UNIX_SECONDS = 1e8
"""Smaller numbers, which are times before March 1973, are more probably measurements."""
_MIN_DISTINCT_COUNT = 20

_DATE_NAME = re.compile(
    r"(?<!\bto )\b(\w*datum|(birth|start|end|due|order|hire)?date|datetime|timestamp|epoch|unix\w*"
    r"|fecha|dob|birthday)\b"
)
_EVENT_NAME = re.compile(
    r"\b(created|updated|modified|joined|hired|opened|closed|registered|enrolled|admitted|signup"
    r"|born|birth|expiry|expires|deadline|when|dt|ts)\b|\w (at|on)$"
)
_TIME_NAME = re.compile(r"\b(time|day|zeit|start|end|last|first)\b")
_QUANTITY_NAME = re.compile(
    r"[$€£¥%]|salar|income|wage|earning|price|revenue|amount|balance|gehalt|einkommen|preis"
    r"|\b(pay|compensation|cost|sale|spend|spent|budget|profit|turnover|loan|debt|credit|limit|fee"
    r"|rent|tax|premium|saving|asset|gross|net|annual|value|total|sum|mean|average|avg|count|n|num"
    r"|number|quantity|qty|unit|score|point|population|view|visitor|follower|step|size|byte|area"
    r"|volume|weight|mass|length|height|altitude|distance|mileage|odometer|mile|km|kg|pressure|load"
    r"|speed|rpm|frequency|hz|power|energy|kwh|intensity|level|reading|measurement|duration|latency"
    r"|elapsed|ms|second|usd|eur|gbp|zip|zipcode|postcode|code)s?\b"
)


def detect_time_encoding(name: str, numbers: Array) -> str | None:
    """Return how `numbers` encode times, such as "Excel serial dates", or None if they do not.

    Salaries overlap with serial dates, so a column that is named as a quantity has none. If `name`
    suggests neither, the values must be many distinct, unrounded integers in a range of few years.
    """
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\d_.\s-]+", " ", name).strip().casefold()
    is_date = bool(_DATE_NAME.search(words))
    if not is_date and _QUANTITY_NAME.search(words):
        return None
    is_date |= bool(_EVENT_NAME.search(words))
    # 0 and negative numbers are the usual markers of a missing date.
    values = numbers[numbers > 0]
    if not len(values) or np.max(values) < 7000 or not (is_date or len(values) > len(numbers) / 2):
        return None
    if not is_date:
        has_fractions = (values % 1).any() and not _TIME_NAME.search(words)
        if has_fractions or len(np.unique(values)) < _MIN_DISTINCT_COUNT:
            return None
    first, last = _YEARS_WITH_DATE_NAME if is_date else _YEARS_WITHOUT_DATE_NAME
    for encoding, years in _convert_to_years(values, may_be_rounded=is_date):
        if np.mean((years >= first) & (years < last)) >= (0.9 if is_date else 1):
            return encoding
    return None


def _convert_to_years(values: Array, may_be_rounded: bool) -> Iterator[tuple[str, Array]]:
    """Yield each encoding, and the years that `values` are in it. An invalid value gives 0."""
    if may_be_rounded or (values % 10).any():
        yield "Excel serial dates", 1970 + (values - _EXCEL_SERIAL_OF_UNIX_EPOCH) / _DAYS_PER_YEAR
    for encoding, dates in ("yyyymmdd", values), ("yyyymmddhhmmss", values // 1e6):
        month, day = dates // 100 % 100, dates % 100
        yield encoding, dates // 1e4 * ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31))
    for units_per_second in 1, 1e3, 1e6, 1e9:
        seconds = values / units_per_second
        yield (
            "Unix times",
            (1970 + seconds / 86_400 / _DAYS_PER_YEAR) * (seconds >= _MIN_UNIX_SECONDS),
        )
