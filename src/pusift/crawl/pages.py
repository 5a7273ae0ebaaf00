"""Reads a crawl's pages through its manifest, which has one row per attempted URL."""

import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pusift.core.storage import open_table
from pusift.crawl.outcomes import FETCHED, LISTED
from pusift.crawl.settings import MANIFEST
from pusift.crawl.warc import get_payload, read_records
from pusift.errors import CorruptFileError
from pusift.files.skipped import Skipped

MANIFEST_SCHEMA = pa.schema(
    {
        "url": pa.string(),
        "topics": pa.list_(pa.string()),
        # The remaining columns are the `Outcome` at the end of the URL's redirect chain.
        "outcome": pa.string(),
        "detail": pa.string(),
        "final_url": pa.string(),
        "time": pa.timestamp("s", "UTC"),
        "warc": pa.string(),
        "offset": pa.int64(),
    }
)


class Page(NamedTuple):
    url: str
    """The URL in the source, before any redirect."""
    content_type: str
    """The Content-Type header, including the charset if the server sent one."""
    body: bytes
    """The decompressed payload, without HTTP headers."""
    topic: str | None
    """The topic path in a dump, without the prefix `Top/`."""


def read_pages(manifest: Path, source_name: str = "") -> Iterator[Page | Skipped]:
    """Yield each page of `manifest` once per topic, so that it is a negative for none of them."""
    with open_table(manifest) as table:
        for row in chain.from_iterable(batch.to_pylist() for batch in table.iter_batches()):
            if row["outcome"] == FETCHED:
                content = row["detail"], read_payload(Path(row["warc"]), row["offset"])
            elif row["outcome"] == LISTED:
                content = "text/plain; charset=utf-8", row["detail"].encode()
            else:
                yield Skipped(source_name, row["url"], row["outcome"])
                continue
            yield from (Page(row["url"], *content, topic) for topic in row["topics"] or [None])


def read_payload(path: Path, offset: int) -> bytes:
    try:
        with path.open("rb") as file:
            return get_payload(next(read_records(file, offset))[0])
    except (FileNotFoundError, StopIteration, zlib.error):
        remedy = f"Restore it, or delete it and {Path(MANIFEST).parent} to fetch its pages again."
        raise CorruptFileError(f"{path} is missing or corrupt. {remedy}", path=path) from None
