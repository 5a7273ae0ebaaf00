"""Parsing of dates and times in common formats."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pusift.errors import ConfigurationError
from pusift.files.columns import find_column, get_source_name, reject_value, to_text
from pusift.files.inferences import record_inference
from pusift.files.numbers import parse_numbers
from pusift.files.repeated_hour import Indices, detect_clock_change, find_second_occurrences
from pusift.files.time_zones import (
    Timestamps,
    compute_offsets,
    convert_to_local,
    convert_to_utc,
    is_zone_name,
    split_zones,
    strip_iso_offsets,
)

_DTYPE = "datetime64[us]"
_NUMERIC_DATE = r"^(?P<first>\d\d?)(?P<separator>[-./])(?P<second>\d\d?)[-./](?P<year>\d{4}|\d\d)\b"
_TIME_OF_DAY = r"^\d\d?:\d\d(:\d\d(\.\d+)?)?(?i: ?[AP]M)?( ?[-+A-Z][-+:\w]*)?$"
_DATE_WORD = (
    r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*"
    r"|\b(?:at|of|on)\b|\d ?[ap]\.?m\b|\d(?:st|nd|rd|th|t|h|m|s)|q[1-4]"
)
_MAX_TEXT_LENGTH = 100
_EXCEL_SERIAL_OF_UNIX_EPOCH = 25_569
_UNIX_FORMATS = ["unix_s", "unix_ms", "unix_us", "unix_ns"]
_MIN_TIME, _MAX_TIME = np.datetime64("0001-01-02", "us"), np.datetime64("9999-12-31T23:59:59.9")


class Times(NamedTuple):
    utc: Timestamps
    clock: Timestamps
    """The local times: in `time_zone` if it is set, or else as written."""


class TimeOptions(NamedTuple):
    """The study settings of these names."""

    day_first: bool | None = None
    time_zone: str | None = None
    numeric_time: str | None = None
    repeated_hour: str | None = None


def parse_times(
    table: pa.Table,
    column: str,
    options: TimeOptions,
    groups: Indices | None = None,
    allows_ties: bool = True,
) -> Times:
    """Return `column` in UTC and in local time, NaT where missing.

    `groups` is the series or account of each row. The row order within one resolves the repeated
    hour of daylight saving time. `allows_ties` is whether its rows may have the same time.
    """
    data_type = table[column].type
    if zone := getattr(data_type, "tz", None):
        utc = table[column].to_numpy().astype(_DTYPE)
        return Times(utc, convert_to_local(utc, options.time_zone or zone))
    clock, zones, utc = _parse_local_times(table, column, options)

    def localize(clock: Timestamps, zone: str | None) -> Timestamps:
        return _localize_times(table, column, clock, zone, options, groups, allows_ties)

    if zones is None and utc is None:
        return Times(localize(clock, options.time_zone), clock)
    if utc is None:
        utc = _apply_zones(table, column, clock, zones, options.time_zone, localize)
    return Times(utc, convert_to_local(utc, options.time_zone) if options.time_zone else clock)


def to_seconds(times: Timestamps) -> NDArray[np.float64]:
    """Return `times` in seconds since 1970, NaN where missing."""
    return (times - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def detect_numeric_format(numbers: NDArray[np.float64]) -> str | None:
    """Return the `numeric_time` whose range has the median of `numbers`. They are disjoint."""
    finite = numbers[np.isfinite(numbers)]
    median = np.median(finite) if len(finite) else 0
    if 10_000 <= median < 80_000:
        return "excel"
    if 1e8 <= median < 1e19:
        return _UNIX_FORMATS[int(np.log10(median) - 8) // 3]
    return "yyyymmdd" if 1000_01_01 <= median < 1e8 else None


def convert_numeric_times(numbers: NDArray[np.float64], numeric_time: str | None) -> Timestamps:
    """Return `numbers` in the format `numeric_time` as timestamps, NaT where invalid."""
    numbers = np.where(abs(numbers) < 1e20, numbers, np.nan)
    if numeric_time == "excel":
        microseconds = np.round((numbers - _EXCEL_SERIAL_OF_UNIX_EPOCH) * 86_400e3) * 1e3
    elif numeric_time in _UNIX_FORMATS:
        microseconds = np.round(numbers * (1e6 / 1000.0 ** _UNIX_FORMATS.index(numeric_time)))
    else:
        time_format = "%Y%m.0" if numeric_time == "yyyymm" else "%Y%m%d.0"
        dates = pd.to_datetime(numbers.astype(str), format=time_format, errors="coerce")
        return dates.to_numpy(_DTYPE, copy=True)
    return np.where(abs(microseconds) < 1e18, microseconds, np.nan).astype(_DTYPE)


def record_numeric_format(
    table: pa.Table, column: str, numbers: NDArray[np.float64], numeric_time: str
) -> None:
    evidence = f"'{column}' ranges from {np.nanmin(numbers):.15g} to {np.nanmax(numbers):.15g}"
    decision = f"numeric times in the format {numeric_time}"
    record_inference(get_source_name(table), "numeric_time", decision, evidence)


def find_date_column(table: pa.Table, column: str) -> str | None:
    """Return the table's date column if `column` holds only times of day."""
    sample = to_text(table.select([column])[:200], column)
    if not pc.all(pc.match_substring_regex(sample, _TIME_OF_DAY)).as_py():
        return None
    others = table.drop_columns(column)
    return find_column(others, None, ["date", "day"], setting="date", required=False)


