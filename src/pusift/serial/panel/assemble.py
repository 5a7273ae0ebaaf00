"""The reader of panel data sets: from input files to rows and account histories."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ConfigurationError, InsufficientDataError, InvalidValueError
from pusift.files.identifiers import canonicalize_identifiers, record_merged_identifiers
from pusift.files.inferences import record_inference
from pusift.files.roles import parse_partition
from pusift.files.skipped import SKIPPED_SCHEMA
from pusift.serial.panel.history import Panel
from pusift.serial.panel.matching import match_cases
from pusift.serial.panel.read import parse_transactions, read_seconds
from pusift.serial.panel.settings import FRAUD, GENUINE, PanelDataset
from pusift.serial.panel.windows import group_rows
from pusift.split.rows import ROW_SCHEMA
from pusift.split.settings import ROLES
from pusift.tables.settings import TableFile
from pusift.tables.sources import read_table_files


def read_panel_dataset(
    dataset: PanelDataset, files: Mapping[str, Sequence[TableFile]]
) -> dict[str, Any]:
    """Return the rows, skipped rows, histories and each row's account, by output file."""
    frame = pd.concat(_iter_frames(dataset, files), ignore_index=True)
    frame = frame.astype({"file": "category", "role": pd.CategoricalDtype(ROLES)})
    source = ", ".join(frame.file.cat.categories[:3]) or "The panel"
    frame["reason"] = _detect_missing_fields(frame)
    incomplete, frame = frame[frame.reason.notna()], frame[frame.reason.isna()]
    if frame.empty:
        raise InsufficientDataError(f"{source} has no row with an account, a time and a value.")
    time_zone = None if dataset.time_unit else dataset.time_zone
    if dataset.merge_ids is not False:
        typed = pa.table({"": frame.account})[0].combine_chunks()
        accounts = canonicalize_identifiers(typed)
        record_merged_identifiers(source, typed, accounts)
        frame = frame.assign(account=accounts.to_pandas().set_axis(frame.index))
    frame = match_cases(frame, dataset.time_precision).drop(columns="clock")
    frame, duplicates = _deduplicate_rows(frame, dataset.duplicates == "merge")
    if dataset.confirmed and not frame.role.eq("positive").any():
        message = f"{source} has no confirmed row. Set '{dataset.confirmed}' to 1 for known frauds."
        raise InsufficientDataError(message, column=dataset.confirmed, setting="confirmed")
    _check_test_period(frame)

    # If P and U are separate files, breaking ties by file order would leak the label.
    frame = frame.sort_values(["time", "digest"] if len(files) > 1 else "time", kind="stable")
    order, bounds = group_rows(pd.factorize(frame.account, sort=True)[0])
    frame = frame.iloc[order].reset_index(drop=True)
    is_example = np.ones(len(frame), bool)
    if "label" in frame:
        frame["label"] = _fill_implicit_negatives(frame.label, dataset.has_binary_label)
        is_example = frame.label.notna().to_numpy()
        if dataset.has_binary_label and not frame.label.eq(FRAUD).any():
            message = f"{source} has no row labelled as fraud. Check `label`."
            raise InsufficientDataError(message, setting="label")

    times, values = frame.time.to_numpy(), frame.value.to_numpy()
    codes = frame.groupby(["account", "category"]).ngroup().to_numpy() if dataset.category else None
    example_rows = np.flatnonzero(is_example)
    panel = Panel(bounds, times, _to_local_times(times, time_zone), values, example_rows, codes)
    history_only = frame[~is_example].assign(reason="no label: used as history only")
    skipped = pd.concat([incomplete, duplicates, history_only])
    skipped_columns = [pa.array(skipped.file), _build_ids(skipped), pa.array(skipped.reason)]
    details = frame.filter(["account", "type"])
    return {
        "rows.parquet": _build_row_table(frame[is_example], dataset),
        "skipped.parquet": pa.table(skipped_columns, SKIPPED_SCHEMA.names).cast(SKIPPED_SCHEMA),
        "panel.npz": vars(panel),
        "details.parquet": pa.Table.from_pandas(details, preserve_index=False),
    }


def _iter_frames(
    dataset: PanelDataset, files: Mapping[str, Sequence[TableFile]]
) -> Iterator[pd.DataFrame]:
    options = dataset.read_options
    for role in files:
        for file in dict.fromkeys(files[role]):
            tables = read_table_files([file.model_copy(update=options)])
            yield from (parse_transactions(table, role, dataset) for table in tables)


def _detect_missing_fields(frame: pd.DataFrame) -> pd.Categorical:
    """Return the reason for skipping each row, or null if the row is complete."""
    masks = [frame.account.isna(), ~np.isfinite(frame.time), ~np.isfinite(frame.value)]
    reasons = ["no account", "no time", "no value"]
    return pd.Categorical.from_codes(np.select(masks, [0, 1, 2], -1), reasons)


