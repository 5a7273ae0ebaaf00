"""WARC 1.1 records. Each is a separate gzip member, which allows random access and truncation."""

import gzip
import hashlib
import io
import re
import uuid
import zlib
from base64 import b32encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO, NamedTuple

from isal import isal_zlib

_BLANK_LINE = b"\r\n\r\n"
_GZIP_WBITS = 16 + zlib.MAX_WBITS
_MAX_PAYLOAD_BYTES = 100_000_000  # the upper bound of `crawl.max_megabytes`
_MAX_RECORD_BYTES = 2 * _MAX_PAYLOAD_BYTES


class Record(NamedTuple):
    fields: dict[str, str]
    block: bytes


def create_record(record_type: str, block: bytes, url: str | None = None) -> Record:
    """Create a record for `url`. `block` is an HTTP message for a "response", else WARC fields."""
    media_type = "http; msgtype=response" if record_type == "response" else "warc-fields"
    fields = {
        "WARC-Type": record_type,
        "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
        "WARC-Date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        "WARC-Block-Digest": f"sha1:{b32encode(hashlib.sha1(block).digest()).decode()}",
        "Content-Length": str(len(block)),
        **({"WARC-Target-URI": url} if url else {}),
        "Content-Type": f"application/{media_type}",
    }
    return Record(fields, block)


def serialize_record(record: Record) -> bytes:
    parts = [b"WARC/1.1\r\n", format_fields(record.fields.items()), b"\r\n", record.block]
    # With zlib, compression would take a quarter of a crawl's CPU time.
    return isal_zlib.compress(b"".join([*parts, _BLANK_LINE]), wbits=_GZIP_WBITS)


def format_fields(fields: Iterable[tuple[str, str]]) -> bytes:
    """Format `fields` as header lines. Whitespace is collapsed, to prevent header injection."""
    lines = [f"{name}: {' '.join(value.split())}\r\n" for name, value in fields]
    return "".join(lines).encode(errors="replace")


def parse_fields(data: bytes) -> dict[str, str]:
    lines = (line.decode(errors="replace").partition(": ") for line in data.split(b"\r\n"))
    return {name: value for name, colon, value in lines if colon}


def get_http_header(response: Record, name: bytes) -> str:
    """Return the first HTTP header `name` in `response`, or "" if there is none."""
    pattern = re.compile(rb"\n%b: ([^\r]*)" % name, re.IGNORECASE)
    match = pattern.search(response.block, 0, response.block.find(_BLANK_LINE))
    return match[1].decode(errors="replace") if match else ""


def get_payload(response: Record) -> bytes:
    """Return the decompressed body of `response`. An archive may hold x-gzip bodies as sent."""
    body = response.block.partition(_BLANK_LINE)[2]
    with suppress(zlib.error):  # the undecoded body is then skipped as binary
        encoding = get_http_header(response, b"X-Crawler-Content-Encoding")
        return decompress_x_gzip(body, encoding, _MAX_PAYLOAD_BYTES)
    return body


def decompress_x_gzip(body: bytes, content_encoding: str, max_bytes: int) -> bytes:
    """Decompress up to `max_bytes` of `body` if it is x-gzip, the alias that aiohttp ignores.

    Raises `zlib.error` if `body` is truncated or corrupt.
    """
    if content_encoding.lower() != "x-gzip" or not body.startswith(b"\x1f\x8b"):
        return body
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(max_bytes)
    except (OSError, EOFError) as error:
        raise zlib.error(error) from None


def read_records(file: BinaryIO, offset: int) -> Iterator[tuple[Record, int]]:
    """Yield each record from `offset` on, with its end offset.

    A truncated last record is ignored. Any other corruption raises `zlib.error`.
    """
    while True:
        file.seek(offset)
        decompressor, parts, size = zlib.decompressobj(_GZIP_WBITS), [], 0
        while not decompressor.eof:
            if not (chunk := file.read(1 << 14)):
                return
            parts.append(decompressor.decompress(chunk))
            if (size := size + len(parts[-1])) > _MAX_RECORD_BYTES:
                raise zlib.error(f"The record exceeds {_MAX_RECORD_BYTES:,} bytes.")
        offset = file.tell() - len(decompressor.unused_data)
        header, _, block = b"".join(parts).partition(_BLANK_LINE)
        yield Record(parse_fields(header), block.removesuffix(_BLANK_LINE)), offset
