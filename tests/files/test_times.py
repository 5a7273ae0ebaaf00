from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from pusift.errors import ConfigurationError, InvalidValueError
from pusift.files.inferences import collect_inferences
from pusift.files.times import TimeOptions, parse_times


def parse_utc_times(table, column, **options):
    return parse_times(table, column, TimeOptions(**options)).utc


def make_column(*values):
    return pa.table({"x": values}), "x"


@pytest.mark.parametrize(
    "value",
    [
        *[
            "2024-01-31 18:00",
            "2024-01-31T18:00:00Z",
            "2024-01-31T19:00:00+01:00",
            "2024/1/31 18:00",
        ],
        *["31/01/2024 18:00", "1/31/24 6:00 PM", "31.1.2024 18:00:00", "31 Jan 2024 18:00"],
        *["January 31, 2024 6:00 pm", "Wed, 31 Jan 2024 13:00:00 -0500", "2024-01-31 18:00:00 UTC"],
        *["45322.75", 45322.75, 1706724000, "1706724000000", np.datetime64("2024-01-31T18:00:00")],
    ],
)
def test_to_times_parses_common_formats(value):
    assert_array_equal(
        parse_utc_times(*make_column(value, None)), np.array(["2024-01-31T18", "NaT"], "M8[us]")
    )


def test_to_times_parses_dates():
    for value in (date(2024, 2, 1), "20240201", "01.02.2024", "1-Feb-24"):
        assert parse_utc_times(*make_column(value)) == np.datetime64("2024-02-01")


def test_time_zone_applies_only_to_naive_times():
    mixed = parse_utc_times(
        *make_column("2024-07-01 12:00", "2024-07-01 12:00Z"), time_zone="Europe/Paris"
    )
    assert_array_equal(mixed, np.array(["2024-07-01T10", "2024-07-01T12"], "M8[us]"))


@pytest.mark.parametrize("day", ["31.01.2024", date(2024, 1, 31)])
def test_time_of_day_is_combined_with_date_column(day):
    table = pa.table({"Date": [day, day, None], "Time": ["09:30", "6:05 PM", "10:00"]})
    expected = np.array(["2024-01-31T08:30", "2024-01-31T17:05", "NaT"], "datetime64[us]")
    assert_array_equal(parse_utc_times(table, "Time", time_zone="Europe/Paris"), expected)


def test_ambiguous_day_and_month_order_requires_day_first():
    with pytest.raises(InvalidValueError) as caught:
        parse_utc_times(*make_column("01/02/2024"))
    assert caught.value.setting == "day_first"
    assert parse_utc_times(*make_column("01/02/2024"), day_first=False) == np.datetime64(
        "2024-01-02"
    )


def test_possible_leading_two_digit_year_requires_day_first():
    with pytest.raises(InvalidValueError) as caught:
        parse_utc_times(*make_column("24-03-01", "24-03-15", "24-04-02"))
    assert (caught.value.setting, caught.value.value) == ("day_first", "24-03-01")
    assert parse_utc_times(*make_column("12/31/15", "12/31/16"))[1] == np.datetime64("2016-12-31")


@pytest.mark.parametrize(
    "values", [("13/01/2024", "01/13/2024"), ("2024-01-01", "12:30"), ("2024-01-01", "soon")]
)
def test_invalid_time_is_rejected(values):
    with pytest.raises(InvalidValueError) as caught:
        parse_utc_times(*make_column(*values))
    assert (caught.value.row, caught.value.value, caught.value.setting) == (2, values[1], None)


def test_unknown_time_zone_is_rejected():
    with pytest.raises(ConfigurationError) as caught:
        parse_utc_times(*make_column("2024-01-01"), time_zone="Mars")
    assert caught.value.setting == "time_zone"


