"""Detection of footer rows that hold totals or other summary statistics."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.errors import InputError
from pusift.files.columns import get_source_name, normalize_name
from pusift.files.header import SAMPLE_ROWS, is_numeric_value
from pusift.files.inferences import record_inference
from pusift.files.numbers import parse_numbers

_VERIFIABLE: dict[str, Callable[[Array], Any]] = {
    **dict.fromkeys(["total", "totals", "grandtotal", "sum", "summe", "gesamt"], np.sum),
    **dict.fromkeys(["mean", "average", "avg"], np.mean),
    **dict.fromkeys(["sd", "std", "stdev", "stddev", "standarddeviation"], partial(np.std, ddof=1)),
}
"""The statistics that a data row is unlikely to equal by chance."""
_UNVERIFIABLE = {"count", "median", "min", "minimum", "max", "maximum", "range", "variance"}
_MIN_ROWS_FOR_UNNAMED_SUM = 10


def drop_footer_rows(table: pa.Table) -> pa.Table:
    """Drop the last rows that name a statistic, if one verifies, or an unnamed row of sums."""
    names = _get_trailing_statistics(table)
    for count in range(min(len(names), len(table) - 2), 0, -1):
        if any(_has_statistic(_parse_column(table, c), names[-count:]) for c in table.column_names):
            evidence = (
                f"the last rows are named {', '.join(names[-count:])}, and hold such a statistic"
            )
            return _drop_last_rows(table, count, evidence)
    columns = (_parse_column(table, column) for column in _get_filled_columns(table))
    are_sums = (_matches_rounded(x[-1], np.nansum(x[:-1])) for x in columns)
    if _is_last_row_outlier(table) and all(are_sums):
        return _drop_last_rows(table, 1, "each value of the last row is the sum of its column")
    return table


def has_possible_footer(table: pa.Table) -> bool:
    """Return whether the last rows alone suggest a footer."""
    return bool(_get_trailing_statistics(table)) or _is_last_row_outlier(table)


def _drop_last_rows(table: pa.Table, count: int, evidence: str) -> pa.Table:
    decision = f"{count} footer row{'s' * (count > 1)} dropped"
    record_inference(get_source_name(table), "footer", decision, evidence)
    return table[: len(table) - count]


def _get_trailing_statistics(table: pa.Table) -> list[str]:
    """Return the longest run of names of statistics that ends a column."""
    columns = [c for c in table.columns if len(c) and _is_statistic_name(c[-1].as_py())]
    runs = (_pop_statistic_names(column[-SAMPLE_ROWS:].to_pylist()) for column in columns)
    return max(runs, key=len, default=[])


def _pop_statistic_names(values: list[Any]) -> list[str]:
    """Pop the trailing names of statistics. A name that also occurs earlier is a category."""
    names: list[str] = []
    while values and _is_statistic_name(name := values.pop()) and name not in values:
        names.insert(0, normalize_name(name))
    return names


def _is_statistic_name(value: Any) -> bool:
    name = normalize_name(value) if isinstance(value, str) and len(value) < 20 else ""
    return name in _VERIFIABLE or name in _UNVERIFIABLE


def _has_statistic(numbers: Array, names: list[str]) -> bool:
    """Return whether one of the last `numbers` is the statistic that `names` gives for it."""
    body, footer = np.split(numbers, [-len(names)])
    body = body[np.isfinite(body)]
    return len(body) > 1 and any(
        _matches_rounded(value, _VERIFIABLE[name](body)) and (body != value).any()
        for name, value in zip(names, footer, strict=True)
        if name in _VERIFIABLE
    )


def _matches_rounded(value: float, expected: float) -> bool:
    """Return whether `value` is non-zero and equals `expected`, exactly or to 1 to 3 decimals."""
    roundings = [expected, *(round(expected, digits) for digits in (1, 2, 3))]
    return bool(value and np.isclose(value, roundings, rtol=1e-4).any())


def _is_last_row_outlier(table: pa.Table) -> bool:
    """Return whether the last row has only numbers, each over three times any just above it."""
    tail = table[-SAMPLE_ROWS:]
    for column in (columns := _get_filled_columns(tail)):
        if not is_numeric_value(str(tail[column][-1].as_py())[:40]):
            return False
        *body, last = np.abs(np.nan_to_num(_parse_column(tail, column)))
        if np.count_nonzero(body) < _MIN_ROWS_FOR_UNNAMED_SUM or last / 3 <= max(body):
            return False
    return bool(columns)


def _get_filled_columns(table: pa.Table) -> list[str]:
    """Return the columns that have a value in the last row."""
    return [c for row in table[-1:].to_pylist() for c, x in row.items() if x not in (None, "")]


def _parse_column(table: pa.Table, column: str) -> Array:
    with suppress(InputError):
        return parse_numbers(table, column)[0]
    return np.full(len(table), np.nan)
