"""The text layer of PDF files."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pusift.files.skipped import Skipped
from pusift.ingest.documents import Document, Records
from pusift.ingest.extraction import FILE_TOO_LARGE, build_document, read_content, skip_file
from pusift.ingest.inputs import DocumentInput

MAX_PAGES = 10_000

_LINE_MARKS = str.maketrans("", "", "\x02\ufffe\r")
"""PDFium puts one of the first two between the halves of a word hyphenated at a line's end."""


def read_pdf(file: DocumentInput) -> Records:
    content = read_content(file)
    yield skip_file(file, FILE_TOO_LARGE) if content is None else _extract_text(file, content)


def _extract_text(file: DocumentInput, content: bytes) -> Document | Skipped:
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        with closing(PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                return skip_file(file, f"more than {MAX_PAGES:,} pages")
            record = build_document(file, _iter_page_texts(pdf))
    except PdfiumError as error:
        is_encrypted = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return skip_file(file, "encrypted PDF" if is_encrypted else "corrupt PDF")
    if isinstance(record, Document) and not record.text:
        return skip_file(file, "scanned PDF (no text layer)")
    return record


def _iter_page_texts(pdf: Any) -> Iterator[str]:
    for page in pdf:
        with closing(page):
            layer = page.get_textpage()
            # Image converters put layer names outside the page. The bounded text alone would do,
            # but it joins some adjacent words.
            text = layer.get_text_range() if layer.get_text_bounded().strip() else ""
        yield text.translate(_LINE_MARKS) + "\n"
