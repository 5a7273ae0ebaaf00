"""Parsing of numbers with locale-dependent separators, currency symbols and signs."""

from contextlib import suppress
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pusift.files.columns import (
    get_delimiter,
    get_metadata,
    get_source_name,
    get_values,
    is_text,
    mask_missing_values,
    reject_value,
    to_text,
)
from pusift.files.inferences import record_inference

_NUMBER_PATTERNS = {
    ".": r"^[-+]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?$",
    ",": r"^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?$",
}
"""By decimal separator."""
_SUBSTITUTIONS = {
    r"\pZ*[$€£¥%]\pZ*": "",
    r"[\pZ'’](\d{3})": r"\1",
    r"^(?:−(.*)|\((.*)\)|(.*)-)$": r"-\1\2\3",
    "(?i)^true$": "1",
    "(?i)^false$": "0",
}


def build_metadata(table: pa.Table, source: str) -> dict[str, str]:
    """Return the file name, the delimiter and the decimal separator of the first rows."""
    texts = [column.cast(pa.string()) for column in table[:200].columns if is_text(column.type)]
    values = pa.chunked_array([chunk for text in texts for chunk in text.chunks], pa.string())
    decimal = _detect_decimal_separator(values.combine_chunks())
    return {"source": source, "separator": get_delimiter(table), "decimal": decimal}


def set_decimal_separator(table: pa.Table, decimal: str) -> pa.Table:
    return table.replace_schema_metadata(table.schema.metadata | {b"decimal": decimal})


def to_numbers(table: pa.Table, column: str, decimal: str | None = None) -> NDArray[np.float64]:
    """Return the numbers of `parse_numbers`, and raise `InvalidValueError` for any other value."""
    numbers, is_invalid = parse_numbers(table, column, decimal)
    if is_invalid.any():
        problem = "is not a number. Fix the value or leave it empty."
        reject_value(table, column, int(is_invalid.argmax()), problem)
    return numbers


def parse_numbers(
    table: pa.Table, column: str, decimal: str | None = None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return `column` as floats, NaN where missing or invalid, and a mask of the invalid values.

    `decimal` is the decimal separator, "." or ",". By default it is detected.
    """
    values, table_decimal = get_values(table, column), get_metadata(table, "decimal")
    # Locales with a decimal comma use the semicolon as the delimiter.
    default = "," if get_delimiter(table) == ";" else "."
    if get_delimiter(table) and is_text(values.type) and not (decimal or table_decimal):
        _check_thousands_separator(table, column, values[:200])
    may_use_comma = is_text(values.type) and (decimal or table_decimal or default) == ","
    if not may_use_comma and not pa.types.is_temporal(values.type):
        with suppress(pa.ArrowException):
            _to_floats(mask_missing_values(values[:100]))  # a failing cast of many values is slow
            return _to_floats(mask_missing_values(values)), np.zeros(len(values), bool)
    coded = to_text(table, column).dictionary_encode()
    texts = coded.dictionary
    for pattern, replacement in _SUBSTITUTIONS.items():
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    is_requested = bool(decimal)
    detected = decimal or _detect_decimal_separator(texts) or table_decimal
    decimal = detected or default
    thousands = "," if decimal == "." else "."
    is_number = pc.match_substring_regex(
        texts, _NUMBER_PATTERNS[decimal] + "|(?i)^[-+]?inf(inity)?$"
    )
    if (
        not detected
        and pc.any(mask := pc.and_(pc.match_substring(texts, thousands), is_number)).as_py()
    ):
        _reject_ambiguous_number(table, column, mask.take(coded.indices))
    if not is_requested:
        _record_decimal_separator(table, column, decimal, texts.filter(is_number))
    texts = pc.replace_substring(pc.replace_substring(texts, thousands, ""), ",", ".")
    numbers = pc.if_else(is_number, texts, None).cast(pa.float64()).take(coded.indices)
    is_invalid = pc.invert(is_number).take(coded.indices).fill_null(False)
    return _to_floats(numbers), is_invalid.to_numpy(False)


def _detect_decimal_separator(texts: pa.Array) -> str:
    """Return the separator with which more of `texts` are numbers, or "". 1,234 fits both."""
    masks = (pc.match_substring_regex(texts, pattern) for pattern in _NUMBER_PATTERNS.values())
    point_count, comma_count = (pc.sum(mask, min_count=0).as_py() for mask in masks)
    return "." if point_count > comma_count else "," if point_count < comma_count else ""


def _record_decimal_separator(table: pa.Table, column: str, decimal: str, texts: pa.Array) -> None:
    """Record `decimal`, unless `texts`, the numbers of `column`, are in plain notation."""
    affected = texts.filter(pc.match_substring_regex(texts, "[,.]" if decimal == "," else ","))
    if len(affected):
        basis = "column" if _detect_decimal_separator(affected) else "other columns"
        evidence = f"more numbers fit it in the {basis}; '{column}' has {affected[0]}"
        decision = f"decimal separator '{decimal}'"
        record_inference(get_source_name(table), "decimal", decision, evidence)


def _check_thousands_separator(table: pa.Table, column: str, texts: pa.Array) -> None:
    """Reject a value such as 1.173 among values such as 510 and 799, as it may mean 1173."""
    has_point = pc.match_substring_regex(texts, r"^[1-9]\d?\.\d{3}$")
    if pc.any(has_point).as_py():
        hundreds = texts.filter(pc.match_substring_regex(texts, r"^[1-9]\d\d$"))
        if len(hundreds.unique()) > 2:
            _reject_ambiguous_number(table, column, has_point)


def _reject_ambiguous_number(table: pa.Table, column: str, mask: pa.Array) -> NoReturn:
    row, problem = pc.index(mask, True).as_py(), "has an ambiguous decimal separator."
    reject_value(table, column, row, problem, setting="decimal", expected='"," or "."')


def _to_floats(values: pa.Array) -> NDArray[np.float64]:
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False, writable=True)
