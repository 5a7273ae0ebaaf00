"""Detection of sidecar files, which describe the documents of a directory or archive."""

import io

import pyarrow as pa

from pusift.errors import ColumnError, InputError
from pusift.files.columns import normalize_name
from pusift.files.formats import has_sidecar_name
from pusift.files.header import SAMPLE_ROWS
from pusift.files.tables import read_batches
from pusift.ingest.inputs import DocumentInput

SIDECAR_REASON = "metadata file"

_TEXT_COLUMNS = ("text", "body", "content", "abstract")
_FILE_COLUMNS = set(map(normalize_name, ("file", "filename", "file_name", "path", "file_path")))
_MIN_PROSE_WORDS = 4


def is_sidecar(file: DocumentInput, error: InputError | None = None) -> bool:
    """Return whether the table `file` holds no documents. `error` was raised on reading it."""
    is_named = has_sidecar_name(file.template.id)
    lacks_text_column = isinstance(error, ColumnError) and error.setting == "text"
    if not (is_named or lacks_text_column):
        return False
    if (table := _read_sample(file)) is None:
        return is_named and (lacks_text_column or (bool(error) and file.extension == ".json"))
    names = set(map(normalize_name, table.column_names))
    if any(normalize_name(str(key)) in names for key in file.source.text or _TEXT_COLUMNS):
        return False
    if is_named and (len(table) <= 1 or names & _FILE_COLUMNS):
        return True
    values = (value for column in table.columns for value in column.to_pylist())
    return lacks_text_column and not any(
        isinstance(x, str) and (len(x.split()) >= _MIN_PROSE_WORDS or not x.isascii())
        for x in values
    )


def _read_sample(file: DocumentInput) -> pa.Table | None:
    """Return the first rows of `file` without consuming its stream, or None if that fails."""
    for content in file.head, file.head[: file.head.rfind(b"\n") + 1]:
        try:
            batches = read_batches(
                io.BytesIO(content), file.template.file, **file.source.read_options
            )
            return next(batches)[:SAMPLE_ROWS]
        except InputError:
            continue
    return None
