"""The input of a document format's reader, and the conversion of its content to documents."""

import io
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from pusift.files.archives import FileWalker
from pusift.files.roles import parse_partition
from pusift.files.skipped import Skipped
from pusift.files.streams import iter_text_blocks
from pusift.ingest.documents import Document
from pusift.ingest.settings import Source
from pusift.text.content import decode_content, extract_text, is_binary, is_text_type
from pusift.text.mail import strip_mail
from pusift.text.mime import MimeDecoder, is_mime
from pusift.text.placeholders import is_placeholder


class DocumentInput(NamedTuple):
    """An open file of a text source."""

    template: Document
    """The path, the name below the source's root as `id`, and the directories' metadata."""
    extension: str
    stream: io.BufferedReader
    head: bytes
    source: Source
    labeled: bool
    walker: FileWalker

    @property
    def file_id(self) -> str:
        """The id of the file as a single document."""
        return self.template.id or PurePath(self.template.file).name

    @property
    def record_template(self) -> Document:
        """The template of the file's records: `id` is a prefix, and the name may set `part`."""
        template = self.template
        part = parse_partition(PurePath(template.file).name) or template.part
        return template._replace(id=template.id and f"{template.id}#", part=part)

    def iter_lines(self) -> Iterator[str]:
        for block in iter_text_blocks(self.stream, self.template.file, self.source.encoding):
            yield from (line.removesuffix("\n") for line in io.StringIO(block, newline=None))


def get_max_bytes(source: Source) -> int:
    return int(source.max_megabytes * 1e6)


def decode_document(
    template: Document, data: bytes, content_type: str, source: Source
) -> Document | Skipped:
    """Return `template` with the text of `data`, or the reason why `data` is unusable."""
    if not is_text_type(content_type):
        return Skipped(template.file, template.id, "not text")
    if len(data) > get_max_bytes(source):
        return Skipped(template.file, template.id, "too large")
    if is_mime(data):
        text = _decode_mail(data, template.file, source, source.encoding)
    else:
        text = decode_content(data, content_type, source.encoding, template.file)
    if is_binary(text):
        return Skipped(template.file, template.id, "binary")
    return template._replace(text=_clean_text(text, source, "html" in content_type.lower()))


def clean_document(document: Document, source: Source) -> Document | Skipped:
    """Remove the markup from a `document` that is already decoded, or skip it if too large."""
    if len(document.text) > get_max_bytes(source):
        return Skipped(document.file, document.id, "too large")
    text = _clean_text(document.text, source)
    return document if text is document.text else document._replace(text=text)


def _clean_text(text: str, source: Source, is_html: bool = False) -> str:
    """Decode and strip mail before extracting the text of HTML, which loses the line structure."""
    if is_mime(text):  # in a field of a table, or in a UTF-16 file
        text = _decode_mail(text.encode(errors="replace"), "", source)
    if source.strip:
        text = strip_mail(text, source.strip)
    text = extract_text(text, is_html, "quotes" in (source.strip or ()))
    return "" if is_placeholder(text) else text


def _decode_mail(data: bytes, name: str, source: Source, encoding: str | None = None) -> str:
    return MimeDecoder(name, encoding, "quotes" in (source.strip or ())).decode_mail(data)
