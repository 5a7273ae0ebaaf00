"""Streams of input files and of the members of zip and tar archives, without extraction."""

import io
import posixpath
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from os.path import getsize
from typing import IO, Any, NamedTuple

from pusift.errors import CorruptFileError, FileAccessError, LimitExceededError, suggest_name
from pusift.files.discovery import (
    Location,
    PathFilter,
    find_files,
    is_ignored_file,
    join_path,
    resolve_location,
)
from pusift.files.formats import is_table_name
from pusift.files.streams import (
    check_expansion,
    decode_file_name,
    make_corrupt_file_error,
    open_binary,
    open_seekable,
)

MAX_NESTING_DEPTH = 3

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}
"""Word, Excel and OpenDocument files are zip files that contain one of these."""
_ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


class WalkedFile(NamedTuple):
    path: str
    """The path for messages. For a broken link, that of its archive."""
    name: str
    """The path below the root, or "" for the root itself."""
    stream: io.BufferedReader | None
    """The decompressed content, or None for a link whose target is not in the archive."""
    label_level: int | None


class _Member(NamedTuple):
    name: str
    size: int
    stream: IO[bytes] | None


def iter_files(path: str) -> Iterator[tuple[str, io.BufferedReader]]:
    """Yield the path and the decompressed stream of each file that `path` selects.

    `path` is a file, directory, glob or archive, or leads into an archive. A stream is valid until
    the iterator advances. A workbook, or a zip file that contains one table, counts as one file.
    """
    for file in find_files(path):
        root, pattern = location = resolve_location(file)
        if not pattern and len(_filter_tables(_list_zip_members(root))) == 1:
            with open_binary(file) as stream:
                yield file, stream
            continue
        is_empty = True
        for walked in FileWalker(location).walk_file(""):
            if not walked.stream:
                message = f"{walked.name} in {walked.path} is a link to a missing file."
                raise FileAccessError(message, path=walked.path)
            is_empty, is_exact_match = False, walked.name in ("", pattern)
            yield file if is_exact_match else walked.path, walked.stream
            if is_exact_match:
                break
        if is_empty:
            names = [member.name for member in _iter_members(root, root)] or ["(empty archive)"]
            message = f"No file matches {file}. {suggest_name(pattern or '', names)}"
            raise FileAccessError(message, path=file)


class FileWalker:
    """Opens the files below the root of `location`, and descends into archives.

    `files` are globs that restrict the selection. `detect_label_level`, if given, receives the
    member names of each archive for which no label level is known.
    """

    def __init__(
        self,
        location: Location,
        files: Sequence[str] | None = None,
        detect_label_level: Callable[[Iterable[str]], int | None] | None = None,
    ) -> None:
        self._location, self._filter = location, PathFilter(location.pattern, files)
        self._detect_label_level = detect_label_level
        self._get_size = lru_cache(maxsize=1)(getsize)

    def walk_file(self, name: str, label_level: int | None = None) -> Iterator[WalkedFile]:
        """Yield the file `name` below the root or, if it is an archive, its selected members."""
        self._disk_path, self._expanded_size = join_path(self._location.root, name), 0
        return self._walk_stream(self._disk_path, name, label_level, 0)

    def add_expanded_bytes(self, size: int) -> None:
        """Count `size` against one limit per file on disk, so that nesting cannot multiply it."""
        self._expanded_size += size
        check_expansion(self._disk_path, self._get_size(self._disk_path), self._expanded_size)

    def _walk_stream(
        self, file: str | IO[bytes], name: str, label_level: int | None, depth: int
    ) -> Iterator[WalkedFile]:
        path = decode_file_name(join_path(self._location.root, name))
        with open_binary(file, path) as stream:
            # Old tar files have no signature, but a path that leads into a file implies an archive.
            is_entered = not name and self._location.pattern
            if is_entered or (is_archive(stream.peek()) and not is_table_name(path)):
                with open_seekable(stream) if depth else nullcontext() as copy:
                    archive = copy.name if copy else self._disk_path
                    yield from self._walk_archive(archive, path, name, label_level, depth)
            elif self._filter.matches_name(name):
                yield WalkedFile(path, name, stream, label_level)
            if depth:
                self.add_expanded_bytes(getattr(stream.raw, "byte_count", 0))

    def _walk_archive(
        self, archive: str, path: str, name: str, label_level: int | None, depth: int
    ) -> Iterator[WalkedFile]:
        if depth >= MAX_NESTING_DEPTH:
            message = f"{path} is nested in {depth} archives. Extract the outer archives."
            raise LimitExceededError(message, path=path)
        if _OFFICE_MEMBERS.intersection(_list_zip_members(archive)):
            with open_binary(archive, path) as stream:
                yield WalkedFile(path, name, stream, label_level)
            return

        def iter_selected_members() -> Iterator[_Member]:
            for member in _iter_members(archive, path):
                if self._filter.should_open(member_name := f"{name}/{member.name}".lstrip("/")):
                    yield _Member(member_name, member.size, member.stream)

        if label_level is None and self._detect_label_level:
            label_level = self._detect_label_level(m.name for m in iter_selected_members())
        for member in iter_selected_members():
            self.add_expanded_bytes(member.size)
            if member.stream:
                yield from self._walk_stream(member.stream, member.name, label_level, depth + 1)
            else:
                yield WalkedFile(path, member.name, None, label_level)


