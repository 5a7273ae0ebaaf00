"""Detection of the layout of a table of series, and of the role of each column."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.files.columns import find_column, get_source_name, to_labels
from pusift.files.inferences import record_inference
from pusift.files.numbers import parse_numbers
from pusift.files.roles import find_role_column, require_role_column
from pusift.files.times import find_date_column
from pusift.serial.series.channels import (
    count_distinct_rows,
    detect_channel_column,
    list_channel_attributes,
)
from pusift.serial.series.settings import SeriesDataset
from pusift.tables.leakage_detection import get_exclusion_reason, is_row_counter


class SeriesColumns(NamedTuple):
    id: str | None
    time: str | None
    label: str | None
    channel: str | None
    values: list[str]
    is_long: bool
    exclusion_reasons: dict[str, str]
    """By column name, why it is not among `values`."""


def detect_columns(table: pa.Table, dataset: SeriesDataset, is_labeled: bool) -> SeriesColumns:
    """Assign a role to each column of `table`. If `is_labeled`, a label column is required."""
    names = table.column_names
    has_header = names[-1] != f"column_{len(names)}" or names[0] != "column_1"
    id_column = find_role_column(table, "series", "id", dataset.id)
    time = find_role_column(table, "series", "time", dataset.time)
    label = find_role_column(table, "series", "label", dataset.label)
    if not label and not has_header:
        candidates = [name for name in names if name not in (id_column, time)]
        label = _detect_unnamed_label(table, candidates, is_labeled)
    if not label and is_labeled:
        label = require_role_column(table, "series", "label")
    index_column = "column_1" if has_header and names[0] == "column_1" else None
    date = time and find_date_column(table, time)
    unused = [name for name in names if name not in (id_column, time, date, label, index_column)]
    while unused and unused[-1].startswith("column_") and not any(read_labels(table, unused[-1])):
        unused.pop()  # the result of a trailing delimiter
    values = [find_column(table, name, setting="value") for name in dataset.value or []]
    unused = [name for name in unused if name not in values]
    reasons: dict[str, str] = {}
    if channel := detect_channel_column(table, [id_column, time, date], unused, dataset):
        unused = [name for name in unused if name != channel]
        attributes = [] if values else list_channel_attributes(table, channel, unused)
        reasons = dict.fromkeys(attributes, "describes the channel")
        unused = [name for name in unused if name not in reasons]
    series_count = len(table[id_column].unique()) if id_column else 0
    candidates = unused if has_header and not values and len(unused) > 1 else []
    reasons |= _detect_leakage(table, candidates, bool(time) and series_count > 1, dataset)
    values = values or [name for name in unused if name not in reasons]
    is_long, evidence = _detect_layout(table, id_column, time, channel, len(values))
    file = get_source_name(table)
    if dataset.layout:
        is_long = dataset.layout == "long"
    else:
        record_inference(file, "layout", "long layout" if is_long else "wide layout", evidence)
    if label and not has_header and not dataset.label:
        record_inference(file, "label", f"label column '{label}'", "complete and not fractional")
    for name, reason in reasons.items():
        record_inference(file, "value", f"excluded column '{name}'", f"it {reason}")
    id_column = id_column if is_long else id_column or index_column
    return SeriesColumns(id_column, time, label, channel, values, is_long, reasons)


def _detect_layout(
    table: pa.Table, id_column: str | None, time: str | None, channel: str | None, value_count: int
) -> tuple[bool, str]:
    """Return whether the layout is long, and the evidence."""
    if time:
        return True, f"'{time}' is a time column"
    if id_column and count_distinct_rows(table, [id_column, channel]) < len(table):
        return True, f"ids repeat in '{id_column}'"
    if value_count < 2:
        return True, "there is one value column"
    return False, f"{value_count:,} value columns, no time column and no repeated id"


def read_labels(table: pa.Table, column: str | None) -> Array:
    """Return `column` as normalized strings or None. Without a `column`, all values are None."""
    return to_labels(table, column).to_numpy(False) if column else np.full(len(table), None)


def _detect_leakage(
    table: pa.Table, columns: list[str], is_stacked: bool, dataset: SeriesDataset
) -> dict[str, str]:
    """Return a reason for each of `columns` that is a label, an identifier or a row counter.

    A row counter is excluded only if it continues across several series (`is_stacked`).
    """
    reasons = {}
    for name in columns:
        reason = get_exclusion_reason(table, name)
        if (reason or is_stacked) and not pa.types.is_duration(table[name].type):
            numbers = parse_numbers(table, name, dataset.decimal)[0]
            if reason and not (numbers % 1 > 0).any():
                reasons[name] = reason
            elif is_stacked and is_row_counter(numbers, 1) and len(set(numbers)) == len(numbers):
                reasons[name] = "numbers the rows"
    return reasons


def _detect_unnamed_label(table: pa.Table, columns: list[str], is_labeled: bool) -> str | None:
    """Return the first of `columns` (as in UCR), or else the last, if complete and not fractional.

    A label in a file of P or U must not become a value. There, it is detected only if some other
    column is fractional, as it is otherwise indistinguishable from the values.
    """

    def is_fractional(name: str) -> bool:
        return bool((parse_numbers(table, name)[0] % 1 > 0).any())

    if len(columns) > 1 and (is_labeled or any(map(is_fractional, columns))):
        for name in columns[0], columns[-1]:
            if not is_fractional(name) and all(read_labels(table, name)):
                return name
    return None
