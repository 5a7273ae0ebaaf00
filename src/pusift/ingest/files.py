"""Reading of a source's files, each by the reader of its format."""

from collections.abc import Iterable
from itertools import chain, islice

from pusift.errors import InputError
from pusift.files.archives import FileWalker, is_archive
from pusift.files.discovery import Location, join_path, list_files
from pusift.files.formats import (
    FORMATS,
    TABLE_EXTENSIONS,
    Format,
    detect_format,
    get_extension,
    match_signature,
)
from pusift.files.prefetch import prefetch_files
from pusift.files.skipped import Skipped
from pusift.files.streams import decode_file_name

# The registry names these modules in strings, but code digests follow only import statements.
from pusift.ingest import (  # noqa: F401
    docx,
    emlx,
    fasttext,
    format_detection,
    mailbox,
    pdf,
    plain_text,
    rows,
    rtf,
    vectors,
    warc,
)
from pusift.ingest.citations import bibtex, nbib, pubmed_xml, ris, web_of_science  # noqa: F401
from pusift.ingest.directory_metadata import detect_label_level, make_metadata_parser
from pusift.ingest.documents import Document, Records
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.settings import Source
from pusift.ingest.sidecars import SIDECAR_REASON, is_sidecar

_SINGLE_DOCUMENT_FORMATS = ("pdf", "rtf", "emlx")


def read_location(
    source: Source, location: Location, names: Iterable[str], level: int | None, labeled: bool
) -> Records:
    """Yield the unfiltered records of the files `names`, whose labels are at directory `level`."""
    labeled = labeled or bool(source.classes)
    detects_level = labeled and source.label is None
    walker = FileWalker(location, source.files, detect_label_level if detects_level else None)
    parse_metadata = make_metadata_parser(source, location.root)
    names_by_path = {join_path(location.root, name): name for name in names}
    sidecar_errors: list[InputError] = []
    file_count = 0
    for disk_path in prefetch_files(names_by_path):
        for path, name, stream, file_level in walker.walk_file(names_by_path[disk_path], level):
            file_count += 1
            metadata = parse_metadata(name[: name.rfind("/") + 1], file_level)
            template = Document(path, decode_file_name(name), "", *metadata)
            if not stream:
                yield Skipped(path, template.id, "broken link")
                continue
            extension, head = get_extension(path), stream.peek()
            file = DocumentInput(template, extension, stream, head, source, labeled, walker)
            file_format = _select_format(file)
            if file_format is FORMATS["table"] and name and not source.format:
                yield from _read_table_or_sidecar(file, sidecar_errors)
            else:
                yield from file_format.read_file(file)
    # Sidecars need documents to describe. Those may be in another shard of the source.
    only_sidecars = 0 < file_count == len(sidecar_errors)
    if only_sidecars and len(names_by_path) == len(list_files(location, source.files)):
        raise sidecar_errors[0]


def _select_format(file: DocumentInput) -> Format:
    requested = file.source.format
    if is_archive(file.head) and file.extension not in TABLE_EXTENSIONS:
        return FORMATS["docx"]
    if requested and requested != "document":
        return FORMATS[requested]
    detected = match_signature(file.head)
    if requested:
        return FORMATS[detected if detected in _SINGLE_DOCUMENT_FORMATS else requested]
    return FORMATS[detected] if detected else detect_format(file, "document")


def _read_table_or_sidecar(file: DocumentInput, sidecar_errors: list[InputError]) -> Records:
    """Read a table in a directory or archive. If it is a sidecar, append the error it caused."""
    records = rows.read_rows(file)
    try:
        first = list(islice(records, 1))
    except InputError as error:
        if not is_sidecar(file, error):
            raise
        sidecar_errors.append(error.with_traceback(None))
    else:
        if not is_sidecar(file):
            yield from chain(first, records)
            return
    yield Skipped(file.template.file, file.template.id, SIDECAR_REASON)
