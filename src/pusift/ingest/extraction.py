"""Limits and results shared by the formats whose text is extracted: PDF, DOCX and RTF."""

from collections.abc import Iterable

from pusift.files.skipped import Skipped
from pusift.files.streams import BLOCK_BYTES, MIB
from pusift.ingest.documents import Document
from pusift.ingest.inputs import DocumentInput, get_max_bytes

MAX_FILE_BYTES = 256 * MIB
"""Images can make a file far larger than its text, to which `max_megabytes` applies."""
FILE_TOO_LARGE = f"larger than {MAX_FILE_BYTES // MIB} MiB"


def read_content(file: DocumentInput) -> bytes | None:
    """Return the content of `file`, or None if it exceeds `MAX_FILE_BYTES`."""
    blocks, size = [], 0
    while block := file.stream.read(BLOCK_BYTES):
        blocks.append(block)
        if (size := size + len(block)) > MAX_FILE_BYTES:
            return None
    return b"".join(blocks)


def build_document(file: DocumentInput, pieces: Iterable[str]) -> Document | Skipped:
    """Join `pieces` as the text of `file`. Stops reading them at `max_megabytes`."""
    texts, remaining = [], get_max_bytes(file.source)
    for piece in pieces:
        texts.append(piece)
        if (remaining := remaining - len(piece)) < 0:
            return skip_file(file, "too large")
    return file.template._replace(id=file.file_id, text="".join(texts).strip())


def skip_file(file: DocumentInput, reason: str) -> Skipped:
    return Skipped(file.template.file, file.file_id, reason)
