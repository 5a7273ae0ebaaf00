"""Content digests of files, cached until a file's metadata changes."""

import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pusift.core.atomic import write_atomically
from pusift.core.hashing import digest_file
from pusift.core.paths import STATE_DIRECTORY
from pusift.errors import FileAccessError
from pusift.files.prefetch import prefetch_files

_MIN_AGE_NS = 2 * 10**9
"""A younger file is not cached, because it could change again within the timestamp resolution."""


class FileStatCache:
    """A persistent cache of `compute(path)`, keyed by each file's size, times and inode."""

    def __init__(self, cache_file: Path, compute: Callable[[str], Any]) -> None:
        self._cache_file, self._compute = cache_file, compute
        self._entries: dict[str, list[Any]] = {}
        self._is_modified = False
        with suppress(OSError, ValueError):
            self._entries = json.loads(cache_file.read_bytes())

    def get_values(self, paths: Iterable[str]) -> dict[str, Any]:
        values, misses = {}, {}
        for path in paths:
            stat = os.stat(path)  # noqa: PTH116 (a Path is slower than the system call)
            # ctime changes even when mtime is set back.
            key = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
            cached_key, values[path] = self._entries.get(path, (None, None))
            if key != cached_key:
                misses[path] = key, stat.st_ctime_ns
        for path in prefetch_files(misses):
            key, ctime_ns = misses[path]
            values[path] = self._compute(path)
            if time.time_ns() - ctime_ns > _MIN_AGE_NS:
                self._entries[path], self._is_modified = [key, values[path]], True
        return values

    def save_entries(self) -> None:
        if self._is_modified:
            write_atomically(self._cache_file, json.dumps(self._entries).encode())
            self._is_modified = False


def digest_files(paths: Iterable[str | Path], cache_name: str = "files") -> dict[str, str]:
    """Return the digest of each of `paths`, by path."""
    cache = FileStatCache(STATE_DIRECTORY / f"{cache_name}.json", digest_file)
    try:
        digests = cache.get_values(map(str, paths))
    except OSError as error:
        raise FileAccessError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path and its permissions.",
            path=error.filename,
        ) from None
    cache.save_entries()
    return digests