def is_archive(head: bytes) -> bool:
    """Return whether `head` has a zip or tar signature."""
    return head.startswith(_ZIP_SIGNATURES) or head[257:262] == b"ustar"


@contextmanager
def open_zipped_table(
    stream: io.BufferedReader, name: str
) -> Iterator[tuple[str, io.BufferedReader]]:
    """Yield the name and stream of the only table in a zip file. Other files pass through."""
    if not stream.peek().startswith(_ZIP_SIGNATURES):
        yield name, stream
        return
    with open_seekable(stream) as file, _translate_errors(name), zipfile.ZipFile(file) as archive:
        check_expansion(name, file.seek(0, io.SEEK_END), sum(e.file_size for e in archive.filelist))
        if _OFFICE_MEMBERS.intersection(archive.namelist()):
            file.seek(0)
            yield name, file
        elif len(tables := _filter_tables(archive.namelist())) == 1:
            entry = archive.getinfo(tables[0])
            with open_binary(_open_zip_member(archive, entry, name), name) as table:
                yield f"{name}/{tables[0]}", table
        else:
            message = f"Expected one table in {name}, found {len(tables)}. Extract the archive."
            raise CorruptFileError(message, path=name)


def _filter_tables(names: Iterable[str]) -> list[str]:
    return [name for name in names if is_table_name(name) and not is_ignored_file(name)]


def _list_zip_members(file: str) -> list[str]:
    """Return the member names, or an empty list if `file` is not a readable zip file."""
    with suppress(*_ARCHIVE_ERRORS, OSError):
        if _is_zip_file(file):
            with zipfile.ZipFile(file) as archive:
                return archive.namelist()
    return []


def _is_zip_file(file: str) -> bool:
    with io.FileIO(file) as stream:
        return stream.read(4) in _ZIP_SIGNATURES


@contextmanager
def _translate_errors(path: str) -> Iterator[None]:
    try:
        yield
    except _ARCHIVE_ERRORS as error:
        raise make_corrupt_file_error(path, "a zip or tar archive", error) from None


def _iter_members(file: str, path: str) -> Iterator[_Member]:
    """Yield the members of the archive `file` that are not ignored. Messages name it as `path`."""
    with _translate_errors(path):
        members = (_iter_zip_members if _is_zip_file(file) else _iter_tar_members)(file, path)
        yield from (member for member in members if not is_ignored_file(member.name))


def _iter_zip_members(file: str, path: str) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            if not (name := entry.filename.replace("\\", "/")).endswith("/"):
                with _open_zip_member(archive, entry, path) as stream:
                    yield _Member(_normalize_member_name(name), entry.file_size, stream)


def _open_zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: str) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise FileAccessError(f"{path} is encrypted. Extract it with its password.", path=path)
    if entry.header_offset < 0:  # zipfile would fail with an OSError from seek
        raise zipfile.BadZipFile("invalid member offset")
    return archive.open(entry)


def _iter_tar_members(file: str, path: str) -> Iterator[_Member]:
    """Yield the regular files and then, in a second pass, the links with their targets' content."""
    links_by_target = defaultdict(list)
    for entry, stream in _iter_tar_entries(file, path):
        if stream:
            yield _Member(entry.name, entry.size, stream)
        elif entry.islnk() or entry.issym():
            directory = posixpath.dirname(entry.name) if entry.issym() else ""
            target = _normalize_member_name(posixpath.join(directory, entry.linkname))
            links_by_target[target].append(entry.name)
    for entry, stream in _iter_tar_entries(file, path) if links_by_target else ():
        if stream and (links := links_by_target.pop(entry.name, None)):
            content = stream.read()
            yield from (_Member(link, entry.size, io.BytesIO(content)) for link in links)
    yield from (_Member(link, 0, None) for links in links_by_target.values() for link in links)


def _iter_tar_entries(file: str, path: str) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
    archive: Any
    with open_binary(file, path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        while entry := archive.next():
            archive.members.clear()  # tarfile would otherwise keep every header in memory
            entry.name = _normalize_member_name(entry.name)
            yield entry, archive.extractfile(entry) if entry.isfile() else None
        # tarfile treats a truncated or corrupt header as the end of the archive.
        is_truncated = archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE
        if is_truncated or any(archive.fileobj.read(tarfile.BLOCKSIZE)):
            raise tarfile.ReadError("invalid or incomplete header")


def _normalize_member_name(name: str) -> str:
    return posixpath.normpath(f"/{name}").lstrip("/")
