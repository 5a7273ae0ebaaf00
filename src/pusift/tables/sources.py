"""Reading `TableFile` entries as streams or as Arrow tables, and the ids of their rows."""

from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.files.archives import iter_files
from pusift.files.columns import get_source_name, to_ids
from pusift.files.discovery import (
    PathFilter,
    has_archive_extension,
    join_path,
    list_files,
    resolve_location,
)
from pusift.files.streams import open_seekable
from pusift.files.tables import read_table, stream_table
from pusift.tables.settings import TableFile


def iter_table_streams(files: Iterable[TableFile]) -> Iterator[tuple[str, BufferedReader]]:
    """Yield the path and the decompressed stream of each file or archive member in `files`.

    A stream is valid until the iterator advances. Members come in their archive's order.
    """
    for file in files:
        yield from iter_files(file.prepend_archive(file.path))


def read_table_files(files: Iterable[TableFile]) -> list[pa.Table]:
    """Read each file or archive member in `files`. The members of an archive are sorted by path."""
    tables = []
    for file in files:
        streams = iter_table_streams([file])
        members = (read_table(stream, name, **file.read_options) for name, stream in streams)
        tables += sorted(members, key=get_source_name)
    return tables


def stream_table_files(file: TableFile) -> Iterator[tuple[int, pa.Table]]:
    """Yield the batches of each table that `file` selects, with their row offsets in that table."""
    for path, name in _iter_reopenable_files(file.prepend_archive(file.path)):
        row_offset = 0
        for batch in stream_table(path, name=name, **file.read_options):
            yield row_offset, batch
            row_offset += len(batch)


def _iter_reopenable_files(source: str) -> Iterator[tuple[str, str]]:
    """Yield a path on disk and the name of each file in `source`. Members get a temporary copy.

    The names and their order determine the row ids of `predict`, and follow those of text.
    """
    root, pattern = location = resolve_location(source)
    for relative_path in list_files(location):
        path = join_path(root, relative_path or pattern or "")
        if Path(path).exists() and not has_archive_extension(path):
            yield path, path  # without opening it, because it may be a pipe
            continue
        for name, stream in iter_files(path):
            if name == path or PathFilter(pattern).matches_name(name.removeprefix(f"{root}/")):
                with open_seekable(stream) as copy:
                    yield copy.name, name


def build_row_ids(table: pa.Table, id_column: str | None, row_offset: int = 0) -> pa.Array:
    """Return the values of `id_column`, or else path:row, with rows from `row_offset` + 1."""
    row_numbers = pa.array(np.arange(len(table)) + row_offset + 1).cast(pa.string())
    default_ids = pc.binary_join_element_wise(get_source_name(table), row_numbers, ":")
    return pc.coalesce(to_ids(table, id_column), default_ids) if id_column else default_ids
