"""Detection of whether input files hold documents or a table of features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pusift.errors import ConfigurationError, InputError, InsufficientDataError
from pusift.files.discovery import join_path, list_files, resolve_location
from pusift.files.settings import ReadOptions

if TYPE_CHECKING:
    import pyarrow as pa

_TEXT_NAMES = {"text", "body", "content", "document", "abstract", "html"}
_SAMPLE_ROWS = 200


def detect_kind(sources: Sequence[Mapping[str, Any]], ignored_columns: Sequence[str]) -> str:
    """Return "text" or "table". All `sources` must be of the same kind."""
    kinds = {_detect_source_kind(s, ignored_columns): s.get("path", s) for s in sources}
    if len(kinds) > 1:
        raise ConfigurationError(
            f"{kinds['text']} was detected as text, and {kinds['table']} as a table of features. "
            "Use one kind of data, or set --kind.",
            setting="kind",
        )
    return next(iter(kinds))


def _detect_source_kind(source: Mapping[str, Any], ignored_columns: Sequence[str]) -> str:
    if "path" not in source or source.keys() & {"text", "format", "files", "strip"}:
        return "text"
    from pusift.files.formats import has_sidecar_name, is_table_name, match_signature
    from pusift.files.streams import open_binary
    from pusift.files.tables import read_batches

    location = resolve_location(str(source["path"]))
    files = [join_path(location.root, name) for name in list_files(location, None)]
    has_table_extensions = all(map(is_table_name, files))
    if not has_table_extensions and Path(location.root).is_dir():
        return "text"
    files.sort(key=has_sidecar_name)
    first = next((file for file in files if Path(file).stat().st_size), files[0])
    with open_binary(first) as stream:
        if match_signature(stream.peek()):
            return "text"
    try:
        options = {key: source.get(key) for key in ReadOptions.model_fields}
        table = next(read_batches(first, **options))[:_SAMPLE_ROWS]
    except InputError:
        if has_table_extensions:
            raise
        return "text"
    if not has_table_extensions:
        return "table" if _is_numeric_grid(table) else "text"
    return _detect_from_columns(table, first, ignored_columns)


def _is_numeric_grid(table: pa.Table) -> bool:
    """Return whether `table` has several columns, mostly of numbers and one-letter codes."""
    from pusift.files.header import is_numeric_value

    values = [str(value) for column in table.columns for value in column.to_pylist()]
    count = sum(len(x) == 1 or (is_numeric_value(x) and ":" not in x) for x in values)
    return table.num_columns > 1 and 2 * count > len(values)


def _detect_from_columns(table: pa.Table, file: str, ignored_columns: Sequence[str]) -> str:
    from pusift.files.columns import normalize_name
    from pusift.ingest.text_columns import has_document_columns

    if not len(table):
        raise InsufficientDataError(f"{file} has no rows. Check the file.", path=file)
    ignored = set(map(normalize_name, ignored_columns))
    keys = {n: normalize_name(n) for n in table.column_names if normalize_name(n) not in ignored}
    if has_document_columns(list(keys)):
        return "text"
    text_columns = [name for name in keys if _is_text_column(table[name].to_pylist(), keys[name])]
    if not text_columns:
        return "table"
    others = table.select([name for name in keys if name not in text_columns])
    if _TEXT_NAMES & set(map(keys.get, text_columns)) or not _has_numeric_feature(others):
        return "text"
    raise ConfigurationError(
        f"{file} has both text and numeric columns. Pass --text '{text_columns[0]}' to learn from "
        "the text, or --kind table to learn from the other columns.",
        path=file,
        column=text_columns[0],
        setting="kind",
    )


def _has_numeric_feature(table: pa.Table) -> bool:
    if not table.num_columns:  # which spares the import
        return False
    from pusift.tables.type_inference import infer_column_types

    try:
        return "double" in infer_column_types([table])[0].schema.types
    except InputError:  # all columns are identifiers, labels or times
        return False


def _is_text_column(values: list[Any], normalized_name: str) -> bool:
    """A column with one of `_TEXT_NAMES` needs only to be non-numeric, and any other prose."""
    from pusift.files.columns import is_prose

    if normalized_name not in _TEXT_NAMES:
        return is_prose(values)
    return not any(values) or any(isinstance(x, str) and any(map(str.isalpha, x)) for x in values)
