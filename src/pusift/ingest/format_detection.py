"""Detection of tables among the files of a text source, by extension or by their first lines."""

import re

from pusift.files.columns import normalize_name
from pusift.files.formats import TABLE_EXTENSIONS
from pusift.files.parquet import PARQUET_SIGNATURE
from pusift.files.records import starts_with_json
from pusift.ingest.inputs import DocumentInput
from pusift.ingest.settings import Source
from pusift.ingest.text_columns import has_document_columns
from pusift.text.content import decode_content

_DELIMITERS = "\t,;|"
_MAX_HEADER_LINES = 10
_MAX_WORDS_PER_NAME = 4


def is_table(file: DocumentInput, has_extension: bool) -> bool:
    """Without a table extension, check only a source's sole file or one with `text` set."""
    head, is_only_file = file.head, not file.template.id
    if file.extension in TABLE_EXTENSIONS or head.startswith(PARQUET_SIGNATURE):
        # A blank file among others is not an error. It is read as a document and skipped as empty.
        return is_only_file or len(head) >= 100 or bool(decode_content(head).strip())
    if not (is_only_file or file.source.text):
        return False
    lines = decode_content(head[:4096]).splitlines()[:_MAX_HEADER_LINES]
    return starts_with_json(head) or _has_text_column(lines, file.source, is_only_file)


def _has_text_column(lines: list[str], source: Source, is_only_file: bool) -> bool:
    """Return whether `lines` start a delimited table, such as Excel's "Unicode text" export."""
    if not source.text:
        names = _parse_header(lines[0]) if len(lines) > 1 else set()
        return len(names) > 1 and ("text" in names or has_document_columns(list(names)))
    requested = {normalize_name(str(column)) for column in source.text}
    if source.separator or source.header is not None or any(map(str.isdecimal, requested)):
        return True
    headers = list(map(_parse_header, lines))
    if any(len(names) > 1 and requested & names for names in headers):
        return True
    # A delimited file counts too, so that a mistyped column raises an error.
    is_delimited = len(lines) > 2 and any(all(d in line for line in lines[:3]) for d in _DELIMITERS)
    return is_only_file and (any(requested & names for names in headers[:1]) or is_delimited)


def _parse_header(line: str) -> set[str]:
    """Return the normalized column names in `line`, or none if a field is too long for a name."""
    fields = re.split(f"[{_DELIMITERS}]", line)
    are_names = all(len(field.split()) <= _MAX_WORDS_PER_NAME for field in fields)
    return set(map(normalize_name, fields)) if are_names else set()
