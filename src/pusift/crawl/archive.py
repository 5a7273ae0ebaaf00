"""The directory of WARC files that all crawls share.

The append-only WARC files are the authoritative record of all outcomes, including failures. The
SQLite index is derived from them and can be deleted. It also caches robots.txt files and the
Retry-After deadlines of hosts.
"""

import os
import secrets
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from pusift.core import progress
from pusift.core.lock import acquire_lock
from pusift.crawl import warc
from pusift.crawl.addresses import canonicalize_url, compute_url_key
from pusift.crawl.outcomes import FETCHED, REDIRECTED, Outcome
from pusift.crawl.pages import read_payload
from pusift.errors import CorruptFileError, FormatVersionError

FORMAT_VERSION = 1

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;  -- so that the WAL needs no shared memory, which NFS lacks
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS outcomes (url PRIMARY KEY, kind, detail, time, warc, offset);
CREATE TABLE IF NOT EXISTS files (name PRIMARY KEY, indexed_bytes);
CREATE TABLE IF NOT EXISTS robots (origin PRIMARY KEY, text, time);
CREATE TABLE IF NOT EXISTS pauses (host PRIMARY KEY, until);
"""
_WARCINFO = {
    "software": "pusift",
    "pusift-format": str(FORMAT_VERSION),
    "pusift-urls": "verbatim",  # optional in format 1: see `Archive.is_legacy`
    "robots": "obey",
}


@contextmanager
def open_archive(directory: Path) -> Iterator["Archive"]:
    """Lock and open the archive in `directory`. Concurrent jobs would exceed the rate limits."""
    path = directory / f"index-{FORMAT_VERSION}.sqlite"
    with acquire_lock(directory / ".lock"):
        is_new = all(entry.name == ".lock" for entry in directory.iterdir())
        try:
            with (
                closing(sqlite3.connect(path)) as index,
                closing(Archive(directory, index, is_new)) as archive,
            ):
                yield archive
        except sqlite3.DatabaseError as error:
            remedy = "If it is corrupt, delete it. It is rebuilt from the WARC files."
            raise CorruptFileError(f"Cannot use {path}: {error}. {remedy}", path=path) from None


class Archive:
    """The WARC files and their index. An instance appends to one new file, created on demand."""

    def __init__(self, directory: Path, index: sqlite3.Connection, is_new: bool) -> None:
        self._directory, self._index, self.is_new = directory, index, is_new
        timestamp = time.strftime("%Y%m%d%H%M%S", time.gmtime())
        self._file_name = f"pusift-{timestamp}-{secrets.token_hex(4)}.warc.gz"
        self._file: BinaryIO | None = None
        self._is_legacy_by_file: dict[str | None, bool] = {self._file_name: False}
        index.executescript(_SCHEMA)
        self._update_index()

    def find_outcome(self, url: str) -> Outcome | None:
        """Return the outcome of `url`, which a legacy file stores under the URL key."""
        if (outcome := self._get_outcome(url)) or (key := compute_url_key(url)) == url:
            return outcome
        outcome = self._get_outcome(key)
        return outcome if outcome and self.is_legacy(outcome) else None

    def is_legacy(self, outcome: Outcome) -> bool:
        """Return whether `outcome` is in a file without the warcinfo field `pusift-urls`.

        Its writer replaced URLs and redirect targets by their keys, and stored unusable pages.
        """
        if (name := outcome.warc_name) not in self._is_legacy_by_file:
            fields = {}
            with (self._directory / str(name)).open("rb") as file, suppress(zlib.error):
                for warcinfo, _ in islice(warc.read_records(file, 0), 1):
                    fields = warc.parse_fields(warcinfo.block)
            self._is_legacy_by_file[name] = "pusift-urls" not in fields
        return self._is_legacy_by_file[name]

    def read_page(self, outcome: Outcome) -> bytes:
        return read_payload(self._directory / str(outcome.warc_name), outcome.offset or 0)

    def _get_outcome(self, url: str) -> Outcome | None:
        row = self._index.execute("SELECT * FROM outcomes WHERE url = ?", [url]).fetchone()
        return row and Outcome(*row)

    def add_page(self, url: str, http_message: bytes) -> Outcome:
        return self._append_record(warc.create_record("response", http_message, url))

    def add_metadata(self, url: str, kind: str, detail: str) -> Outcome:
        """Record a redirect or a failure."""
        block = warc.format_fields([("outcome", kind), ("detail", detail)])
        return self._append_record(warc.create_record("metadata", block, url))

    def get_robots_txt(self, origin: str, max_age_seconds: float) -> str | None:
        query = "SELECT text FROM robots WHERE origin = ? AND time > ?"
        row = self._index.execute(query, [origin, time.time() - max_age_seconds]).fetchone()
        return row and row[0]

    def add_robots_txt(self, origin: str, text: str) -> None:
        with self._index:
            self._index.execute("REPLACE INTO robots VALUES (?, ?, ?)", [origin, text, time.time()])

    def get_recent_origins(self, count: int) -> list[str]:
        """Return the last `count` origins that responded to a request for robots.txt."""
        query = "SELECT origin FROM robots ORDER BY rowid DESC LIMIT ?"
        return [origin for (origin,) in self._index.execute(query, [count])]

    def get_pauses(self) -> dict[str, float]:
        """Return the Unix time at which each paused host accepts requests again."""
        return dict(self._index.execute("SELECT * FROM pauses WHERE until > ?", [time.time()]))

    def add_pause(self, host: str, end_time: float) -> None:
        with self._index:
            self._index.execute("REPLACE INTO pauses VALUES (?, ?)", [host, end_time])

    def close(self) -> None:
        if self._file:
            with self._file:
                os.fsync(self._file)
            self._index.commit()

    def _append_record(self, record: warc.Record) -> Outcome:
        if not self._file:
            self._file = (self._directory / self._file_name).open("xb")
            info = warc.create_record("warcinfo", warc.format_fields(_WARCINFO.items()))
            self._file.write(warc.serialize_record(info))
        offset = self._file.tell()
        self._file.write(warc.serialize_record(record))
        self._file.flush()
        # Committed with the next robots.txt or on close. After a crash, `_update_index` repeats it.
        self._set_indexed_size(self._file_name, self._file.tell())
        return self._index_record(record, self._file_name, offset)

    def _update_index(self) -> None:
        """Index the uncommitted records of a killed job, and files that were copied in.

        The index is rebuilt if an indexed file has been deleted or truncated.
        """
        sizes = {p.name: p.stat().st_size for p in self._directory.glob("pusift-*.warc.gz")}
        indexed_sizes = dict(self._index.execute("SELECT * FROM files"))
        if any(sizes.get(name, 0) < size for name, size in indexed_sizes.items()):
            self._index.executescript("BEGIN; DELETE FROM outcomes; DELETE FROM files; COMMIT")
            indexed_sizes = {}
        for name, size in sorted(sizes.items()):
            if size > (offset := indexed_sizes.get(name, 0)):
                with self._index:
                    self._index_file(self._directory / name, offset)

    def _index_file(self, path: Path, offset: int) -> None:
        try:
            with path.open("rb") as file:
                for record, end_offset in warc.read_records(file, offset):
                    if record.fields["WARC-Type"] == "warcinfo":
                        _check_version(path, record)
                    else:
                        self._index_record(record, path.name, offset)
                    offset = end_offset
        except FormatVersionError:
            raise
        except (zlib.error, KeyError, ValueError):  # a field is missing or invalid
            message = "%s is corrupt from byte %d. The pages after it are treated as not fetched."
            progress.logger.warning(message, path, offset)
        else:
            if offset < path.stat().st_size:
                os.truncate(path, offset)  # other WARC readers would reject the partial record
        self._set_indexed_size(path.name, offset)

    def _set_indexed_size(self, file_name: str, size: int) -> None:
        self._index.execute("REPLACE INTO files VALUES (?, ?)", [file_name, size])

    def _index_record(self, record: warc.Record, file_name: str, offset: int) -> Outcome:
        """Return the outcome in `record`. The index keeps a URL's first page or latest outcome."""
        if record.fields["WARC-Type"] == "response":
            kind, detail = FETCHED, warc.get_http_header(record, b"Content-Type")
        else:
            fields = warc.parse_fields(record.block)
            kind, detail = fields["outcome"], fields["detail"]
            if kind == REDIRECTED and not (detail := canonicalize_url(detail) or ""):
                raise ValueError(f"Invalid redirect target {fields['detail']!r}.")
        date = datetime.fromisoformat(record.fields["WARC-Date"]).timestamp()
        outcome = Outcome(record.fields["WARC-Target-URI"], kind, detail, date, file_name, offset)
        old = self._get_outcome(outcome.url)
        if not old or (old.kind != FETCHED and (kind == FETCHED or date >= (old.timestamp or 0))):
            self._index.execute("REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?, ?)", outcome)
        return outcome


def _check_version(path: Path, warcinfo: warc.Record) -> None:
    if (version := int(warc.parse_fields(warcinfo.block).get("pusift-format", 1))) > FORMAT_VERSION:
        message = f"{path} has format {version}, but this pusift reads up to {FORMAT_VERSION}."
        raise FormatVersionError(f"{message} Upgrade pusift.", path=path, value=version)
