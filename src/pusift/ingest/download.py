"""Download of a file, with checksum verification."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from pusift.errors import CorruptFileError, FileAccessError

MAX_BYTES_WITHOUT_CONTENT_LENGTH = 4 << 30


def download_file(url: str, sha256: str, target: Path) -> None:
    """Download `url` to `target`, and verify that its digest is `sha256`."""
    try:
        request = Request(url, headers={"User-Agent": "pusift"})
        with urlopen(request, timeout=60) as response, target.open("wb") as file:
            while block := response.read(1 << 20):
                file.write(block)
                if response.length is None and file.tell() > MAX_BYTES_WITHOUT_CONTENT_LENGTH:
                    raise HTTPException("the response has no Content-Length and exceeds 4 GiB")
    except (OSError, HTTPException, ValueError) as error:
        message = f"Cannot download {url}: {error}. Check `url`, or use `path` with a local copy."
        raise FileAccessError(message, path=url) from None
    check_sha256(target, sha256, url, "If you trust the file, update `sha256`.")


def check_sha256(path: Path, expected: str, name: str, remedy: str) -> None:
    """Raise `CorruptFileError`, with `name` and `remedy`, unless the digest is `expected`."""
    with path.open("rb") as file:
        actual = hashlib.file_digest(file, "sha256").hexdigest()
    if actual != expected.lower():
        message = f"{name} has SHA-256 {actual}, expected {expected}. {remedy}"
        raise CorruptFileError(message, path=name, value=actual)
