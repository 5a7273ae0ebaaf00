"""Series in a long table, which has one row per time, or per time and channel."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ColumnError, LimitExceededError
from pusift.files.identifiers import (
    canonicalize_identifiers,
    record_merged_identifiers,
    to_identifiers,
)
from pusift.files.inferences import record_inference
from pusift.files.skipped import Skipped
from pusift.serial.series.channels import name_channels, read_channels
from pusift.serial.series.columns import SeriesColumns, read_labels
from pusift.serial.series.series import Series, align_to_steps, list_distinct_labels
from pusift.serial.series.settings import SeriesDataset
from pusift.serial.series.time_axis import TimeAxis, read_time_axis
from pusift.serial.series.time_grid import TimeGrid

_MAX_STACKED_CHANNELS = 1000


def iter_long_series(
    table: pa.Table, file: str, columns: SeriesColumns, values: Array, dataset: SeriesDataset
) -> Iterator[Series | Skipped]:
    """Group the rows by id and channel, and align `values`, a row per column, to the time grid."""
    ids, labels = _read_ids(table, file, columns, dataset), read_labels(table, columns.label)
    codes = ids.dictionary_encode().indices.fill_null(-1).to_numpy()
    channel_codes, channel_names = read_channels(table, columns.channel)
    if len(channel_names) > _MAX_STACKED_CHANNELS:
        message = f"{file} has {len(channel_names):,} channels. The limit is 1,000."
        raise LimitExceededError(message, path=file, column=columns.channel, setting="channel")
    value_names = name_channels(columns.values)
    names = [[":".join(filter(None, (c, v))) for v in value_names] for c in channel_names]
    groups = codes.astype(np.intp) * (len(names) + 1) + channel_codes
    if columns.time:
        axis = read_time_axis(table, columns.time, dataset, groups)
    else:
        axis = TimeAxis(_number_rows(groups))
    times, grid = axis.times, TimeGrid(axis, file, dataset)
    is_valid = (codes >= 0) & (channel_codes >= 0) & np.isfinite(times)
    for row in np.flatnonzero(~is_valid):
        field = "id" if codes[row] < 0 else "channel" if channel_codes[row] < 0 else "time"
        yield Skipped(file, f"row {row + 1}", f"no {field}")
    order = np.flatnonzero(is_valid)[np.lexsort((times[is_valid], groups[is_valid]))]
    order = _resolve_repeated_times(order, groups, times, [*values, labels], file, columns, dataset)
    for rows in _split_rows(order, codes):
        series_id = ids[rows[0]].as_py()
        parts = _split_rows(rows, channel_codes) if columns.channel else [rows]
        part_steps = _compute_channel_steps(parts, grid, f"{file}: the series '{series_id}'")
        channels = {name: np.empty(0) for channel in names for name in channel}
        for part, steps in zip(parts, part_steps, strict=True):
            for name, column in zip(names[channel_codes[part[0]]], values, strict=True):
                channels[name] = align_to_steps(column[part], steps)
        step_labels = _align_labels(labels[rows], np.concatenate(part_steps))
        yield Series(series_id, channels, list_distinct_labels(labels[rows]), step_labels)
    if columns.time:
        grid.record_inferences()


def _read_ids(
    table: pa.Table, file: str, columns: SeriesColumns, dataset: SeriesDataset
) -> pa.Array:
    if not columns.id:
        return pa.repeat(Path(file).name, len(table))
    ids = to_identifiers(table, columns.id)
    if ids.null_count and len(pc.unique(ids.drop_null())) == len(ids) - ids.null_count:
        evidence = f"each id occurs once, and {ids.null_count:,} rows have none"
        record_inference(file, "id", "ids filled forward", evidence)
        ids = pc.fill_null_forward(ids)  # a merged spreadsheet range has a value in its first row
    if dataset.merge_ids is False or (canonical := canonicalize_identifiers(ids)).equals(ids):
        return ids
    if columns.time and not dataset.merge_ids:
        # Spellings that have rows at the same times are different series.
        keys = {name: table[name] for name in (columns.time, columns.channel) if name}
        keys = {str(index): key for index, key in enumerate(keys.values())}
        pairs = pa.table(keys | {"id": canonical, "typed": ids})
        spellings = pairs.group_by([*keys, "id"]).aggregate([("typed", "count_distinct")])
        overlapping = spellings.filter(pc.field("typed_count_distinct") > 1)["id"]
        canonical = pc.if_else(pc.is_in(canonical, overlapping.combine_chunks()), ids, canonical)
    record_merged_identifiers(file, ids, canonical)
    return canonical


def _number_rows(groups: Array) -> Array:
    """Return the position of each row within its group."""
    order, positions = groups.argsort(kind="stable"), np.empty(len(groups))
    positions[order] = np.arange(len(groups)) - groups[order].searchsorted(groups[order])
    return positions


def _split_rows(rows: Array, codes: Array) -> list[Array]:
    return np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1) if len(rows) else []


def _resolve_repeated_times(
    order: Array,
    groups: Array,
    times: Array,
    fields: list[Array],
    file: str,
    columns: SeriesColumns,
    dataset: SeriesDataset,
) -> Array:
    """Return the sorted rows `order` without duplicates. Rejects rows that would be interleaved."""
    rows, previous = order[1:], order[:-1]
    ties = np.flatnonzero((times[rows] == times[previous]) & (groups[rows] == groups[previous]))
    if not len(ties) or dataset.duplicates == "keep":
        return order
    pairs = ((field[rows[ties]], field[previous[ties]]) for field in fields)
    is_equal = np.all([(a == b) | ((a != a) & (b != b)) for a, b in pairs], axis=0)
    duplicates, conflicts = rows[ties[is_equal]], ties[~is_equal]
    # Isolated ties are consecutive readings. Ties at successive times are parallel sequences.
    tie_groups = groups[rows[conflicts]]
    is_parallel = (np.diff(conflicts) <= 2) & (np.diff(tie_groups) == 0)
    if is_parallel.any() or len(conflicts) > max(1, len(order) / 4):
        row = int(rows[conflicts[is_parallel.argmax() if is_parallel.any() else 0]]) + 1
        setting, role = ("channel", "channel names") if columns.id else ("id", "series ids")
        raise ColumnError(
            f"{file}, row {row}: {len(conflicts):,} rows repeat a time of their series with other "
            "values. For consecutive readings, set `duplicates: keep`. For the end of daylight "
            "saving time, set `time_zone`. Otherwise the file has several channels or series.",
            path=file,
            row=row,
            setting=setting,
            expected=f"the column of {role}",
        )
    for decision, tied in {
        "merged duplicate rows": duplicates,
        "tied times in file order": rows[conflicts],
    }.items():
        if len(tied):
            evidence = f"{len(tied):,} rows repeat an id and a time, first row {tied.min() + 1}"
            record_inference(file, "duplicates", decision, evidence)
    return np.delete(order, ties[is_equal] + 1)


def _compute_channel_steps(parts: list[Array], grid: TimeGrid, location: str) -> list[Array]:
    """Return the steps of the rows of each channel, on a shared grid if they share their times."""
    if len(parts) > 1:
        rows, times = np.concatenate(parts), grid.axis.times
        _, first, indices = np.unique(times[rows], return_index=True, return_inverse=True)
        has_ties = any((np.diff(times[part]) == 0).any() for part in parts)
        if len(first) <= 1.5 * max(map(len, parts)) and not has_ties:
            steps = grid.compute_steps(rows[first], location)[indices]
            return np.split(steps, np.cumsum([len(part) for part in parts[:-1]]))
    return [grid.compute_steps(part, location) for part in parts]


def _align_labels(labels: Array, steps: Array) -> Array | None:
    """Return the label of each step, or None if one label applies to the entire series."""
    if not any(labels[1:]) or (labels == labels[0]).all():
        return None
    aligned, has_label = np.full(steps.max() + 1, None), labels.astype(bool)
    aligned[steps[has_label]] = labels[has_label]
    return aligned
