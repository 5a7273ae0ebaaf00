"""Parquet tables and NumPy archives, each marked with its format version."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from pusift.core.matrix import Matrix
from pusift.core.spreadsheet import write_csv
from pusift.errors import FormatVersionError

FORMAT_VERSION = 1
_VERSION_KEY = "pusift_format"
_CSR_ATTRIBUTES = ("data", "indices", "indptr", "shape")
_CSV_BATCH_ROWS = 2000


def open_table_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    metadata = {**(schema.metadata or {}), _VERSION_KEY: str(FORMAT_VERSION)}
    # Most columns hold distinct values, for which dictionary encoding doubles the time.
    return pq.ParquetWriter(
        path, schema.with_metadata(metadata), compression="lz4", use_dictionary=False
    )


def write_table(path: Path, table: pa.Table | Mapping[str, Any]) -> None:
    table = pa.table(table) if isinstance(table, Mapping) else table
    with open_table_writer(path, table.schema) as writer:
        writer.write_table(table)


def open_table(path: Path) -> pq.ParquetFile:
    file = pq.ParquetFile(path)
    metadata = file.schema_arrow.metadata or {}
    check_format_version(path, int(metadata.get(_VERSION_KEY.encode(), FORMAT_VERSION)))
    return file


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with open_table(path) as file:
        return file.read(columns)


def write_arrays(path: Path, arrays: Mapping[str, Matrix | None]) -> None:
    """Write dense and CSR arrays by name, without pickling. None values are omitted."""
    entries: dict[str, Any] = {_VERSION_KEY: FORMAT_VERSION}
    for name, array in arrays.items():
        if isinstance(array, sparse.csr_array):
            entries |= {f"{name}:{key}": getattr(array, key) for key in _CSR_ATTRIBUTES}
        elif array is not None:
            entries[name] = array
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **entries)


def read_arrays(path: Path, names: Sequence[str] | None = None) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as stored:
        check_format_version(path, int(stored[_VERSION_KEY]))
        if names is None:
            names = sorted({key.partition(":")[0] for key in stored} - {_VERSION_KEY})
        return {name: stored[name] if name in stored else _read_csr(stored, name) for name in names}


def write_file(path: Path, content: Any) -> None:
    """Write by file extension: a table as .parquet or .csv, arrays as .npz, else JSON."""
    if path.suffix == ".csv":
        batches = (batch.to_pydict().values() for batch in content.to_batches(_CSV_BATCH_ROWS))
        write_csv(path, content.column_names, (r for b in batches for r in zip(*b, strict=True)))
    elif writer := {".parquet": write_table, ".npz": write_arrays}.get(path.suffix):
        writer(path, content)
    else:
        path.write_text(json.dumps(content, indent=1))


def check_format_version(path: Path, version: int, max_version: int = FORMAT_VERSION) -> None:
    if version > max_version:
        raise FormatVersionError(
            f"{path} has format version {version}, and this pusift reads up to {max_version}. "
            "Upgrade pusift to open it.",
            path=path,
            value=version,
        )


@cache
def initialize_arrow() -> None:
    """Load the modules that Arrow imports lazily when it first builds and writes a table."""
    pq.write_table(pa.table({"name": [""], "number": np.zeros(1)}), pa.BufferOutputStream())


def _read_csr(stored: Any, name: str) -> sparse.csr_array:
    *arrays, shape = (stored[f"{name}:{key}"] for key in _CSR_ATTRIBUTES)
    return sparse.csr_array(tuple(arrays), shape=tuple(shape))
