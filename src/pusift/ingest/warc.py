"""The WARC and WET web archive formats."""

import re
import zlib
from contextlib import suppress
from typing import Any

import pyarrow as pa
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from pusift.files.skipped import Skipped
from pusift.files.streams import make_corrupt_file_error
from pusift.ingest.documents import Document, Records
from pusift.ingest.inputs import DocumentInput, decode_document, get_max_bytes

_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}
_TOOL_URI = re.compile(
    r"(?:metadata|dns|whois|log|screenshot|thumbnail|youtube-dl"
    r"|urn:(?:X-wpull|pageinfo|text|textFinal|view|thumbnail|fullPage)):"
)
"""The records that wget, wpull, Heritrix, Brozzler and Browsertrix write about a crawl."""


def is_warc(file: DocumentInput, has_extension: bool) -> bool:
    return file.head.startswith((b"WARC/1.", b"WARC/0."))


def read_warc(file: DocumentInput) -> Records:
    """Yield a record for each stored page, with its URL as the id. Ignore requests and metadata."""
    template, records = file.record_template, ArchiveIterator(file.stream)
    try:
        for record in records:
            if record.rec_type not in ("response", "resource", "conversion", "revisit"):
                continue
            result = _read_record(record, template, file)
            records.read_to_end()
            if record.raw_stream.limit:
                raise ArchiveLoadFailed("incomplete record")
            yield result
    except (ArchiveLoadFailed, AttributeError) as error:  # AttributeError: a truncated header
        raise make_corrupt_file_error(template.file, "WARC", error) from None


def _read_record(record: Any, template: Document, file: DocumentInput) -> Document | Skipped:
    url, headers = record.rec_headers.get("WARC-Target-URI") or "", record.http_headers
    if record.rec_type == "revisit":
        return Skipped(template.file, url, "revisit of a stored page")
    if _TOOL_URI.match(url):
        return Skipped(template.file, url, "crawler metadata")
    if url.endswith("/robots.txt"):
        return Skipped(template.file, url, "robots.txt")
    if headers and headers.get_statuscode() != "200":
        return Skipped(template.file, url, f"HTTP {headers.get_statuscode()[:3]}")
    body, content_type = _read_body(record, get_max_bytes(file.source) + 1)
    file.walker.add_expanded_bytes(len(body))
    return decode_document(template._replace(id=url), body, content_type, file.source)


def _read_body(record: Any, max_bytes: int) -> tuple[bytes, str]:
    """Return at most `max_bytes` of the decoded body of `record`, and its content type."""
    if not (headers := record.http_headers):
        return record.raw_stream.read(max_bytes), record.content_type or ""
    is_chunked = "chunked" in headers.get("Transfer-Encoding", "").lower()
    stream = ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream
    body, codec = stream.read(max_bytes), _CODECS.get(headers.get("Content-Encoding", "").lower())
    if codec and len(body) < max_bytes:  # warcio's own decompression is unbounded
        body = _decompress_body(body, codec, max_bytes)
    return body, headers.get("Content-Type", "")


def _decompress_body(body: bytes, codec: str, max_bytes: int) -> bytes:
    with suppress(OSError):
        return bytes(pa.CompressedInputStream(pa.BufferReader(body), codec).read_buffer(max_bytes))
    with suppress(zlib.error):  # some servers send deflate without its zlib header
        decompressor = zlib.decompressobj(-zlib.MAX_WBITS)
        expanded = decompressor.decompress(body, max_bytes)
        if len(expanded) == max_bytes or (decompressor.eof and not decompressor.unused_data):
            return expanded
    return body  # some tools decompress the body but keep the header