@pytest.mark.parametrize(
    "value",
    [
        *["2024-01-31 20:00 GMT+2", "2024-01-31 20:00:00 UTC+02:00", "2024-01-31 23:30 GMT+5:30"],
        *["Wed Jan 31 2024 13:00:00 GMT-0500 (Eastern Standard Time)", "2024-01-31 23:30 UTC+530"],
        *["2024-01-31 13:00:00 GMT-0500 (EST)", "2024-01-31 13:00:00 -0500 EST"],
        *["2024-01-31 19:00 CET", "31.01.2024 20:00 CEST", "1/31/2024 1:00 PM EST"],
        *["Jan 31, 2024 11 AM PDT", "Wed Jan 31 13:00:00 EST 2024", "2024-01-31 19:00 (CET)"],
        *["2024-01-31T19:00+01:00[Europe/Paris]", "2024-01-31 19:00 Europe/Paris"],
        *["2024-01-31 13:00 UTC−05:00", "2024-01-31 19:00 UTC +1", "20240131T190000+0100"],
        *["2024-02-01 05:00 GMT+11", "2024-01-31 18:00 utc", "1/31/2024 6:00\u202fPM GMT"],
    ],
)
def test_zone_in_text_takes_precedence_over_time_zone(value):
    assert parse_utc_times(*make_column(value), time_zone="Asia/Tokyo") == np.datetime64(
        "2024-01-31T18"
    )


@pytest.mark.parametrize("zone", ["CST", "IST", "XYZ", "cet", "GMT+25", "Eastern", "Mars/Base"])
def test_unknown_or_ambiguous_zone_is_rejected(zone):
    with pytest.raises(InvalidValueError) as caught:
        parse_utc_times(*make_column("2024-01-31 11:00 UTC", f"2024-01-31 12:00 {zone}"))
    assert caught.value.row == 2


@pytest.mark.parametrize(
    ("time_zone", "hour"), [("America/Chicago", "18"), ("Asia/Shanghai", "04")]
)
def test_time_zone_defines_ambiguous_abbreviation(time_zone, hour):
    actual = parse_utc_times(*make_column("2024-01-31 12:00 CST"), time_zone=time_zone)
    assert actual == np.datetime64(f"2024-01-31T{hour}")


def generate_clock_change(frequency):
    utc = pd.date_range("2023-10-28 22:00", "2023-10-29 04:00", freq=frequency, tz="UTC")
    return utc.tz_convert("Europe/Paris").strftime("%F %T").to_numpy(), utc.tz_localize(None)


@pytest.mark.parametrize("frequency", ["15min", "1h"])
@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("combine", [np.tile, np.repeat])
def test_row_order_of_each_group_resolves_repeated_hour(frequency, direction, combine):
    texts, expected = (x[::direction] for x in generate_clock_change(frequency))
    groups = (np.repeat if combine is np.tile else np.tile)([0, 1], len(texts))
    options = TimeOptions(time_zone="Europe/Paris")
    actual = parse_times(*make_column(*combine(texts, 2)), options, groups, allows_ties=False)
    assert_array_equal(actual.utc, combine(expected.to_numpy(), 2))


def test_undecidable_repeated_hour_is_rejected():
    texts = generate_clock_change("15min")[0]
    groups = np.zeros(len(texts), int)
    for values, zone, setting in [
        (texts, None, "time_zone"),
        (sorted(texts), "Europe/Paris", "repeated_hour"),
    ]:
        with pytest.raises(InvalidValueError) as caught:
            parse_times(*make_column(*values), TimeOptions(time_zone=zone), groups, False)
        assert caught.value.setting == setting
    options = TimeOptions(time_zone="Europe/Paris", repeated_hour="second")
    actual = parse_times(*make_column("2023-10-29 02:30"), options).utc
    assert actual == np.datetime64("2023-10-29T01:30")


@pytest.mark.parametrize(
    ("value", "setting", "decision"),
    [
        ("31/01/2024", "day_first", "day before month"),
        ("01/31/2024", "day_first", "month before day"),
        ("1706724000000", "numeric_time", "numeric times in the format unix_ms"),
        ("45322", "numeric_time", "numeric times in the format excel"),
    ],
)
def test_inferred_format_is_recorded(value, setting, decision):
    with collect_inferences() as inferences:
        parse_utc_times(*make_column(value))
    assert [(x.setting, x.decision) for x in inferences] == [(setting, decision)]


def test_numeric_time_overrides_detection():
    actual = parse_times(*make_column("45000"), TimeOptions(numeric_time="unix_s")).utc
    assert actual == np.datetime64("1970-01-01T12:30")