def _parse_local_times(
    table: pa.Table, column: str, options: TimeOptions
) -> tuple[Timestamps, pa.Array | None, Timestamps | None]:
    """Return the times of `column` as written, their zones if any, and UTC if already known."""
    data_type = table[column].type
    if pa.types.is_timestamp(data_type) or pa.types.is_date(data_type):
        return table[column].to_numpy().astype(_DTYPE), None, None
    texts, zones, utc = to_text(table, column).cast(pa.string()), None, None
    if date_column := find_date_column(table, column):
        date_options = TimeOptions(options.day_first, numeric_time=options.numeric_time)
        days = parse_times(table, date_column, date_options).clock.astype("datetime64[D]")
        texts = pc.binary_join_element_wise(pa.array(days).cast(pa.string()), texts, " ")
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.timestamp("us")).to_numpy(False), None, None
    with suppress(pa.ArrowInvalid):
        in_utc = texts.cast(pa.timestamp("us", "UTC")).to_numpy(False)
        return strip_iso_offsets(texts).cast(pa.timestamp("us")).to_numpy(False), None, in_utc
    if pc.any(pc.match_substring_regex(texts, r"\d[-/:TQ]|\..*\.|\pL\pL|Q\d")).as_py():
        local_texts, zones = split_zones(texts)
        clock = _parse_text_times(_to_iso_order(local_texts, table, column, options.day_first))
    else:
        numbers = parse_numbers(table, column)[0]
        numeric_time = options.numeric_time or detect_numeric_format(numbers)
        clock = convert_numeric_times(numbers, numeric_time)
        if numeric_time and not options.numeric_time:
            record_numeric_format(table, column, numbers, numeric_time)
        utc = clock if numeric_time in _UNIX_FORMATS else None
    is_valid = (clock >= _MIN_TIME) & (clock <= _MAX_TIME)
    if (is_invalid := ~is_valid & texts.is_valid().to_numpy(False)).any():
        problem = "is not a time. Use a format such as 2024-01-31 14:30 or 2024-01-31 14:30+01:00."
        reject_value(table, column, int(is_invalid.argmax()), problem)
    return clock, zones, utc


