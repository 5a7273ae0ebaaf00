"""Text and HTML files with one document per file or per line."""

from pusift.files.formats import FORMATS
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput, clean_document, decode_document, get_max_bytes

_FIRST_READ_BYTES = 1 << 16


def read_document(file: DocumentInput) -> Records:
    # One extra byte reveals an oversized file. A single read would allocate the entire limit.
    limit = get_max_bytes(file.source) + 1
    data = file.stream.read(min(_FIRST_READ_BYTES, limit))
    if len(data) == _FIRST_READ_BYTES:
        data += file.stream.read(limit - len(data))
    content_type = "text/html" if file.extension in FORMATS["document"].extensions else ""
    yield decode_document(file.template._replace(id=file.file_id), data, content_type, file.source)


def read_lines(file: DocumentInput) -> Records:
    template = file.record_template
    for number, line in enumerate(file.iter_lines(), start=1):
        if line.strip():
            document = template._replace(id=f"{template.id}{number}", text=line)
            yield clean_document(document, file.source)
