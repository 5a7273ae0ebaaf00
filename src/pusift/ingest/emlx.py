"""Apple Mail's .emlx format: a line with a byte count, a message, and a property list."""

import io
import re
from typing import Any

from pusift.ingest.documents import Records
from pusift.ingest.extraction import FILE_TOO_LARGE, read_content, skip_file
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.plain_text import read_document

_BYTE_COUNT = re.compile(rb"(\d{1,10}) *\r?\n")
_PROPERTY_LIST = re.compile(rb"<\?xml[^>]*+>\s*+(?:<!DOCTYPE plist[^>]*+>\s*+)?<plist")


def read_emlx(file: DocumentInput) -> Records:
    if (content := read_content(file)) is None:
        yield skip_file(file, FILE_TOO_LARGE)
        return
    if count := _BYTE_COUNT.match(content):
        # The count is wrong after a conversion of line endings, so the property list decides.
        if plist := _PROPERTY_LIST.match(content, content.rfind(b"<?xml")):
            content = content[count.end() : plist.start()]
        elif file.extension == ".emlx" or int(count[1]) == len(content) - count.end():
            content = content[count.end() :]
    stream: io.BufferedReader[Any] = io.BufferedReader(io.BytesIO(content))
    yield from read_document(file._replace(stream=stream, head=stream.peek()))
