"""File discovery for paths and globs. It runs during planning, so it opens no file."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import translate
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from pusift.core.paths import COMPLETION_RECORDS
from pusift.errors import FileAccessError, suggest_name

_IGNORED_NAME = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|(?:__MACOSX|Thumbs\.db|ehthumbs\.db|desktop\.ini|\$RECYCLE\.BIN"
    r"|System Volume Information|@eaDir|__pycache__|Icon\r|[^/]*:Zone\.Identifier"
    r"|(?-i:_SUCCESS|_temporary|_(?:started|committed)_\w+)|[^/]*\.crc)(?:/|$)"
    r"|_(?:common_)?metadata$)",
    re.IGNORECASE,
)
_ARCHIVE_EXTENSION = re.compile(r"(?i)\.(?:zip|tgz|tbz2?|txz|tar(?:\.(?:gz|bz2|xz|zst))?)$")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Location(NamedTuple):
    """A path, split after its longest prefix that exists."""

    root: str
    """The existing file or directory. Ids and directory levels are relative to it."""
    pattern: str | None = None
    """The remainder of the path: a glob, or a path within an archive."""


class PathFilter:
    """Selects the names below a root that match both `pattern` and one of the globs `files`."""

    def __init__(self, pattern: str | None, files: Sequence[str] | None = None) -> None:
        self._components = pattern.split("/") if pattern else []
        any_file = files and "|".join(f"(?:.*/)?{_translate_glob(glob)}" for glob in files)
        self._regexes = [
            re.compile(r) for r in (pattern and _translate_glob(pattern), any_file) if r
        ]

    def matches_name(self, name: str) -> bool:
        """Return whether `name`, or a directory above it, matches."""
        return all(regex.match(name) for regex in self._regexes)

    def should_open(self, name: str) -> bool:
        """Return whether the file `name` matches, or is an archive that can contain a match."""
        return self.matches_name(name) or (
            has_archive_extension(name) and self.can_contain_match(name)
        )

    def can_contain_match(self, name: str) -> bool:
        """Return whether a file below the directory or archive `name` can match."""
        for component, glob in zip(name.split("/"), self._components, strict=False):
            if glob == "**":
                break
            if component != glob and not re.match(translate(glob), component):
                return False
        return True


def resolve_location(path: str) -> Location:
    """Expand `~` and split `path`. Raises `FileAccessError` if a literal component is missing."""
    expanded = Path(path).expanduser()
    root = next((prefix for prefix in (expanded, *expanded.parents) if prefix.exists()), expanded)
    if root == expanded:
        return Location(str(root))
    remainder = expanded.relative_to(root)
    if root.is_dir() and not re.search(r"[*?[]", name := remainder.parts[0]):
        choices = [entry.name for entry in root.iterdir()] or ["(empty directory)"]
        raise FileAccessError(
            f"{root / name} does not exist (working directory: {Path.cwd()}). "
            + suggest_name(name, choices, max_listed=10),
            path=root / name,
        )
    return Location(str(root), remainder.as_posix())


def list_files(location: Location, files: Sequence[str] | None = None) -> dict[str, int]:
    """Return the size of each selected file by its name below the root, or "" for a root file."""
    if not (root := Path(location.root)).is_dir():
        return {"": root.stat().st_size}
    try:
        sizes = dict(_walk_directory(location.root, "", PathFilter(location.pattern, files), ()))
    except OSError as error:
        message = f"Cannot read {error.filename}: {error.strerror}."
        raise FileAccessError(message, path=error.filename) from None
    if not (sizes := {name: sizes[name] for name in _exclude_study_output(root, sizes)}):
        path = root / (location.pattern or "")
        raise FileAccessError(
            f"No file matches {path}{f' and {files}' if files else ''}.", path=path
        )
    return sizes


def find_files(path: str) -> list[str]:
    """Expand a directory or glob into sorted paths that each name, or lead into, one file.

    Any other path keeps its spelling, because row ids contain it. Unlike `list_files`, a glob
    does not select the content of a directory that it matches, and `**` does not enter archives.
    """
    root, pattern = location = resolve_location(path)
    if not Path(root).is_dir():
        return [os.path.expanduser(path)]  # noqa: PTH111 (Path would normalize the spelling)
    names: Iterable[str] = list_files(location)
    if pattern and "**" not in pattern:
        globs = pattern.split("/")
        depths = {name: name.count("/") + 1 for name in names}
        names = ["/".join([name, *globs[n:]]) for name, n in depths.items() if n <= len(globs)]
    paths = sorted(
        str(Path(root, name)) for name in filter(PathFilter(pattern).matches_name, names)
    )
    if not paths:
        raise FileAccessError(f"No file matches {path}.", path=path)
    return paths


def _exclude_study_output(root: Path, names: Iterable[str]) -> Iterable[str]:
    """Drop the study's results and logs from `names`, which a glob such as **/*.csv would match."""
    if not (COMPLETION_RECORDS.exists() and Path.cwd().is_relative_to(root.resolve())):
        return names
    prefix = re.escape(f"{Path.cwd().relative_to(root.resolve())}/".removeprefix("./"))
    return filterfalse(re.compile(rf"{prefix}(results/|logs/.*\.log$)").match, names)


def is_ignored_file(name: str) -> bool:
    """Return whether `name` is hidden, or is metadata of a system, an editor or Spark."""
    return _IGNORED_NAME.search(name) is not None


def has_archive_extension(name: str) -> bool:
    return _ARCHIVE_EXTENSION.search(name) is not None


def strip_archive_extension(name: str) -> str:
    return _ARCHIVE_EXTENSION.sub("", name)


def join_path(root: str, name: str) -> str:
    return f"{root}/{name}" if name else root


def _translate_glob(glob: str) -> str:
    """Translate `glob` into a regular expression. Only ** matches across directories."""

    def translate_token(token: re.Match[str]) -> str:
        if len(token[0]) > 2 and token[0][0] == "[":
            return f"(?:{token[0].replace('[!', '[^', 1)}|{re.escape(token[0])})"
        return _WILDCARDS.get(token[0]) or re.escape(token[0])

    return re.sub(r"\*\*/?|\[[\w!-]+\]|.", translate_token, glob.strip("/")) + "(?:/|$)"


def _walk_directory(
    directory: str, prefix: str, path_filter: PathFilter, ancestors: tuple[str, ...]
) -> Iterator[tuple[str, int]]:
    if (real_path := os.path.realpath(directory)) in ancestors:  # a symbolic link cycle
        return
    for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
        name = prefix + entry.name
        if is_ignored_file(entry.name):
            continue
        if entry.is_dir():
            if path_filter.can_contain_match(name):
                yield from _walk_directory(
                    entry.path, f"{name}/", path_filter, (*ancestors, real_path)
                )
        elif path_filter.should_open(name):
            size = entry.stat().st_size  # raises for a broken link
            if entry.is_file():
                yield name, size
