"""Table files of any format as Arrow tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# The registry names these modules in strings, but code digests follow only import statements.
from pusift.files import delimited, parquet, records, workbooks  # noqa: F401
from pusift.files.archives import open_zipped_table
from pusift.files.footer import drop_footer_rows, has_possible_footer
from pusift.files.formats import FORMATS, TableInput, detect_format, get_extension
from pusift.files.layout import get_layout_metadata, has_blank_rows, mask_blank_rows
from pusift.files.numbers import build_metadata
from pusift.files.partitions import append_partition_columns, find_partitions
from pusift.files.streams import File, get_file_name, open_binary


def read_table(file: File, name: str | None = None, **options: Any) -> pa.Table:
    """Read a delimited, JSON, Parquet or workbook file as an Arrow table.

    The format, compression and encoding are detected. Blank rows, title rows, extra and repeated
    header rows and a footer of totals are dropped.

    Parameters
    ----------
    file : str, Path or binary stream
        The file, optionally compressed or in a zip file of one table.
    name : str, optional
        The name of the file in messages. Its extension is a hint for format detection.
    **options
        `encoding`, `separator`, `quoting`, `skip_rows`, `header`, `header_rows`,
        `keep_repeated_headers`, `footer`, `sheet` and `partition_columns` override what is
        detected, like the study file's keys of the same names.

    Returns
    -------
    pyarrow.Table
        The fields of a delimited file are strings, "" where empty. Other formats keep their types.
        Unnamed columns are called `column_1`, `column_2` and so on, by position.

    Raises
    ------
    pusift.errors.InputError
        If the file is missing, empty, corrupt or over a size limit, or has a malformed row.

    Examples
    --------
    >>> import io
    >>> read_table(io.BytesIO(b"id;size\\na;1,5\\n")).to_pydict()
    {'id': ['a'], 'size': ['1,5']}
    """
    table = concatenate_tables(read_batches(file, name, **options))
    if has_blank_rows(table) and (is_blank := mask_blank_rows(table)) is not None:
        filled_indices = pc.indices_nonzero(pc.invert(is_blank))
        table = table[: filled_indices[-1].as_py() + 1 if len(filled_indices) else 0]
    return drop_footer_rows(table) if options.get("footer") is None else table


def read_batches(
    file: File,
    name: str | None = None,
    *,
    footer: int | None = None,
    partition_columns: bool | None = None,
    root: str | None = None,
    **options: Any,
) -> Iterator[pa.Table]:
    """Yield the rows of `read_table` in one or more batches, without detecting a footer.

    `root` is the path by which the user selected the file, and `options` are fields of
    `TableInput`. In JSON Lines, a later batch may add a column or change the type of one.
    """
    name, metadata = name or get_file_name(file), None
    partitions = find_partitions(name, root, partition_columns)
    with open_binary(file, name) as outer, open_zipped_table(outer, name) as (path, stream):
        opened = TableInput(path, get_extension(path), stream, stream.peek(), **options)
        for batch in _read_file(opened, footer or 0):
            metadata = metadata or build_metadata(batch, name) | get_layout_metadata(batch)
            yield append_partition_columns(batch, partitions).replace_schema_metadata(metadata)


def _read_file(file: TableInput, footer: int) -> Iterator[pa.Table]:
    """Yield the batches of `file` without its last `footer` rows."""
    file_format = detect_format(file, "delimited")
    if not footer:
        yield from file_format.read_file(file)
    elif file_format is FORMATS["delimited"]:  # its footer need not parse as rows of the table
        yield from delimited.read_delimited(file, footer)
    else:
        pending: list[pa.Table] = []
        for batch in file_format.read_file(file):
            table = concatenate_tables([*pending, batch])
            end = max(len(table) - footer, 0)
            pending = [table[end:]]
            yield table[:end]


def stream_table(path: str, **options: Any) -> Iterator[pa.Table]:
    """Yield the rows of `read_table` in batches. Only a likely footer causes a full read."""
    batches = read_batches(path, **options)
    row_count, last = 0, next(batches)
    for batch in filter(len, batches):
        yield last
        row_count, last = row_count + len(last), batch
    if options.get("footer") is None and has_possible_footer(last):
        last = last[: max(len(read_table(path, **options)) - row_count, 0)]
    yield last


def concatenate_tables(tables: Iterable[pa.Table]) -> pa.Table:
    """Concatenate rows. A missing column is null, and one of incompatible types becomes text."""
    tables = list(tables)
    schemas_by_column = defaultdict(list)
    for field in chain.from_iterable({table.schema.remove_metadata() for table in tables}):
        schemas_by_column[field.name].append(pa.schema([field]))
    for column, schemas in schemas_by_column.items():
        try:
            pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException:
            tables = [_cast_to_text(table, column) for table in tables]
    return pa.concat_tables(tables, promote_options="permissive")


def _cast_to_text(table: pa.Table, column: str) -> pa.Table:
    if column not in table.column_names:
        return table
    texts = [None if value is None else str(value) for value in table[column].to_pylist()]
    return table.set_column(table.column_names.index(column), column, pa.array(texts, pa.string()))