def _apply_zones(
    table: pa.Table,
    column: str,
    clock: Timestamps,
    zones: pa.Array,
    time_zone: str | None,
    localize: Callable[[Timestamps, str | None], Timestamps],
) -> Timestamps:
    """Convert each row of `clock` from its entry in `zones`, or else from `time_zone`, to UTC."""
    coded = zones.dictionary_encode(null_encoding="encode")
    codes, utc = coded.indices.to_numpy(), clock.copy()
    for code, zone in enumerate(coded.dictionary.to_pylist()):
        rows = np.flatnonzero((codes == code) & ~np.isnat(clock))
        if zone is None or is_zone_name(zone):
            try:
                in_zone = np.where(codes == code, clock, np.datetime64("NaT", "us"))
                utc[rows] = localize(in_zone, zone or time_zone)[rows]
            except ConfigurationError:
                if zone is None:
                    raise
                reject_value(table, column, int(rows[0]), "has an unknown time zone.")
            continue
        offsets = compute_offsets(zone, clock[rows], time_zone)
        if (is_unknown := np.isnat(offsets)).any():
            reject_value(
                table,
                column,
                int(rows[is_unknown.argmax()]),
                f"has the unknown or ambiguous time zone {zone}.",
                setting="time_zone",
                expected="a zone that uses it, such as America/Chicago for CST, or write an offset",
            )
        utc[rows] -= offsets
        if zone.isalpha() and len(rows) and (hours := offsets[0] / np.timedelta64(1, "h")):
            decision, evidence = f"{zone} is UTC{hours:+g}", f"{len(rows):,} times in '{column}'"
            record_inference(get_source_name(table), "time_zone", decision, evidence)
    return utc


def _localize_times(
    table: pa.Table,
    column: str,
    clock: Timestamps,
    zone: str | None,
    options: TimeOptions,
    groups: Indices | None,
    allows_ties: bool,
) -> Timestamps:
    """Convert `clock` from `zone` to UTC. Without a `zone`, reject an evident clock change."""
    if zone is None:
        if groups is not None and (row := detect_clock_change(clock, groups)) is not None:
            problem = "repeats an hour, as at the end of daylight saving time."
            expected = "the zone of the times, such as Europe/Paris, or to UTC to sort them as is"
            reject_value(table, column, row, problem, setting="time_zone", expected=expected)
        return clock
    earliest, latest = convert_to_utc(clock, zone)
    if options.repeated_hour or not (is_ambiguous := earliest < latest).any():
        return latest if options.repeated_hour == "second" else earliest
    groups = np.zeros(len(clock), np.intp) if groups is None else groups
    is_second, row = find_second_occurrences(clock, is_ambiguous, groups, allows_ties)
    if row is not None:
        problem = (
            f"occurs twice in {zone}, and the row order does not show which is meant. "
            "Write UTC offsets, or list the rows in the order of their recording."
        )
        expected = "first or second to use that occurrence for all rows"
        reject_value(table, column, row, problem, setting="repeated_hour", expected=expected)
    record_inference(
        get_source_name(table),
        "repeated_hour",
        "repeated hour of daylight saving time resolved by row order",
        f"{is_second.sum():,} of {is_ambiguous.sum():,} times in that hour follow a step back",
    )
    return np.where(is_second, latest, earliest)