def _deduplicate_rows(frame: pd.DataFrame, merges_ids: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the distinct transactions with a `digest` column, and the duplicates with a `reason`.

    Equal rows within a role are separate transactions, unless they share an id. Their n-th
    occurrence in one role duplicates the n-th in another, because P usually repeats rows of U.
    """
    content = frame.filter(["account", "time", "value", "category"])
    hashes = pd.util.hash_pandas_object(content, index=False)
    keys = frame.filter(["role", "id"]).assign(hash=hashes)[hashes.duplicated(keep=False)]
    is_repeat = np.zeros(len(keys), bool)
    if merges_ids and "id" in keys:
        is_repeat = keys.duplicated() & keys.id.notna()
    occurrences = keys[~is_repeat].groupby(["hash", "role"]).cumcount()
    # Multiplying by a large odd constant spreads 0, 1, 2, … over the 64-bit range.
    offsets = occurrences.reindex(frame.index, fill_value=0).to_numpy(np.uint64)
    frame = frame.assign(digest=hashes + offsets * 0x9E3779B97F4A7C15)

    by_role = frame.loc[occurrences.index].sort_values("role", kind="stable")
    repeated, shared = keys.index[is_repeat], by_role.index[by_role.digest.duplicated()]
    for file, rows in frame.loc[repeated].groupby("file", observed=True).row:
        evidence = f"{len(rows):,} rows repeat an earlier row and its id, first row {rows.iloc[0]}"
        record_inference(str(file), "duplicates", "merged duplicate rows", evidence)
    duplicates = [
        frame.loc[repeated].assign(reason="repeats an earlier row, id and all"),
        frame.loc[shared].assign(reason="also in P, or a test row that is also in U"),
    ]
    return frame.drop(index=repeated.union(shared)), pd.concat(duplicates)


def _check_test_period(frame: pd.DataFrame) -> None:
    is_test = frame.role.isin(["test_positive", "test_negative"])
    if is_test.any() and frame.time[is_test].min() < frame.time[~is_test].max():
        first = frame.loc[frame.time[is_test].idxmin()]
        raise InvalidValueError(
            f"{first.file}, row {first.row}: this test row precedes rows of P or U, which would "
            "leak future data into training. Use a later test period.",
            path=first.file,
            row=int(first.row),
        )


def _fill_implicit_negatives(labels: pd.Series, is_binary: bool) -> pd.Series:
    """Replace missing `labels` by `GENUINE` if only positives are labelled."""
    has_negatives = labels.eq(GENUINE).any() if is_binary else labels.nunique() > 1
    return labels if has_negatives else labels.fillna(GENUINE)


def _to_local_times(times: Array, time_zone: str | None) -> Array:
    """Add the UTC offset of `time_zone` to the Unix `times`, rounded down to seconds."""
    timestamps = pa.array(np.floor(times).astype(np.int64), pa.timestamp("s", time_zone))
    return pc.local_timestamp(timestamps).cast(pa.int64()).to_numpy().astype(float)


def _build_ids(frame: pd.DataFrame) -> pa.Array:
    """Return the `id` column, with "file:row" where it is missing."""
    file, row = (pa.array(frame[name]).cast(pa.string()) for name in ("file", "row"))
    locations = pc.binary_join_element_wise(file, row, ":")
    return pc.coalesce(pa.array(frame.id, pa.string()), locations) if "id" in frame else locations


def _build_row_table(frame: pd.DataFrame, dataset: PanelDataset) -> pa.Table:
    columns = dict.fromkeys(ROW_SCHEMA.names, pa.nulls(len(frame))) | {"id": _build_ids(frame)}
    columns |= {name: pa.array(frame[name]) for name in ("role", "time", "digest")}
    if "label" in frame:
        labels = pa.table({"": frame.label})[0].cast(pa.string()).combine_chunks()
        columns["labels"] = pa.ListArray.from_arrays(np.arange(len(frame) + 1), labels)
    is_test = _select_test_rows(frame, dataset)
    # File names can give a test partition that is not a later period. That one is ignored.
    if frame.time[is_test].min() >= frame.time[~is_test].max():
        columns["part"] = pc.if_else(is_test, "test", "train")
    return pa.table(columns).cast(ROW_SCHEMA)


def _select_test_rows(frame: pd.DataFrame, dataset: PanelDataset) -> Array:
    """Return the mask of the test partition, from `test_from` or else from the file names."""
    if not (start := dataset.test_from):
        names = [f for f in frame.file.cat.categories if parse_partition(Path(f).name) == "test"]
        return frame.file.isin(names).to_numpy()
    setting = pa.table({"test_from": [start]}, metadata={"source": "The study file"})
    is_test = frame.time.to_numpy() >= read_seconds(setting, "test_from", dataset)[0]
    if is_test.all() or not is_test.any():
        message = f"No row is {'before' if is_test.all() else 'at or after'} {start}."
        expected = "a time within the range of the data"
        raise ConfigurationError(message, value=start, setting="test_from", expected=expected)
    return is_test
