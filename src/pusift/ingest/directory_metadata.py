"""Labels, partitions and groups from the directories above a document."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import TypeAlias

from pusift.files.discovery import has_archive_extension, strip_archive_extension
from pusift.files.roles import parse_partition
from pusift.ingest.settings import Source

Metadata: TypeAlias = tuple[tuple[str, ...], str | None, str | None]
"""The `labels`, `part` and `group` of a document."""


def detect_label_level(names: Iterable[str]) -> int | None:
    """Return the first level, from 1, whose directories differ and are not just train and test."""
    parents = {name if has_archive_extension(name) else name.rpartition("/")[0] for name in names}
    paths = [_split_directories(f"{parent}/") for parent in parents if parent]
    for level, directories in enumerate(zip_longest(*paths), start=1):
        distinct = set(directories) - {None}
        if len(distinct) > 1 and set(map(parse_partition, distinct)) != {"train", "test"}:
            return level
    return None


def make_metadata_parser(source: Source, root: str) -> Callable[[str, int | None], Metadata]:
    """Return a cached function of a directory below `root`, ending in "/", and the label level."""
    root_name = strip_archive_extension(Path(root).absolute().name)

    @lru_cache(maxsize=1024)
    def parse_metadata(parent: str, level: int | None) -> Metadata:
        directories = _split_directories(parent)
        label = _get_directory(directories, source.label or level)
        candidates = [root_name, *(name for name in directories if name != label)]
        if source.part is not None:
            candidates = [_get_directory(directories, source.part) or ""]
        part = next(filter(None, map(parse_partition, reversed(candidates))), None)
        return (label,) if label else (), part, _get_directory(directories, source.group)

    return parse_metadata


def _split_directories(name: str) -> list[str]:
    """Return the directories above `name`. An archive counts as one, without its extension."""
    return list(map(strip_archive_extension, name.split("/")[:-1]))


def _get_directory(directories: Sequence[str], level: int | str | None) -> str | None:
    """Return the directory at an integer `level`: 1 is the top, and -1 the document's parent."""
    if isinstance(level, int) and 0 < abs(level) <= len(directories):
        return directories[level - (level > 0)]
    return None
