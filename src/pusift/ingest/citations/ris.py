"""The RIS format."""

import re

from pusift.files.formats import to_ascii_compatible
from pusift.ingest.citations.records import convert_citations
from pusift.ingest.citations.tagged import TaggedFormat, parse_tagged
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput

_RIS = TaggedFormat(
    re.compile(r"([A-Z][A-Z0-9])  -|(ER) ?-?\s*$"),
    unique=("TY",),
    title=("TI", "T1", "CT", "TT", "BT", "ST"),
    abstract=("AB", "N2"),
    id=("AN", "DO", "ID"),
    end="ER",
    ignored=("EF",),
)
_LOOSE_RIS = _RIS._replace(tag_pattern=re.compile(r"\s*+([A-Z][A-Z0-9])\s++-|\s*+(ER)\s*$"))
"""For files with nonstandard spacing. In other files, a line such as "MS - a review" is text."""
_STANDARD_TYPE_LINE = re.compile(rb"(?<![ \t])TY  -")


def read_ris(file: DocumentInput) -> Records:
    syntax = _RIS if _STANDARD_TYPE_LINE.search(to_ascii_compatible(file.head)) else _LOOSE_RIS
    return convert_citations(file, "RIS", parse_tagged(file.iter_lines(), syntax))
