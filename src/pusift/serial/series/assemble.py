"""The reader of series data sets: from input files to examples, rows and features."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.hashing import digest_buffers
from pusift.core.matrix import Array
from pusift.errors import ColumnError, InsufficientDataError
from pusift.files.formats import get_extension
from pusift.files.roles import parse_partition
from pusift.files.skipped import Skipped, to_skipped_table
from pusift.serial.series.features import series_features
from pusift.serial.series.overview import build_overview
from pusift.serial.series.series import Example, Series
from pusift.serial.series.settings import SeriesDataset, SeriesFeatures, Window
from pusift.serial.series.table_files import read_series_table
from pusift.serial.series.ts_files import read_ts
from pusift.split.rows import ROW_SCHEMA
from pusift.tables.settings import TableFile
from pusift.tables.sources import iter_table_streams


def read_series_dataset(
    dataset: SeriesDataset, files: Mapping[str, Sequence[TableFile]]
) -> dict[str, Any]:
    """Return the rows, skipped records, features and overview, by output file."""
    examples, skipped = read_examples(dataset, files)
    features = _build_feature_table(examples, dataset.features)
    return {
        "rows.parquet": _build_row_table(examples, bool(dataset.window)),
        "skipped.parquet": to_skipped_table(skipped),
        "features.parquet": features,
        "overview.json": build_overview(examples, features, bool(dataset.window)),
    }


def read_examples(
    dataset: SeriesDataset, files: Mapping[str, Sequence[TableFile]]
) -> tuple[list[Example], list[Skipped]]:
    """Return the examples in the `files` of each role, and the skipped records."""
    records = [record for role in files for record in _iter_records(dataset, role, files[role])]
    examples = [record for record in records if isinstance(record, Example)]
    skipped = [record for record in records if isinstance(record, Skipped)]
    # If only one label occurs, the examples without a label are its negatives.
    if "labeled" in files and len({label for e in examples for label in e.series.labels}) > 1:
        skipped += [
            Skipped(e.file, e.series.id, "no label") for e in examples if not e.series.labels
        ]
        examples = [e for e in examples if e.series.labels]
    _validate_examples(examples, files, Counter(record.reason for record in skipped))
    return examples, skipped


def _iter_records(
    dataset: SeriesDataset, role: str, files: Sequence[TableFile]
) -> Iterator[Example | Skipped]:
    for file, stream in iter_table_streams(dict.fromkeys(files)):
        for record in (
            read_ts(stream, file, dataset)
            if get_extension(file) == ".ts"
            else read_series_table(stream, file, dataset, role == "labeled")
        ):
            if isinstance(record, Skipped):
                yield record
            else:
                yield from _iter_examples(record, role, file, dataset.window)


def _iter_examples(
    series: Series, role: str, file: str, window: Window | None
) -> Iterator[Example | Skipped]:
    """Yield `series` as one example, or else its sliding windows and the unused remainder."""
    length = max(len(_trim_padding(values)) for values in series.channels.values())
    if not length or not window:
        yield (
            Example(series, role, file, series) if length else Skipped(file, series.id, "no values")
        )
        return
    stops = range(window.length, length + 1, window.step or window.length)
    for stop in stops:
        segment = series.slice_window(stop - window.length, stop)
        is_empty = not any(np.isfinite(values).any() for values in segment.channels.values())
        example = Example(segment, role, file, series, stop / length)
        yield Skipped(file, segment.id, "no values") if is_empty else example
    if not stops:
        yield Skipped(file, series.id, "shorter than a window")
    elif stops[-1] < length:
        yield Skipped(file, f"{series.id}[{stops[-1]}:{length}]", "left over after the last window")


def _validate_examples(
    examples: list[Example], files: Mapping[str, Sequence[TableFile]], reason_counts: Counter[str]
) -> None:
    example_counts = Counter(e.role for e in examples)
    for role in files:
        if example_counts[role] < (2 if role == "labeled" else 1):
            details = "".join(f"; {reason}: {count:,}" for reason, count in reason_counts.items())
            raise InsufficientDataError(
                f"{files[role][0].path} has only {example_counts[role]} usable series{details}. "
                "Check `layout` and `id`, or set `window` to split a long series into examples.",
                path=files[role][0].path,
            )
    first = examples[0]
    if "labeled" in files and not any(e.series.labels for e in examples):
        message = f"{first.file} has no labels. Add labels, or list the file under `unlabeled`."
        raise InsufficientDataError(message, path=first.file, setting="labeled")
    for example in examples:
        if example.series.channels.keys() != first.series.channels.keys():
            actual, expected = (", ".join(e.series.channels) or "one" for e in (example, first))
            raise ColumnError(
                f"{example.file}: the channels of '{example.parent.id}' ({actual}) differ from "
                f"those of '{first.parent.id}' in {first.file} ({expected}). Use the same channels "
                "in all series, or select columns with `value`.",
                path=example.file,
                setting="value",
            )


def _build_row_table(examples: Sequence[Example], is_windowed: bool) -> pa.Table:
    """Return rows.parquet. Windows are grouped by series, unless a temporal split is required."""
    is_temporal = is_windowed and _requires_temporal_split(examples)
    partitions = {file: _parse_last_partition(file) for file in {e.file for e in examples}}
    rows = [
        {
            "id": example.series.id,
            "role": example.role,
            "labels": example.series.labels if example.role == "labeled" else None,
            "part": partitions[example.file],
            "group": example.parent.id if is_windowed and not is_temporal else None,
            "time": example.relative_end if is_temporal else None,
            "digest": _digest_series(example.series),
        }
        for example in examples
    ]
    return pa.Table.from_pylist(rows, ROW_SCHEMA)


def _build_feature_table(examples: Sequence[Example], settings: SeriesFeatures) -> pa.Table:
    columns: dict[str, Array] = {}
    for channel in sorted(examples[0].series.channels):
        features = series_features([e.series.channels[channel] for e in examples], settings)
        columns |= {f"{channel}:{name}".lstrip(":"): x for name, x in features.items()}
    return pa.table(columns)


def _requires_temporal_split(examples: Sequence[Example]) -> bool:
    """Return whether the label changes within a series, or P or U is a single series."""
    series_counts = Counter(role for role, _ in {(e.role, e.parent.id) for e in examples})
    has_step_labels = (e.role == "labeled" and e.parent.step_labels is not None for e in examples)
    return any(has_step_labels) or 1 in (series_counts["positive"], series_counts["unlabeled"])


def _parse_last_partition(file: str) -> str | None:
    """Return the last partition in the file name, so that train_speed_TEST.ts is test data."""
    tokens = re.split(r"[\W_]", Path(file).name)
    return next(filter(None, map(parse_partition, reversed(tokens))), None)


def _trim_padding(values: Array) -> Array:
    """Return `values` without its trailing non-finite values."""
    finite_indices = np.flatnonzero(np.isfinite(values))
    return values[: finite_indices[-1] + 1 if len(finite_indices) else 0]


def _digest_series(series: Series) -> int:
    """Return a 64-bit digest that ignores padding, NaN payloads and the sign of zero."""
    channels = [_trim_padding(series.channels[name]) for name in sorted(series.channels)]
    return int(digest_buffers(np.nan_to_num(x, nan=np.inf) + 0.0 for x in channels)[:16], 16)
