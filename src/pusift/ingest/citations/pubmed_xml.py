"""PubMed's XML format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.parsers.expat import ExpatError

from pusift.files.streams import iter_text_blocks, make_corrupt_file_error
from pusift.ingest.citations.records import Citation, convert_citations, join_values
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.xml_events import Event, iter_xml_events

_RECORDS = {"MedlineCitation", "BookDocument"}
_FIELDS = {
    ("MedlineCitation", "PMID"): "id",
    ("BookDocument", "PMID"): "id",
    ("Article", "ArticleTitle"): "title",
    ("BookDocument", "ArticleTitle"): "title",
    ("Article", "VernacularTitle"): "other_title",
    ("Book", "BookTitle"): "other_title",
    ("Abstract", "AbstractText"): "abstract",
    ("OtherAbstract", "AbstractText"): "other_abstract",
}
"""The fields by parent and element. Elsewhere, a PMID refers to another record."""


def read_pubmed_xml(file: DocumentInput) -> Records:
    blocks = iter_text_blocks(file.stream, file.template.file, file.source.encoding)
    try:
        yield from convert_citations(file, "PubMed XML", _parse_events(iter_xml_events(blocks)))
    except ExpatError as error:
        raise make_corrupt_file_error(file.template.file, "PubMed XML", error) from None


def _parse_events(events: Iterable[Event]) -> Iterator[Citation]:
    ancestors, field, field_depth = [""], "", 0
    pieces: list[str] = []
    fields: dict[str, list[str]] = defaultdict(list)
    for kind, value in events:
        if kind == "start":
            if not field and (field := _FIELDS.get((ancestors[-1], value), "")):
                pieces, field_depth = [], len(ancestors)
            ancestors.append(value)
        elif kind == "end":
            ancestors.pop()
            if field and len(ancestors) == field_depth:
                fields[field].append(" ".join("".join(pieces).split()))
                field = ""
            elif value in _RECORDS:
                title = join_values(fields["title"]) or join_values(fields["other_title"])
                abstract = join_values(fields["abstract"]) or join_values(fields["other_abstract"])
                yield Citation(join_values(fields["id"][:1]), title, abstract)
                fields.clear()
        elif field:
            pieces.append(value)
