"""PubMed's nbib format, also called MEDLINE."""

import re

from pusift.ingest.citations.records import convert_citations
from pusift.ingest.citations.tagged import TaggedFormat, parse_tagged
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput

_NBIB = TaggedFormat(
    re.compile(r"([A-Z]{2}[A-Z ]{2})-(?: |$)"),
    unique=("PMID", "PMC", "OWN", "TI"),
    title=("TI", "BTI", "TT"),
    abstract=("AB", "OAB"),
    id=("PMID", "PMC"),
)


def read_nbib(file: DocumentInput) -> Records:
    return convert_citations(file, "PubMed nbib", parse_tagged(file.iter_lines(), _NBIB))
