"""Detection of columns that can leak the label: labels, identifiers, row numbers and timestamps."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.files.columns import normalize_name, to_text
from pusift.files.roles import get_default_names, is_identifier_name

_MIN_MATCH_FRACTION = 0.9
_MONTH = (
    "(?i:(jan|feb)(r?uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?"
    "|(nov|dec)(ember)?)"
)
_MM = "(0[1-9]|1[0-2])"
_DATE_PREFIX = (
    rf"^(\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?([-/.]\d\d?[-/.]|[- ]{_MONTH}[- ])\d\d(\d\d)?"
    rf"|{_MONTH}( \d\d?,)? \d{{4}}|(19|20)\d\d(-{_MM}|{_MM}(0[1-9]|[12]\d|3[01])))($|[ T,])"
)


def is_time_column(table: pa.Table, name: str) -> bool:
    """Return whether the column has a temporal type, or its first 200 values are mostly dates."""
    data_type = table[name].type
    if pa.types.is_temporal(data_type) or pa.types.is_floating(data_type):
        return bool(pa.types.is_temporal(data_type))
    is_date = pc.match_substring_regex(to_text(table.select([name])[:200], name), _DATE_PREFIX)
    return bool((pc.mean(is_date).as_py() or 0) > _MIN_MATCH_FRACTION)


def get_exclusion_reason(table: pa.Table, name: str) -> str | None:
    """Return why the column `name` must not be a feature, or None. Outputs store the reason."""
    if is_identifier_name(name):
        return "is named as an identifier"
    # pandas and R write their row index as a first column with an empty name.
    is_index = name == "column_1" and not all(n.startswith("column_") for n in table.column_names)
    if is_index and len(table[name].unique()) > len(table) / 2:
        return "numbers the rows"
    if normalize_name(name) in get_default_names("table", "label"):
        return "is named as a label"
    if pa.types.is_nested(table[name].type):
        return "holds lists"
    return "holds times" if is_time_column(table, name) else None


def is_row_counter(numbers: Array, file_count: int) -> bool:
    """Return whether `numbers` are consecutive integers, possibly filtered or shuffled.

    The counter may restart in each of `file_count` concatenated files.
    """
    row_count, span, steps = len(numbers), np.ptp(numbers), np.diff(numbers)
    if row_count < 10 or (numbers != np.round(numbers)).any():
        return False
    if np.mean(steps == 1) > _MIN_MATCH_FRACTION:
        return span > min(366, row_count / 4)  # a shorter span is periodic, such as the hour
    # A real feature with so narrow a range would have many ties.
    is_filtered = span < 20 * row_count and (steps <= 0).sum() < file_count
    is_shuffled = span < 3 * row_count and len(np.unique(numbers)) > 0.97 * row_count
    return bool(row_count >= 50 and (is_filtered or is_shuffled))
