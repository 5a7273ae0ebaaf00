"""Atomic replacement of files and directories."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replace_atomically(path: Path, *, is_locked: bool = False) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` if the block succeeds.

    If a lock excludes other writers (`is_locked`), the temporary name is fixed, so that the next
    run removes the partial output of a killed one.
    """
    temporary = path.with_name(f".partial.{'' if is_locked else f'{os.getpid()}.'}{path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_path(temporary)
    try:
        yield temporary
        if temporary.is_dir():  # a rename cannot replace a non-empty directory
            _remove_path(path)
        temporary.replace(path)
    finally:
        _remove_path(temporary)


def write_atomically(path: Path, content: bytes) -> None:
    with replace_atomically(path) as temporary:
        temporary.write_bytes(content)


def _remove_path(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
