"""Word's DOCX format: the body with its tables and text boxes, and the notes."""

import io
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from pusift.files.skipped import Skipped
from pusift.files.streams import MIB
from pusift.ingest.documents import Document, Records
from pusift.ingest.extraction import (
    FILE_TOO_LARGE,
    MAX_FILE_BYTES,
    build_document,
    read_content,
    skip_file,
)
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.xml_events import Event, iter_xml_events

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_SEPARATORS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_IGNORED_ELEMENTS = {"pPr", "del", "moveFrom", "Fallback", "rt"}
"""Tab stops, tracked deletions, second copies of text boxes, and phonetic guides."""
_READ_ERRORS = (
    *(BadZipFile, EOFError, OSError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, ExpatError),
)


def read_docx(file: DocumentInput) -> Records:
    """Yield the document. Other Office and OpenDocument files are skipped as binary."""
    content = read_content(file)
    yield skip_file(file, FILE_TOO_LARGE) if content is None else _extract_text(file, content)


def _extract_text(file: DocumentInput, content: bytes) -> Document | Skipped:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            parts = {x.filename: x for x in archive.filelist if _TEXT_PART.fullmatch(x.filename)}
            if not parts:
                return skip_file(file, "binary")
            if sum(part.file_size for part in parts.values()) > MAX_FILE_BYTES:
                return skip_file(file, FILE_TOO_LARGE)
            events = chain.from_iterable(_iter_part_events(archive, name) for name in sorted(parts))
            return build_document(file, _iter_text(events))
    except _READ_ERRORS:
        return skip_file(file, "corrupt DOCX")


def _iter_part_events(archive: ZipFile, name: str) -> Iterator[Event]:
    with archive.open(name) as part:
        yield from iter_xml_events(iter(partial(part.read, MIB), b""))


def _iter_text(events: Iterable[Event]) -> Iterator[str]:
    ignored_depth, is_text = 0, False
    for kind, value in events:
        if kind == "text":
            if is_text:
                yield value
        elif value in _IGNORED_ELEMENTS:
            ignored_depth += 1 if kind == "start" else -1
        elif not ignored_depth:
            is_text = (kind, value) == ("start", "t")
            if kind == "end" and value in _SEPARATORS:
                yield _SEPARATORS[value]
            elif value == "txbxContent":  # a text box is anchored within a paragraph
                yield "\n"
