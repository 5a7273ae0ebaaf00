"""Conversion of a panel's input table to a data frame with one row per transaction."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.files.columns import (
    get_source_name,
    mask_missing_values,
    reject_value,
    to_labels,
    to_text,
)
from pusift.files.identifiers import to_identifiers
from pusift.files.numbers import to_numbers
from pusift.files.roles import find_role_column, require_role_column
from pusift.files.times import TimeOptions, parse_times, to_seconds
from pusift.serial.panel.settings import FRAUD, GENUINE, PanelDataset

_BINARY_LABELS = dict.fromkeys(
    ["1", "true", "t", "yes", "y", "x", "fraud", "fraudulent", "confirmed", "positive"], FRAUD
) | dict.fromkeys(
    {"0", "-1", "false", "f", "no", "n", "genuine", "legit", "legitimate", "normal", "ok"}
    | {"not fraud", "negative", "unknown", "unconfirmed", "unlabeled", "unlabelled"},
    GENUINE,
)
_SECONDS_PER_UNIT = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}
_MAX_SECONDS = 8e12  # within the range of 64-bit microseconds


def parse_transactions(table: pa.Table, role: str, dataset: PanelDataset) -> pd.DataFrame:
    """Return the columns of `table` that `dataset` uses, under fixed names. Nulls are kept."""

    def require_column(setting: str) -> str:
        return require_role_column(table, "panel", setting, getattr(dataset, setting))

    entity = require_column("entity")
    id_column = find_role_column(table, "panel", "id", dataset.id)
    accounts = mask_missing_values(to_identifiers(table, entity))
    groups = accounts.dictionary_encode().indices.fill_null(-1).to_numpy()
    times, clock = read_seconds(table, require_column("time"), dataset, groups)
    columns = {
        "account": accounts,
        "time": times,
        "clock": clock,
        "value": to_numbers(table, require_column("value"), dataset.decimal),
        "row": np.arange(1, len(table) + 1),
    }
    if id_column and id_column != entity:
        columns["id"] = mask_missing_values(to_identifiers(table, id_column))
    if dataset.category:
        categories = _read_strings(table, require_column("category"))
        columns["category"] = pc.utf8_lower(categories).fill_null("")
    if dataset.fraud_type:
        columns["type"] = _read_strings(table, require_column("fraud_type"))
    if role == "labeled":
        read_labels = _read_binary_labels if dataset.has_binary_label else _read_strings
        columns["label"] = read_labels(table, require_column("label"))
    frame = pa.table(columns).to_pandas().assign(file=get_source_name(table), role=role)
    if role == "unlabeled" and dataset.confirmed:
        is_confirmed = pc.equal(_read_binary_labels(table, require_column("confirmed")), FRAUD)
        frame.loc[is_confirmed.fill_null(False).to_numpy(False), "role"] = "positive"
    return frame


def read_seconds(
    table: pa.Table, column: str, dataset: PanelDataset, groups: Array | None = None
) -> tuple[Array, Array]:
    """Return `column` in seconds since 1970, in UTC and in local time, or NaN where missing."""
    if dataset.time_unit:
        times = to_numbers(table, column, dataset.decimal) * _SECONDS_PER_UNIT[dataset.time_unit]
        if (is_too_large := np.isfinite(times) & (abs(times) > _MAX_SECONDS)).any():
            problem = f"is over 250,000 years in {dataset.time_unit}. Check `time_unit`."
            reject_value(table, column, int(is_too_large.argmax()), problem, setting="time_unit")
        return times, times
    utc, clock = parse_times(table, column, TimeOptions(**dataset.time_options), groups)
    return to_seconds(utc), to_seconds(clock)


def _read_strings(table: pa.Table, column: str) -> pa.Array:
    """Return `column` as normalized strings, with nulls for missing-value markers such as NA."""
    return to_labels(pa.table({column: to_text(table, column)}), column)


def _read_binary_labels(table: pa.Table, column: str) -> pa.Array:
    """Map `column` to `FRAUD`, `GENUINE` or null. Raises `InvalidValueError` for other values."""
    values = pc.utf8_lower(_read_strings(table, column))
    indices = pc.index_in(values, pa.array(list(_BINARY_LABELS)))
    if (row := pc.index(pc.and_(indices.is_null(), values.is_valid()), True).as_py()) >= 0:
        problem = "is not a binary label. Use 1 or 0, or, with `labeled`, list labels in `topics`."
        reject_value(table, column, row, problem, setting="topics")
    return pa.array(list(_BINARY_LABELS.values())).take(indices)
