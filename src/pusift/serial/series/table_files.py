"""Series in long tables (one row per observation) and wide tables (one row per series)."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ColumnError, InvalidValueError, LimitExceededError, RowLengthError
from pusift.files.archives import iter_files
from pusift.files.dialect import sniff_dialect
from pusift.files.identifiers import to_identifiers
from pusift.files.inferences import record_inference
from pusift.files.numbers import to_numbers
from pusift.files.skipped import Skipped
from pusift.files.streams import iter_text_blocks
from pusift.files.tables import read_table
from pusift.serial.series.channels import read_channels
from pusift.serial.series.columns import SeriesColumns, detect_columns, read_labels
from pusift.serial.series.long_tables import iter_long_series
from pusift.serial.series.series import Series, list_distinct_labels
from pusift.serial.series.settings import SeriesDataset


def read_series_table(
    stream: io.BufferedReader, file: str, dataset: SeriesDataset, is_labeled: bool
) -> Iterator[Series | Skipped]:
    """Yield the series in `stream`, and a `Skipped` record for each unusable column or row."""
    try:
        table = read_table(stream, file, keep_blank_rows=True, **dataset.read_options)
        table = _drop_double_spacing(table)
    except RowLengthError:
        # Rows of unequal length are valid only in the wide layout.
        table = _read_padded_table(file, dataset)
        if detect_columns(table, dataset, is_labeled).is_long:
            raise
    columns = detect_columns(table, dataset, is_labeled)
    if not columns.values:
        message = f"{file} has no value column."
        raise ColumnError(message, path=file, setting="value", expected="the value columns")
    try:
        values = np.array([to_numbers(table, name, dataset.decimal) for name in columns.values])
    except InvalidValueError as error:
        if not error.expected:
            error.setting, error.expected = "value", "the value columns, if this is not one of them"
        raise
    for name, reason in columns.exclusion_reasons.items():
        yield Skipped(file, name, f"the column {name} {reason}")
    if columns.is_long:
        yield from iter_long_series(table, file, columns, values, dataset)
    else:
        yield from _iter_wide_series(table, file, columns, np.ascontiguousarray(values.T))


def _drop_double_spacing(table: pa.Table) -> pa.Table:
    """In a one-column file, a blank row is a missing value, unless one follows every value."""
    if table.num_columns > 1:
        return table
    is_filled = pc.not_equal(pc.utf8_trim_whitespace(table[0].cast(pa.string())), "")
    rows = np.flatnonzero(is_filled.fill_null(False))
    return table if (np.diff(rows) == 1).any() else table.take(rows)


def _read_padded_table(file: str, dataset: SeriesDataset) -> pa.Table:
    """Read `file` again, with empty fields appended to its shorter rows."""
    streams = (stream for _, stream in iter_files(file))
    text = "".join(
        b for stream in streams for b in iter_text_blocks(stream, file, dataset.encoding)
    )
    dialect = sniff_dialect(text[: 1 << 20], dataset.separator)
    rows = [row for _, row in dialect.iter_rows(text)]
    width, padded = max(map(len, rows)), io.StringIO()
    if width * len(rows) > max(100 * len(text), 1 << 20):
        message = f"Cannot pad the {len(rows):,} rows of {file} to {width:,} fields each."
        raise LimitExceededError(f"{message} Convert it to the long layout.", path=file)
    # A semicolon is kept because it implies a decimal comma.
    separator = ";" if dialect.separator == ";" else "\t"
    writer = csv.writer(padded, delimiter=separator)
    writer.writerows([*row, *[""] * (width - len(row))] for row in rows)
    evidence = f"rows have {min(map(len, rows)):,} to {width:,} fields"
    record_inference(file, "layout", "padded rows of unequal length", evidence)
    options = dataset.read_options | {"separator": separator, "encoding": "utf-8"}
    return read_table(io.BytesIO(padded.getvalue().encode()), file, **options)


def _iter_wide_series(
    table: pa.Table, file: str, columns: SeriesColumns, values: Array
) -> Iterator[Series | Skipped]:
    """Yield each row as a series, or as one channel of the series with its id."""
    ids = to_identifiers(table, columns.id).to_pylist() if columns.id else [None] * len(table)
    labels = read_labels(table, columns.label)
    codes, names = read_channels(table, columns.channel)
    rows_by_series: dict[str | int, list[int]] = {}
    for row, series_id in enumerate(ids):
        if codes[row] < 0:
            yield Skipped(file, f"row {row + 1}", "no channel")
        else:
            rows_by_series.setdefault((columns.channel and series_id) or row, []).append(row)
    for rows in rows_by_series.values():
        series_id = ids[rows[0]] or f"{Path(file).name}:{rows[0] + 1}"
        channels = {names[codes[row]]: values[row] for row in rows}
        if len(channels) < len(rows):
            message = f"{file}: the series '{series_id}' has several rows for one channel."
            raise ColumnError(message, path=file, setting="layout", expected="long")
        channels = dict.fromkeys(names, np.empty(0)) | channels
        yield Series(series_id, channels, list_distinct_labels(labels[rows]))
