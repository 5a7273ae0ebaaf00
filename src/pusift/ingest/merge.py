"""Validation and merging of the shards of a text data set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.storage import open_table, read_table
from pusift.errors import ConfigurationError, InsufficientDataError
from pusift.ingest.documents import make_unique_id, normalize_label
from pusift.ingest.duplicates import resolve_duplicates
from pusift.split.examples import list_labels
from pusift.split.rows import ROW_SCHEMA

_REMEDIES = {
    "no label": ("label", "the label column or directory level, or use one directory per class"),
    "no group": ("group", "a column or directory level that the documents have"),
    "metadata file": ("format", "table, if such a file holds the documents"),
    "too large": ("max_megabytes", "a larger value, or set `format` if a file has many documents"),
}
"""The `setting` and `expected` of the error, by the reason why documents were skipped."""


def check_sources(
    sources: Sequence[str], documents: Sequence[Path], skipped: Sequence[Path]
) -> None:
    """Raise an `InputError` if one of `sources` has no document. All three are indexed by shard."""
    shards = list(zip(sources, documents, skipped, strict=True))
    nonempty = {source for source, path, _ in shards if open_table(path).num_row_groups}
    if empty := next((source for source in sources if source not in nonempty), None):
        tables = (read_table(path) for source, _, path in shards if source == empty)
        reasons = Counter(reason for table in tables for reason in table["reason"].to_pylist())
        summary = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
        setting, expected = next(filter(None, map(_REMEDIES.get, reasons)), (None, None))
        message = f"{empty} has no usable documents{summary and f' ({summary})'}."
        raise InsufficientDataError(message, path=empty, setting=setting, expected=expected)


def check_classes(
    sources: Sequence[str], classes: Sequence[Sequence[str]], documents: Sequence[Path]
) -> None:
    """Raise if one of a source's `classes` has no document in any of that source's shards."""
    shards = [shard for shard in zip(sources, classes, documents, strict=True) if shard[1]]
    present = {
        (source, normalize_label(label))
        for source, _, path in shards
        for label in list_labels(read_table(path, ["labels"]))
    }
    for source, names, _ in shards:
        for name in names:
            if (source, normalize_label(name)) not in present:
                message = f"{source} has no document of the class '{name}'. Check `classes`."
                raise ConfigurationError(message, path=source, setting="classes", value=name)


def merge_rows(documents: Sequence[Path], duplicates: str = "merge") -> pa.Table:
    """Concatenate the shards `documents` as a table of `ROW_SCHEMA` with unique ids per role."""
    columns = [*ROW_SCHEMA.names, "file", "counted"]
    rows = pa.concat_tables(read_table(path, columns) for path in documents)
    if len(pc.unique(rows["counted"])) > 1:
        counts, text = (rows["file"][pc.index(rows["counted"], x).as_py()] for x in (True, False))
        message = f"Cannot combine the precomputed counts in {counts} with the text in {text}."
        remedy = "Use one of the two, or set `files` or `format`."
        raise ConfigurationError(f"{message} {remedy}", path=str(counts))
    if len(pc.unique(rows["id"])) < len(rows):
        rows = rows.set_column(0, "id", _deduplicate_ids(rows))
    if rows["group"].null_count < len(rows):
        rows = rows.set_column(ROW_SCHEMA.get_field_index("group"), "group", _align_groups(rows))
    return resolve_duplicates(rows, duplicates).select(ROW_SCHEMA.names)


def _align_groups(rows: pa.Table) -> pa.ChunkedArray:
    """Give duplicate documents their smallest group, so that splits do not depend on row order."""
    ordered = rows.select(["digest", "group"]).sort_by("group")
    return ordered["group"].take(pc.index_in(rows["digest"], ordered["digest"].combine_chunks()))


def _deduplicate_ids(rows: pa.Table) -> pa.Array:
    """Make ids unique within each role, in file name order so that sharding has no effect."""
    ids, files, roles = (rows[name].to_pylist() for name in ("id", "file", "role"))
    counts_by_role: dict[str, dict[str, int]] = defaultdict(dict)
    for i in pc.sort_indices(rows["file"]).to_pylist():
        ids[i] = make_unique_id(files[i], ids[i], counts_by_role[roles[i]])
    return pa.array(ids, pa.string())
