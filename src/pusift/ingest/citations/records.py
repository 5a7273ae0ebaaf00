"""The conversion of bibliographic records to documents."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pusift.files.inferences import record_inference
from pusift.files.skipped import Skipped
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput, clean_document
from pusift.text.placeholders import is_placeholder

MALFORMED = "malformed record"
TRUNCATED = "truncated record"

_EBSCO_NOTICE = re.compile(r"Copyright of .{1,300}? is the property of .{1,900}", re.DOTALL)


class Citation(NamedTuple):
    id: str = ""
    title: str = ""
    abstract: str = ""
    skip_reason: str | None = None


def convert_citations(file: DocumentInput, name: str, citations: Iterable[Citation]) -> Records:
    """Yield a record for each of `citations`. `name` identifies the format in the report."""
    template, number = file.record_template, 0
    for number, citation in enumerate(citations, start=1):
        id = citation.id or f"{template.id}{number}"
        if citation.skip_reason:
            yield Skipped(template.file, id, citation.skip_reason)
        else:
            text = "\n".join(
                x for x in (citation.title, citation.abstract) if x and not is_placeholder(x)
            )
            yield clean_document(template._replace(id=id, text=text), file.source)
    if not number:
        yield Skipped(template.file, file.file_id, f"no {name} records")
    elif not file.source.format:
        decision = f"{name}: title and abstract of each record"
        record_inference(template.file, "format", decision, f"{number:,} records")


def join_values(values: Iterable[str]) -> str:
    """Join the distinct values of a repeated field, except for EBSCO's copyright notice."""
    stripped = dict.fromkeys(map(str.strip, values))
    return "\n".join(value for value in stripped if value and not _EBSCO_NOTICE.fullmatch(value))
