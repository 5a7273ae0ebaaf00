"""The reader of process data sets, which groups and orders the measurements."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ConfigurationError, InsufficientDataError, InvalidValueError, suggest_name
from pusift.files.columns import get_delimiter, get_source_name, reject_value, to_label, to_labels
from pusift.files.identifiers import canonicalize_identifiers, record_merged_identifiers
from pusift.files.numbers import parse_numbers, to_numbers
from pusift.files.roles import find_role_column, require_role_column
from pusift.files.tables import concatenate_tables, read_table
from pusift.files.times import TimeOptions, parse_times
from pusift.process.analysis import analyze_process
from pusift.process.blank_rows import drop_spacing_rows
from pusift.process.repeated_names import split_repeated_names
from pusift.process.settings import Baseline, ProcessDataset
from pusift.process.subgroups import Subgroups
from pusift.tables.leakage_detection import is_time_column
from pusift.tables.settings import TableFile
from pusift.tables.sources import iter_table_streams

_BASELINE_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "i", "x", "baseline"], True)
_BASELINE_FLAGS |= dict.fromkeys(["false", "f", "no", "n", "0", "ii", "2", ""], False)


def read_process_dataset(
    dataset: ProcessDataset, files: Mapping[str, Sequence[TableFile]]
) -> dict[str, Any]:
    """Return the capability indices, control charts and subgroups, by output file."""
    subgroups, missing_count = read_subgroups(_read_tables(files["measurements"], dataset), dataset)
    arrays = asdict(subgroups) | {"names": subgroups.names.astype(str), "missing": missing_count}
    analysis = analyze_process(subgroups, dataset)
    return {
        "capability.csv": analysis.to_capability_table(),
        "charts.csv": analysis.to_chart_table(),
        "subgroups.npz": arrays,
    }


def read_subgroups(tables: Sequence[pa.Table], dataset: ProcessDataset) -> tuple[Subgroups, int]:
    """Return the subgroups in production order, and the number of missing measurements."""
    parts = [_extract_columns(drop_spacing_rows(table, dataset), dataset) for table in tables]
    file_indices = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    rows = concatenate_tables(parts).append_column("file", pa.array(file_indices))
    if "name" in rows.column_names:
        typed = rows["name"].combine_chunks()
        canonical = typed if dataset.merge_ids is False else canonicalize_identifiers(typed)
        record_merged_identifiers(get_source_name(tables[-1]), typed, canonical)
        rows = rows.drop_columns("name").append_column("name", canonical)
        if dataset.repeated_names or not is_time_column(rows, "name"):
            split = split_repeated_names(rows, dataset, get_source_name(tables[0]))
            if split is not None:  # these rows are in order, which sorting by name would undo
                rows = split.select([name for name in split.column_names if name != "sort_key"])
    if "sort_key" in rows.column_names:
        rows = rows.sort_by("sort_key")
    if "name" not in rows.column_names:
        numbers = np.arange(len(rows)) // (dataset.subgroup_size or 1) + 1
        rows = rows.append_column("name", pa.array(numbers).cast(pa.string()))
    values = np.column_stack([rows[name] for name in rows.column_names if name.isdecimal()])
    is_present = np.isfinite(values)
    if is_present.sum() < 2:
        path = get_source_name(tables[0])
        raise InsufficientDataError(f"{path} has fewer than 2 values. Check `value`.", path=path)

    encoded = rows["name"].combine_chunks().dictionary_encode()
    row_codes, names = encoded.indices.to_numpy(), encoded.dictionary.to_numpy(False)
    value_codes = np.broadcast_to(row_codes[:, None], values.shape)[is_present]
    sizes = np.bincount(value_codes, minlength=len(names))
    in_baseline = _select_baseline(names, dataset.baseline)
    in_baseline[row_codes[~rows["in_baseline"].to_numpy()]] = False
    sorted_values = values[is_present][np.argsort(value_codes, kind="stable")]
    subgroups = Subgroups(sorted_values, *(x[sizes > 0] for x in (sizes, names, in_baseline)))
    if len(subgroups.baseline_values) < 2:
        raise InsufficientDataError("`baseline` must select at least 2 values.", setting="baseline")
    return subgroups, int((~is_present).sum())


def _read_tables(files: Sequence[TableFile], dataset: ProcessDataset) -> list[pa.Table]:
    """Read `files`, whose options override those of `dataset`. Archives are read in name order."""
    tables, keep_blank_rows = [], dataset.blank_rows != "skip"
    for file in files:
        options = dataset.read_options | {
            k: v for k, v in file.read_options.items() if v is not None
        }
        members = (
            read_table(stream, name, keep_blank_rows=keep_blank_rows, **options)
            for name, stream in iter_table_streams([file])
        )
        tables += sorted(members, key=get_source_name)
    return tables


def _extract_columns(table: pa.Table, dataset: ProcessDataset) -> pa.Table:
    """Return the measurements as "0", "1", …, "in_baseline", and any "name" and "sort_key"."""
    requested: Sequence[str | None] = dataset.value or ["1" if table.num_columns == 1 else None]
    measured = [require_role_column(table, "process", "value", name) for name in requested]
    columns = {str(i): to_numbers(table, name, dataset.decimal) for i, name in enumerate(measured)}
    if measured == ["column_1"] and not (
        dataset.subgroup or dataset.time or dataset.decimal == "."
    ):
        _check_decimal_commas(table)
    columns["in_baseline"] = _parse_baseline_flags(table, dataset.baseline.column)

    sort_column = find_role_column(table, "process", "time", dataset.time)
    if not dataset.subgroup_size and (
        subgroup := find_role_column(table, "process", "subgroup", dataset.subgroup)
    ):
        columns["name"] = names = to_labels(table, subgroup)
        if names.null_count:
            row = pc.index(names.is_null(), True).as_py()
            reject_value(table, subgroup, row, "is not a subgroup name. Every row needs one.")
        if not sort_column and (is_time_column(table, subgroup) or _is_numeric(table, subgroup)):
            sort_column = subgroup
    if sort_column:
        columns["sort_key"] = _parse_sort_keys(table, sort_column, dataset)
    return pa.table(columns)


def _check_decimal_commas(table: pa.Table) -> None:
    """Reject lines such as 500,7, which are either one decimal column or two integer columns."""
    if table.column_names == ["column_1", "column_2"] and get_delimiter(table) == ",":
        is_integer = (pc.match_substring_regex(column, r"^-?\d+$") for column in table.columns)
        if pc.all(pc.and_(*is_integer)).as_py():
            raise InvalidValueError(
                f"{get_source_name(table)} may be one column with decimal commas. If so, add a "
                "header line.",
                path=get_source_name(table),
                setting="decimal",
                expected='"." if it has two columns',
            )


def _is_numeric(table: pa.Table, column: str) -> bool:
    """Return whether the values are numbers, and distinct names differ: 1.1 and 1.10 do not."""
    numbers, is_invalid = parse_numbers(table, column)
    names = canonicalize_identifiers(to_labels(table, column))
    return not is_invalid.any() and len(np.unique(numbers)) == len(pc.unique(names))


def _parse_sort_keys(table: pa.Table, column: str, dataset: ProcessDataset) -> Array:
    """Parse `column` as numbers, or else as timestamps in Unix seconds."""
    keys, is_invalid = parse_numbers(table, column, dataset.decimal)
    if is_invalid.any():
        options, groups = TimeOptions(**dataset.time_options), np.zeros(len(table), np.intp)
        times = parse_times(table, column, options, groups).utc
        keys = (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if (is_missing := np.isnan(keys)).any():
        reject_value(table, column, int(is_missing.argmax()), "is missing, but sorting needs it.")
    return keys


def _parse_baseline_flags(table: pa.Table, requested: str | None) -> Array:
    if not (column := find_role_column(table, "process", "baseline", requested)):
        return np.ones(len(table), bool)
    values = pc.utf8_lower(to_labels(table, column)).fill_null("")
    flags = list(map(_BASELINE_FLAGS.get, values.to_pylist()))
    if None in flags:
        reject_value(table, column, flags.index(None), "is not a Boolean. Use true or false.")
    return np.array(flags, bool)


def _select_baseline(names: Array, baseline: Baseline) -> Array:
    """Return a mask of the subgroups that `first`, `start`, `end` and `without` select."""
    # Spreadsheets store a date as a timestamp at midnight.
    indices = {name.removesuffix(" 00:00:00"): index for index, name in enumerate(names)}

    def get_index(requested: str) -> int:
        if (name := to_label(requested)) not in indices:
            message = f"`baseline`: unknown subgroup '{name}'. {suggest_name(requested, indices)}"
            raise ConfigurationError(message, setting="baseline", value=requested)
        return indices[name]

    if (count := baseline.first or len(names)) > len(names):
        message = f"`baseline` must be at most the number of subgroups, {len(names)}, got {count}."
        raise ConfigurationError(message, setting="baseline", value=count)
    start = get_index(baseline.start) if baseline.start else 0
    stop = get_index(baseline.end) + 1 if baseline.end else start + count
    in_baseline = np.zeros(len(names), bool)
    in_baseline[start:stop] = True
    in_baseline[list(map(get_index, baseline.without or ()))] = False
    return in_baseline
