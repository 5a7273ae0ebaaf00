"""Web of Science's tagged and tab-separated formats."""

import re
from collections.abc import Iterator

from pusift.files.columns import normalize_name
from pusift.files.formats import to_ascii_compatible
from pusift.ingest.citations.records import MALFORMED, Citation, convert_citations
from pusift.ingest.citations.tagged import TaggedFormat, parse_tagged
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.rows import read_rows

_WOS = TaggedFormat(
    re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    unique=("PT",),
    title=("TI",),
    abstract=("AB",),
    id=("UT", "DI", "PM"),
    end="ER",
    ignored=("FN", "VR", "EF"),
)


def read_wos(file: DocumentInput) -> Records:
    return convert_citations(file, "Web of Science", parse_tagged(file.iter_lines(), _WOS))


def read_wos_table(file: DocumentInput) -> Records:
    """Read the export as an ordinary table if the source uses other columns, such as labels."""
    source = file.source
    header = re.split(rb"[\r\n]", to_ascii_compatible(file.head), maxsplit=1)[0].decode("latin-1")
    names = set(map(normalize_name, header.split("\t")))
    keys = [*(source.text or ()), source.id, source.label, source.part, source.group]
    has_added_columns = any(len(name) > 2 for name in names)
    if (file.labeled and has_added_columns) or any(
        str(key).isdecimal() or normalize_name(str(key)) in names for key in keys if key is not None
    ):
        text = source.text or [tag for tag in ("TI", "AB") if normalize_name(tag) in names]
        return read_rows(file._replace(source=source.model_copy(update={"text": text})))
    return convert_citations(file, "Web of Science", _parse_table(file.iter_lines()))


def _parse_table(lines: Iterator[str]) -> Iterator[Citation]:
    """Split `lines` at tabs. The format has no quoting, and a title may start with a quote."""
    tags: list[str] = []
    for line in filter(str.strip, lines):
        values = line.lstrip("\ufeff").split("\t")
        if not tags or (values[0] == tags[0] and "TI" in values):  # exports may be concatenated
            tags = "\t".join(values).rstrip().split("\t")
            continue
        fields = dict(zip(tags, map(str.strip, values), strict=False))
        id = next(filter(None, map(fields.get, _WOS.id)), "")
        if len(values) < len(tags) or any(values[len(tags) :]):
            yield Citation(skip_reason=MALFORMED)
        else:
            yield Citation(id, fields.get("TI", ""), fields.get("AB", ""))
