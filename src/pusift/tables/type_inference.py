"""Inference of which columns are numeric, which are categorical and which are excluded."""

from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ColumnError, InsufficientDataError, InvalidValueError
from pusift.files.columns import get_source_name, normalize_name, reject_value, to_text
from pusift.files.inferences import record_inference
from pusift.files.numbers import parse_numbers
from pusift.tables.categories import Chunks, concatenate_categories, is_yes_no_column
from pusift.tables.leakage_detection import get_exclusion_reason, is_row_counter, is_time_column
from pusift.tables.numeric_times import detect_time_encoding

_MIN_NUMERIC_FRACTION = 0.9
_MAX_ORDINAL_LEVELS = 20


def infer_column_types(
    tables: Sequence[pa.Table],
    numeric: Collection[str] = (),
    categorical: Collection[str] = (),
    decimal: str | None = None,
    merge_spellings: bool = True,
) -> tuple[pa.Table, list[str]]:
    """Concatenate `tables` as nullable float64 and string columns, and list the exclusions.

    Columns are matched by name in any case and order, and are named as in the first table.
    `numeric` and `categorical` force a type. An exclusion is a column name followed by the reason.
    """
    indexes = [(table, index_columns(table)) for table in tables]
    numeric, categorical = set(map(normalize_name, numeric)), set(map(normalize_name, categorical))
    columns, exclusions = {}, []
    for key in dict.fromkeys(key for _, names in indexes for key in names):
        chunks = [(table, names[key]) for table, names in indexes if key in names]
        name = chunks[0][1]
        is_numeric, is_categorical = (normalize_name(name) in s for s in (numeric, categorical))
        if not (is_numeric or is_categorical) and (reason := _find_exclusion_reason(chunks)):
            exclusions.append(_exclude_column(chunks, reason))
            continue
        numbers = None if is_categorical else _parse_numeric_column(chunks, decimal, is_numeric)
        if numbers is not None and np.isnan(numbers).all():
            exclusions.append(_exclude_column(chunks, "is empty"))
        elif (
            numbers is not None and not is_numeric and (reason := _detect_leakage(chunks, numbers))
        ):
            exclusions.append(_exclude_column(chunks, reason))
        elif len(chunks) < len(tables):
            path = get_source_name(next(table for table, names in indexes if key not in names))
            raise ColumnError(
                f"{path} has no column '{name}', but {get_source_name(chunks[0][0])} does. "
                "Add it, or list it in `ignore`.",
                path=path,
                column=name,
            )
        elif numbers is None:
            columns[name] = concatenate_categories(chunks, merge_spellings)
        else:
            columns[name] = pa.array(numbers, mask=np.isnan(numbers))
    if not columns:
        path = get_source_name(tables[0])
        raise InsufficientDataError(f"{path} has no column that can be a feature.", path=path)
    return pa.table(columns), exclusions


def index_columns(table: pa.Table) -> dict[str, str]:
    """Return the column names by normalized name, or by exact name where that would collide."""
    groups: dict[str, list[str]] = {}
    for name in table.column_names:
        groups.setdefault(normalize_name(name), []).append(name)
    return {key if len(names) == 1 else n: n for key, names in groups.items() for n in names}


def _find_exclusion_reason(chunks: Chunks) -> str | None:
    """Also check the later files for dates, which the first may store as serial numbers."""
    reason = get_exclusion_reason(*chunks[0])
    has_dates = not reason and any(is_time_column(*chunk) for chunk in chunks[1:])
    return "holds times" if has_dates else reason


def _detect_leakage(chunks: Chunks, numbers: Array) -> str | None:
    if is_row_counter(numbers, len(chunks)):
        return "numbers the rows"
    encoding = detect_time_encoding(chunks[0][1], numbers)
    return encoding and f"holds times, as {encoding}"


def _exclude_column(chunks: Chunks, reason: str) -> str:
    """Record the exclusion, and return it."""
    table, name = chunks[0]
    examples = ", ".join(f"'{str(value)[:30]}'" for value in table[name][:3].to_pylist())
    evidence = f"it {reason}; its first values are {examples}"
    setting = "numeric or categorical"
    record_inference(get_source_name(table), setting, f"excluded column '{name}'", evidence)
    return f"{name} {reason}"


def _parse_numeric_column(chunks: Chunks, decimal: str | None, is_forced: bool) -> Array | None:
    """Return None if the column is categorical. A few non-numeric values raise an error instead."""
    arrays, invalid_masks = zip(*(parse_numbers(*chunk, decimal) for chunk in chunks), strict=True)
    numbers = np.concatenate(arrays)
    valid_count, invalid_count = (~np.isnan(numbers)).sum(), sum(map(np.sum, invalid_masks))
    if invalid_count and not is_forced and is_yes_no_column(chunks):
        return None
    has_many_invalid = valid_count < _MIN_NUMERIC_FRACTION * (valid_count + invalid_count)
    if has_many_invalid and not is_forced and not _has_annotated_numbers(*chunks[0]):
        return None
    for (table, name), is_invalid in zip(chunks, invalid_masks, strict=True):
        if is_invalid.any():
            remedy = "Correct or clear it, or list the column in `categorical` or `ignore`."
            reject_value(table, name, int(is_invalid.argmax()), f"is not a number. {remedy}")
    if len(chunks) > 1:
        _check_percentage_scale(chunks, arrays)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _has_annotated_numbers(table: pa.Table, name: str) -> bool:
    """Return whether the values are like 54.0 °C or <0.58, and too many to be ordinal levels."""
    values = pc.unique(to_text(table.select([name])[:1000], name).drop_null())
    pattern = r"^(?:[<>≤≥~]=? ?)?[-+]?\d+(?:[.,]\d+)* ?(?P<unit>[^\d\s._-]{0,6})$"
    matches = pc.extract_regex(values, pattern)
    if len(values) <= _MAX_ORDINAL_LEVELS or matches.null_count:
        return False
    return len(set(matches.field("unit").to_pylist()) - {""}) <= 1


def _check_percentage_scale(chunks: Chunks, arrays: Sequence[Array]) -> None:
    """Reject a mix of scales: a spreadsheet stores 53% as 0.53, but the text 53% parses as 53."""
    samples = (to_text(table.select([name])[:200], name) for table, name in chunks)
    has_percent = [pc.any(pc.ends_with(sample, "%")).as_py() for sample in samples]
    means = [np.abs(np.nan_to_num(values)).mean() for values in arrays]
    for (table, name), is_percent, mean in zip(chunks, has_percent, means, strict=True):
        if not is_percent and 0 < mean <= 1 < max(compress(means, has_percent), default=0):
            path, other_path = map(get_source_name, (table, chunks[has_percent.index(True)][0]))
            raise InvalidValueError(
                f"Column '{name}' has fractions in {path}, but percentages in {other_path}. "
                "Use the same scale in both files.",
                path=path,
                column=name,
            )
