"""The Rich Text Format."""

import re

from pusift.files.skipped import Skipped
from pusift.files.streams import decode_text
from pusift.ingest.documents import Document, Records
from pusift.ingest.extraction import FILE_TOO_LARGE, build_document, read_content, skip_file
from pusift.ingest.inputs import DocumentInput

_ESCAPED_DELIMITER = re.compile(r"\\[\\{}]")


def read_rtf(file: DocumentInput) -> Records:
    content = read_content(file)
    yield skip_file(file, FILE_TOO_LARGE) if content is None else _extract_text(file, content)


def _extract_text(file: DocumentInput, content: bytes) -> Document | Skipped:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    # Binary images are measured in bytes, so they are removed before decoding.
    content = remove_pict_groups(content.decode("latin-1")).encode("latin-1")
    markup = decode_text(content, file.source.encoding, file.template.file)
    groups = _ESCAPED_DELIMITER.sub("", markup)
    if groups.count("{") > groups.count("}"):
        return skip_file(file, "corrupt RTF")
    try:
        text = rtf_to_text(markup, errors="replace")
    except (ValueError, LookupError, OverflowError):  # an invalid code point or code page
        return skip_file(file, "corrupt RTF")
    # RTF escapes UTF-16 code units, so a character such as an emoji is a surrogate pair.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return build_document(file, [text])
