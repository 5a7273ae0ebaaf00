"""Binary and text streams of input files, with transparent decompression."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

import pyarrow as pa

from pusift.errors import CorruptFileError, FileAccessError, LimitExceededError
from pusift.files.decoding import Decoder

File: TypeAlias = str | Path | IO[bytes]

MIB = 1 << 20
BLOCK_BYTES = 4 * MIB
MAX_LINE_BYTES = 128 * MIB
MAX_UNCHECKED_BYTES = 256 * MIB
"""A file may expand to this size by any ratio, and beyond it by at most `MAX_EXPANSION_RATIO`."""
MAX_EXPANSION_RATIO = 500

_BUFFER_BYTES = 1 << 16
_READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd": partial(pa.CompressedInputStream, compression="zstd"),
}


def decode_text(data: bytes, encoding: str | None = None, name: str = "") -> str:
    """Decode `data` with a `Decoder`. An inferred encoding is recorded for the file `name`."""
    return Decoder(name, encoding).decode_bytes(data)


def decode_file_name(name: str) -> str:
    """Decode the bytes of `name` with `decode_text`, because file names need not be UTF-8."""
    return name if name.isascii() else decode_text(os.fsencode(name))


def strip_compression_extension(name: str) -> str:
    return re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", name)


def get_file_name(file: File) -> str:
    """Return the name of a path or stream, for use in messages."""
    return str(file if isinstance(file, str | Path) else getattr(file, "name", "the input"))


def check_expansion(name: str, compressed_size: int, expanded_size: int) -> None:
    """Raise `LimitExceededError` if the sizes of the file `name` indicate a decompression bomb."""
    if expanded_size > max(MAX_UNCHECKED_BYTES, MAX_EXPANSION_RATIO * compressed_size):
        raise LimitExceededError(
            f"{name} expands to more than {MAX_EXPANSION_RATIO} times its size. "
            "If you trust the file, decompress it and pass the result.",
            path=name,
        )


def make_corrupt_file_error(name: str, format_name: str, cause: object) -> CorruptFileError:
    message = f"Cannot read {name} as {format_name}: {cause}. The file may be truncated or corrupt."
    return CorruptFileError(message, path=name)


@contextmanager
def open_binary(file: File, name: str | None = None) -> Iterator[io.BufferedReader]:
    """Open `file`, and decompress it if it has a gzip, bzip2, xz or Zstandard signature.

    Before the first read, `peek()` returns the first 64 KiB. Only an uncompressed file on disk is
    seekable. If `file` is a stream, it stays open. `name` identifies the file in messages.
    """
    name = name or get_file_name(file)
    stream: io.BufferedReader[Any]
    with ExitStack() as stack:
        if isinstance(file, str | Path):
            try:
                stream = stack.enter_context(io.BufferedReader(io.FileIO(file), _BUFFER_BYTES))
            except OSError as error:
                raise FileAccessError(f"Cannot open {name}: {error.strerror}.", path=name) from None
        elif type(file) is io.BufferedReader:  # wrapping it again would make it unseekable
            stream = file
        else:
            stream = io.BufferedReader(_CountingReader(file, name), _BUFFER_BYTES)
        head = stream.peek()
        for signature, decompress in _DECOMPRESSORS.items():
            if re.match(signature, head):
                compressed = _CountingReader(stream, name)
                expanded = stack.enter_context(decompress(compressed))
                stream = io.BufferedReader(
                    _CountingReader(expanded, name, compressed), _BUFFER_BYTES
                )
        yield stream


@contextmanager
def open_seekable(stream: IO[bytes]) -> Iterator[Any]:
    """Yield `stream` if it is seekable, or else a temporary copy of it."""
    if stream.seekable():
        yield stream
        return
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def iter_text_blocks(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield the decoded text of `stream` in blocks of complete lines, about `BLOCK_BYTES` each."""
    decoder, blocks = Decoder(name, encoding), iter(partial(stream.read, BLOCK_BYTES), b"")
    remainder = b""
    for block in decoder.transcode_blocks(next(blocks, b""), blocks):
        # A trailing CR may be the first half of a CRLF.
        if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
            yield decoder.decode_lines(remainder + block[:end])
            remainder = b""
        remainder += block[end:]
        if len(remainder) > MAX_LINE_BYTES:
            message = f"{name} has a line longer than {MAX_LINE_BYTES // MIB} MiB. Split the line."
            raise LimitExceededError(message, path=name)
    if remainder:
        yield decoder.decode_lines(remainder)


def read_table_text(
    stream: IO[bytes], name: str, encoding: str | None
) -> tuple[str, Iterator[str]]:
    """Return the first two text blocks, joined, and the other blocks. Rejects binary content."""
    blocks = iter_text_blocks(stream, name, encoding)
    head = "".join(islice(blocks, 2))
    if len(re.findall(r"[\0-\x08]", head[:1024])) > len(head[:1024]) / 50 + 1:
        message = f"{name} is not in a supported table format. Save it as CSV in UTF-8."
        raise CorruptFileError(message, path=name)
    return head, blocks


class _CountingReader(io.RawIOBase):
    """Counts the bytes read from `source`, and limits their ratio to those of `compressed`."""

    def __init__(
        self, source: IO[bytes], name: str, compressed: "_CountingReader | None" = None
    ) -> None:
        self.source, self.name, self.compressed = source, name, compressed
        self.byte_count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.source.read(min(len(buffer), BLOCK_BYTES))
        except _READ_ERRORS as error:
            raise make_corrupt_file_error(self.name, "compressed or archived data", error) from None
        self.byte_count += len(data)
        if self.compressed:
            check_expansion(self.name, self.compressed.byte_count, self.byte_count)
        buffer[: len(data)] = data
        return len(data)
