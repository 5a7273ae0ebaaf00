"""The time column of a table of series, which holds dates or plain numbers."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.files.numbers import parse_numbers
from pusift.files.time_zones import convert_to_local
from pusift.files.times import (
    TimeOptions,
    convert_numeric_times,
    detect_numeric_format,
    parse_times,
    record_numeric_format,
    to_seconds,
)
from pusift.serial.series.settings import SeriesDataset


class TimeAxis(NamedTuple):
    times: Array
    """Seconds in UTC, or the numbers of a numeric column. NaN where missing."""
    clock: Array | None = None
    """Seconds in local time, if the times are or may be dates."""
    is_numeric: bool = True


def read_time_axis(table: pa.Table, column: str, dataset: SeriesDataset, groups: Array) -> TimeAxis:
    """Read `column`. `groups` is the series and channel of each row.

    Numbers are unchanged, unless `numeric_time` is set or all have the form YYYYMM or YYYYMMDD.
    """
    options = TimeOptions(**dataset.time_options)
    if not pa.types.is_temporal(table[column].type) and not options.numeric_time:
        numbers, is_invalid = parse_numbers(table, column, dataset.decimal)
        if not is_invalid.any():
            if not (numeric_time := _detect_date_digits(numbers[np.isfinite(numbers)])):
                return _build_numeric_axis(table, column, numbers, dataset)
            record_numeric_format(table, column, numbers, numeric_time)
            options = options._replace(numeric_time=numeric_time)
    utc, clock = parse_times(table, column, options, groups, dataset.duplicates == "keep")
    return TimeAxis(to_seconds(utc), to_seconds(clock), is_numeric=False)


def _detect_date_digits(numbers: Array) -> str | None:
    if not len(numbers) or (numbers % 1).any():
        return None
    if ((numbers >= 1900_01_01) & (numbers <= 2100_12_31)).all():
        return "yyyymmdd"
    is_month = (numbers >= 1900_01) & (numbers <= 2100_12) & np.isin(numbers % 100, range(1, 13))
    return "yyyymm" if is_month.all() else None


def _build_numeric_axis(
    table: pa.Table, column: str, numbers: Array, dataset: SeriesDataset
) -> TimeAxis:
    """Add a clock to Excel serial dates and Unix times, so that their calendar can be detected."""
    numeric_time = detect_numeric_format(numbers)
    if numeric_time in (None, "yyyymmdd") or np.nanmin(numbers) < 10_000:
        return TimeAxis(numbers)
    if np.isnat(times := convert_numeric_times(numbers, numeric_time))[np.isfinite(numbers)].any():
        return TimeAxis(numbers)
    if numeric_time != "excel":
        times = convert_to_local(times, dataset.time_zone)
    record_numeric_format(table, column, numbers, str(numeric_time))
    return TimeAxis(numbers, to_seconds(times))