def _to_iso_order(
    texts: pa.Array, table: pa.Table, column: str, day_first: bool | None
) -> pa.Array:
    """Rewrite 31/1/24 as 2024-01-31. One order must fit all `texts`, and dots imply day first."""
    parts = pc.extract_regex(texts, _NUMERIC_DATE + "(?P<time>.*)")
    if parts.null_count == len(parts):
        return texts
    first_field, separator, second_field, year, time = (
        part.cast(pa.string()) for part in parts.flatten()
    )
    first_field, second_field = (pc.utf8_lpad(x, 2, "0") for x in (first_field, second_field))
    if day_first is None:
        reject_row = partial(reject_value, table, column, setting="day_first")
        if _can_start_with_year(first_field, second_field, year):
            problem = "may start with the year. If so, use four-digit years."
            reject_row(
                pc.index(year.is_valid(), True).as_py(), problem, expected="true or false otherwise"
            )
        day_first = pc.max(first_field).as_py() > "12"
        days = first_field if day_first else second_field
        if (row := pc.index(pc.greater(days, "12"), True).as_py()) >= 0:
            evidence = f"'{column}' has {texts[row].as_py()[:40]} in row {row + 1}"
        else:
            day_first = pc.all(pc.equal(separator, ".")).as_py()
            row = pc.index(pc.not_equal(first_field, second_field), True).as_py()
            if not day_first and row >= 0:
                reject_row(row, "may start with the day or the month.", expected="true or false")
            evidence = f"'{column}' has " + ("dots" if day_first else "equal days and months")
        decision = "day before month" if day_first else "month before day"
        record_inference(get_source_name(table), "day_first", decision, evidence)
    year = pc.replace_substring_regex(year, r"^(69|[7-9]\d)$", r"19\1")
    year = pc.replace_substring_regex(year, r"^(\d\d)$", r"20\1")
    day, month = (first_field, second_field) if day_first else (second_field, first_field)
    iso = pc.binary_join_element_wise(pc.binary_join_element_wise(year, month, day, "-"), time, "")
    return pc.coalesce(iso.cast(texts.type), texts)


def _can_start_with_year(
    first_field: pa.Array, second_field: pa.Array, last_field: pa.Array
) -> bool:
    """Detect dates such as 24-03-01 to 24-03-31, whose `last` part varies more than the `first`."""
    may_be_days = pc.all(pc.match_substring_regex(last_field, r"^([0-2]\d|3[01])$")).as_py()
    varies_more = pc.count_distinct(last_field).as_py() > pc.count_distinct(first_field).as_py()
    # Exclude the first and last day of each month, which also vary little.
    may_be_years = (
        "01" < pc.max(first_field).as_py() < "30" and pc.max(second_field).as_py() <= "12"
    )
    return bool(may_be_days and may_be_years and varies_more)


def _parse_text_times(texts: pa.Array) -> Timestamps:
    """Parse `texts` that have no time zone. Invalid values are NaT."""
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.timestamp("us")).to_numpy(False)
    coded = texts.fill_null("").dictionary_encode()
    values = pc.replace_substring_regex(coded.dictionary, r"^(Q[1-4])[- /](\d{4})$", r"\2\1")
    values = pc.replace_substring_regex(values, r"^(\d{4}) (Q[1-4])$", r"\1\2")
    # pandas would complete a value without a year from the current date.
    has_year = pc.match_substring_regex(values, r"\d{4}|\d[- ]\pL{3}[- ]\d\d")
    # It would also ignore or invert a time zone that `split_zones` has not recognized.
    has_zone = pc.match_substring_regex(
        pc.replace_substring_regex(values, _DATE_WORD, ""), r"[\pL+]| -\d"
    )
    is_short = pc.less_equal(pc.utf8_length(values), _MAX_TEXT_LENGTH)
    unique = pc.if_else(pc.and_not(pc.and_(has_year, is_short), has_zone), values, None).to_pandas()
    times = np.full(len(unique), "NaT", _DTYPE)
    for time_format in ("ISO8601", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "mixed"):
        is_pending = np.isnat(times)
        if time_format == "mixed":  # which would accept 2024-31-01 by swapping day and month
            is_pending &= ~unique.str.match(r"\d{4}\D(1[3-9]|[2-9]\d)").to_numpy(bool)
        with warnings.catch_warnings(action="ignore"):
            parsed = pd.to_datetime(
                unique[is_pending], format=time_format, utc=True, errors="coerce"
            )
        times[is_pending] = parsed.dt.tz_localize(None).to_numpy(_DTYPE)
    return times[coded.indices.to_numpy()]
