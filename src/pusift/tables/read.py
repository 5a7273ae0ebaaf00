"""The reader of table data sets."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.errors import ColumnError, ConfigurationError, InsufficientDataError, InvalidValueError
from pusift.files.columns import find_column, get_source_name, reject_value, to_ids, to_labels
from pusift.files.roles import (
    find_role_column,
    get_default_names,
    parse_partition,
    record_role_column,
    require_role_column,
)
from pusift.files.skipped import Skipped, to_skipped_table
from pusift.split.examples import list_labels
from pusift.split.rows import ROW_SCHEMA
from pusift.tables.digests import digest_rows, record_duplicates
from pusift.tables.settings import TableDataset, TableFile
from pusift.tables.sources import build_row_ids, read_table_files
from pusift.tables.type_inference import infer_column_types


def read_table_dataset(
    dataset: TableDataset, files_by_role: Mapping[str, Sequence[TableFile]]
) -> dict[str, Any]:
    """Return the rows, skipped rows, feature columns and excluded columns, by output file."""
    inputs = [
        (table, file, role)
        for role, files in files_by_role.items()
        for file in files
        for table in read_table_files([file])
    ]
    if not any(file.part for _, file, _ in inputs):
        inputs = [(table, _infer_partition(table, file), role) for table, file, role in inputs]
    tables = [table for table, *_ in inputs]
    _resolve_columns(tables, dataset.ignore, "ignore")
    numeric = _resolve_columns(tables, dataset.numeric, "numeric")
    categorical = _resolve_columns(tables, dataset.categorical, "categorical")
    metadata, features = zip(*(_split_metadata(*item, dataset) for item in inputs), strict=True)
    columns, exclusions = infer_column_types(
        features, numeric, categorical, dataset.decimal, dataset.encoding.merge_spellings
    )

    rows = pa.concat_tables(metadata)
    has_label = pc.greater(pc.list_value_length(rows["labels"]), 0)
    # If there is only one distinct label, an empty label means the negative class.
    has_one_class = len({label.casefold() for label in list_labels(rows)}) == 1
    is_used = pc.or_(pc.not_equal(rows["role"], "labeled"), pc.or_(has_label, has_one_class))
    unused = rows.filter(pc.invert(is_used)).select(["file", "id"]).to_pylist()
    rows, columns = rows.filter(is_used), columns.filter(is_used)
    if not len(rows):
        path = get_source_name(tables[0])
        raise InsufficientDataError(f"No row of {path} has a label. Check `label`.", path=path)
    digests = digest_rows(columns, to_labels(rows, "id"), dataset.duplicates)
    record_duplicates(rows, digests, "features")
    rows = rows.append_column("digest", pa.array(digests)).select(ROW_SCHEMA.names).cast(ROW_SCHEMA)
    return {
        "rows.parquet": rows,
        "skipped.parquet": to_skipped_table([Skipped(**row, reason="no label") for row in unused]),
        "columns.parquet": columns,
        "excluded_columns.json": exclusions,
    }


def _infer_partition(table: pa.Table, file: TableFile) -> TableFile:
    """Return `file` with the partition that its name contains, as in train.csv."""
    return file.model_copy(update={"part": parse_partition(PurePath(get_source_name(table)).name)})


def _resolve_columns(tables: list[pa.Table], requested: list[str] | None, setting: str) -> set[str]:
    """Return the names of the `requested` columns. Raises `ColumnError` if no table has one."""
    names: set[str] = set()
    for name in requested or ():
        matches = {match for table in tables if (match := _find_optional_column(table, name))}
        names |= matches or {find_column(tables[0], name, setting=setting)}
    return names


def _find_optional_column(table: pa.Table, requested: str | None) -> str | None:
    """Return None, instead of raising, if no column or several columns match `requested`."""
    try:
        return find_column(table, requested, setting="", required=False)
    except ColumnError:
        return None


def _split_metadata(
    table: pa.Table, file: TableFile, role: str, dataset: TableDataset
) -> tuple[pa.Table, pa.Table]:
    """Split `table` into metadata (id, labels, partition, group) and candidate features."""
    row_count, path = len(table), get_source_name(table)
    if not row_count:
        raise InsufficientDataError(f"{path} has no rows. Remove it from the study.", path=path)
    id_column = find_role_column(table, "table", "id", dataset.id)
    group_column = find_role_column(table, "table", "group", dataset.group)
    part_column, partitions = _read_partitions(table, dataset.part)
    ids, nulls = build_row_ids(table, id_column), pa.nulls(row_count, pa.string())
    # Even if it is not used, the label column is dropped, because it would leak the true class.
    label_column, labels = _find_optional_column(table, dataset.label), nulls
    if file.labels:
        requested = None if label_column else dataset.label
        labels = _read_label_file(file.prepend_archive(file.labels), requested, ids, id_column)
    elif role == "labeled":
        label_column = require_role_column(table, "table", "label", dataset.label)
        labels = to_labels(table, label_column)
    metadata = {
        "file": pa.repeat(path, row_count),
        "id": ids,
        "role": pa.repeat(role, row_count),
        "labels": _to_label_lists(labels),
        "part": partitions if part_column else nulls.fill_null(file.part),
        "group": to_labels(table, group_column) if group_column else nulls,
        "time": pa.nulls(row_count, pa.float64()),
    }
    dropped = {id_column, group_column, part_column, label_column}
    dropped |= {_find_optional_column(table, name) for name in dataset.ignore or ()}
    return pa.table(metadata), table.drop_columns(list(dropped - {None}))


def _read_label_file(
    path: str, requested: str | None, ids: pa.Array, id_column: str | None
) -> pa.Array:
    """Return a label for each of `ids`. Join on `id_column` if both files have it, else by row."""
    table, *others = read_table_files([TableFile(path=path)])
    if others:
        raise ConfigurationError(
            f"`labels` must name one table, but {path} has several.", path=path
        )
    key_column = _find_optional_column(table, id_column or "id")
    candidates = [name for name in table.column_names if name != key_column]
    if len(candidates) != 1:
        candidates = [require_role_column(table, "table", "label", requested)]
    labels = to_labels(table, candidates[0])
    if key_column and id_column:
        # If no id is equal as typed, one file may have 7.0 for the other's 7.
        exact = pc.index_in(ids, to_ids(table, key_column))
        equivalent = pc.index_in(
            to_labels(pa.table({"id": ids}), "id"), to_labels(table, key_column)
        )
        return labels.take(pc.coalesce(exact, equivalent))
    if len(labels) != len(ids):
        raise InvalidValueError(
            f"{path} has {len(labels):,} labels, but its data file has {len(ids):,} rows. "
            "Provide one label per row, or an `id` column in both files.",
            path=path,
        )
    return labels


def _to_label_lists(labels: pa.Array) -> pa.Array:
    """Return a list of labels for each row, which is empty where `labels` is null."""
    if pa.types.is_list(labels.type):
        return labels.fill_null([])
    offsets = np.r_[0, np.cumsum(labels.is_valid().to_numpy(zero_copy_only=False))]
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), labels.drop_null())


def _read_partitions(table: pa.Table, requested: str | None) -> tuple[str | None, pa.Array | None]:
    """Return the name of the partition column and its parsed values, or (None, None).

    A column that only has a default name stays a feature unless all its values are partitions.
    """
    requested = find_column(table, requested, setting="part", required=False)
    defaults = (_find_optional_column(table, name) for name in get_default_names("table", "part"))
    for column in [requested] if requested else filter(None, defaults):
        encoded = to_labels(table, column).dictionary_encode()
        levels = [parse_partition(value, strict=True) for value in encoded.dictionary.to_pylist()]
        partitions = pa.array(levels, pa.string()).take(encoded.indices)
        if not partitions.null_count:
            if not requested:
                record_role_column(table, "part", column)
            return column, partitions
        if requested:
            problem = "is not `train`, `validation` or `test`. Correct it, or remove `part`."
            reject_value(table, column, pc.index(partitions.is_null(), True).as_py(), problem)
    return None, None
