"""The input files of a table, series, panel or process data set. Planning opens no archive."""

from collections.abc import Iterable

from pusift.cache.file_digest import digest_files
from pusift.files.discovery import find_files, resolve_location
from pusift.tables.settings import TableFile


def list_table_files(entries: Iterable[TableFile | str]) -> list[TableFile]:
    """Expand directories and globs, so that each returned entry names or leads into one file."""
    files = (TableFile(path=entry) if isinstance(entry, str) else entry for entry in entries)
    return [
        file.model_copy(update={"path": path})
        for file in files
        for path in ([file.path] if file.archive else find_files(file.path))
    ]


def digest_inputs(files: Iterable[TableFile]) -> dict[str, str]:
    """Return the digest of each file on disk that reading `files` opens."""
    paths = (f.prepend_archive(path) for f in files for path in (f.path, f.labels) if path)
    return digest_files(resolve_location(file).root for path in paths for file in find_files(path))
