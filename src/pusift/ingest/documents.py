"""The document record, and the Parquet table that stores documents."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pyarrow as pa
import xxhash

from pusift.core.storage import open_table_writer, write_table
from pusift.files.columns import to_label
from pusift.files.frames import build_table
from pusift.files.skipped import Skipped, to_skipped_table
from pusift.split.rows import ROW_SCHEMA

DOCUMENT_SCHEMA = pa.schema(
    [*ROW_SCHEMA, ("file", pa.string()), ("counted", pa.bool_()), ("text", pa.large_string())]
)
_MAX_BATCH_CHARACTERS = 1 << 23
_MAX_BATCH_DOCUMENTS = 1 << 16
_IGNORED_BYTES = bytes(range(33)) + string.punctuation.encode()
_UNICODE_PUNCTUATION = re.compile("[\u2010-\u2027«»‹›¡¿、。]")


class Document(NamedTuple):
    """A document of a text source.

    Attributes
    ----------
    file : str
        The path of the file that contains the document.
    id : str
        The document's path below the source, id column value, row number or URL.
    text : str
        The decoded text, without markup.
    labels : tuple of str
        The document's classes.
    part : str or None
        "train", "test" or an unrecognized name, if the source has a predefined split.
    group : str or None
        The group whose documents a split keeps together.
    counted : bool
        Whether `text` holds precomputed counts, as `feature:value` pairs separated by one space.
    """

    file: str
    id: str
    text: str
    labels: tuple[str, ...] = ()
    part: str | None = None
    group: str | None = None
    counted: bool = False


Records: TypeAlias = Iterator[Document | Skipped]


def make_unique_id(file: str, id: str, id_counts: dict[str, int]) -> str:
    """Prefix `id` with `file` if it is in `id_counts`, number further repeats, and record it."""
    if id in id_counts:
        id = file if file.endswith(f"/{id}") else f"{file}#{id}"
    count = id_counts[id] = id_counts.get(id, 0) + 1
    return id if count == 1 else f"{id} ({count})"


def iter_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Yield batches of a few megabytes. No batch mixes text with precomputed counts."""
    batch: list[Document] = []
    character_count = 0
    for document in documents:
        is_full = character_count >= _MAX_BATCH_CHARACTERS or len(batch) >= _MAX_BATCH_DOCUMENTS
        if batch and (is_full or document.counted != batch[0].counted):
            yield batch
            batch, character_count = [], 0
        batch.append(document)
        character_count += len(document.text)
    if batch:
        yield batch


def write_documents(
    records: Iterable[Document | Skipped], role: str, documents_path: Path, skipped_path: Path
) -> None:
    """Write the documents, with one row group per batch, and the skipped records."""
    skipped = []

    def iter_documents() -> Iterator[Document]:
        for record in records:
            if isinstance(record, Skipped):
                skipped.append(record)
            else:
                yield record

    with open_table_writer(documents_path, DOCUMENT_SCHEMA) as writer:
        for batch in iter_batches(iter_documents()):
            rows = [
                (id, role, *metadata, None, digest_text(text, counted), file, counted, text)
                for file, id, text, *metadata, counted in batch
            ]
            writer.write_table(build_table(rows, DOCUMENT_SCHEMA))
    write_table(skipped_path, to_skipped_table(skipped))


def normalize_label(label: str) -> str:
    """Return the form in which `label` is compared with the entries of `classes`."""
    return unicodedata.normalize("NFC", to_label(label) or "").casefold()


def digest_text(text: str, counted: bool = False) -> int:
    """Hash `text`. Unless `counted`, ignore case, punctuation, whitespace and Unicode variants."""
    if counted:
        return xxhash.xxh3_64_intdigest(text.encode())
    text = unicodedata.normalize("NFKC", text).lower()
    if not text.isascii():
        text = _UNICODE_PUNCTUATION.sub("", text)
    return xxhash.xxh3_64_intdigest(text.encode().translate(None, _IGNORED_BYTES))
