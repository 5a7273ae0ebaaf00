"""The registry of file formats, and format detection.

A new format is a module with a reader and optionally a signature or a detector, and an entry in
`FORMATS`. Code digests follow import statements, so also import the module in
`pusift.files.tables` (a table format) or `pusift.ingest.files` (a document format).
"""

import io
import re
from collections.abc import Iterator
from functools import cache
from os.path import splitext
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from pusift.files.streams import strip_compression_extension

_resolve_function = cache(resolve_name)
_SIDECAR_NAME = re.compile(
    r"(?:^|[/._-])(?:meta(?:data)?|manifest|infos?|config|settings|schema|index|labels|state"
    r"|(?:data)?package|dataset_dict)\.\w+$",
    re.IGNORECASE,
)


class TableInput(NamedTuple):
    """An open table file, and the options of `read_table`."""

    name: str
    extension: str
    stream: io.BufferedReader
    head: bytes
    header: bool | None = None
    separator: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    quoting: bool | None = None
    keep_repeated_headers: bool | None = None
    keep_blank_rows: bool = False


class Format(NamedTuple):
    """A file format. Functions are named as `module:function`, as some are in higher layers."""

    output: Literal["tables", "documents"]
    """Tables are read from a `TableInput`, and documents from an `ingest.inputs.DocumentInput`."""
    reader: str
    """A function of the input that yields Arrow tables, or `Document` and `Skipped` records."""
    detector: str | None = None
    """A predicate of the input and `has_extension`. Without one, the extension decides."""
    extensions: tuple[str, ...] = ()
    signature: bytes | None = None
    """A regular expression for the start of a document file. It overrides every detector."""

    def matches_file(self, file: Any) -> bool:
        listed = file.extension in self.extensions
        return _resolve_function(self.detector)(file, listed) if self.detector else listed

    def read_file(self, file: Any) -> Iterator[Any]:
        return _resolve_function(self.reader)(file)


FORMATS = {
    "parquet": Format(
        "tables",
        "pusift.files.parquet:read_parquet",
        "pusift.files.parquet:is_parquet",
        (".parquet", ".pq"),
    ),
    "workbook": Format(
        "tables",
        "pusift.files.workbooks:read_workbook",
        "pusift.files.workbooks:is_workbook",
        (".xlsx", ".xlsm", ".xls", ".ods"),
    ),
    "delimited": Format(
        "tables", "pusift.files.delimited:read_delimited", None, (".csv", ".tsv", ".tab", ".psv")
    ),
    "json": Format(
        "tables",
        "pusift.files.records:read_json",
        "pusift.files.records:is_json",
        (".json", ".jsonl", ".ndjson"),
    ),
    "warc": Format("documents", "pusift.ingest.warc:read_warc", "pusift.ingest.warc:is_warc"),
    "mailbox": Format(
        "documents", "pusift.ingest.mailbox:read_mailbox", "pusift.ingest.mailbox:is_mailbox"
    ),
    "pdf": Format("documents", "pusift.ingest.pdf:read_pdf", signature=rb"%PDF-\d"),
    # `read_location` selects this format for zip files that are neither archives nor tables.
    "docx": Format("documents", "pusift.ingest.docx:read_docx"),
    "rtf": Format("documents", "pusift.ingest.rtf:read_rtf", signature=rb"\{\\rtf"),
    "emlx": Format(
        "documents", "pusift.ingest.emlx:read_emlx", signature=rb"\d{1,10} *\r?\n[A-Za-z][\w-]*:"
    ),
    "nbib": Format(
        "documents",
        "pusift.ingest.citations.nbib:read_nbib",
        signature=rb"PMID- *\d|PMC - PMC\d|OWN - \w+[\r\n]",
    ),
    "pubmed_xml": Format(
        "documents",
        "pusift.ingest.citations.pubmed_xml:read_pubmed_xml",
        signature=rb"(?:<[?!][^>]*+>\s*+)*+<(?:Pubmed(?:Book)?Article|MedlineCitation)|"
        rb"(?:<\?[^>]*+>\s*+)?<!DOCTYPE PubmedArticleSet",
    ),
    "wos": Format(
        "documents",
        "pusift.ingest.citations.web_of_science:read_wos",
        signature=rb"FN [^\r\n]*+\s++VR \d|PT [A-Z] *[\r\n]+[A-Z][A-Z\d] ",
    ),
    "wos_table": Format(
        "documents",
        "pusift.ingest.citations.web_of_science:read_wos_table",
        signature=rb"PT\t(?:[A-Z][A-Z\d]\t)*?TI\s",
    ),
    # Databases such as Ovid, Wiley and Scopus write a few short lines before the first record.
    "ris": Format(
        "documents",
        "pusift.ingest.citations.ris:read_ris",
        signature=(
            rb"(?:[^\r\n]{1,200}+[\r\n]\s*+){0,8}?TY[ \t]++-[^\r\n]*+\s++[A-Z][A-Z\d][ \t]++-"
        ),
    ),
    "bibtex": Format(
        "documents",
        "pusift.ingest.citations.bibtex:read_bibtex",
        signature=(
            rb"(?:%[^\r\n]*+\s*+)*+(?:[^\r\n]{1,100}+[\r\n]\s*+){0,3}?@(?:(?i:string|preamble|comment)"
            rb"\s*+\{|(?:[A-Za-z]++\s*+\{|(?i:article|book|inproceedings|misc)\s*+\()"
            rb"[^,\r\n={}]*+,\s*+[\w-]++\s*+=)"
        ),
    ),
    "fasttext": Format(
        "documents",
        "pusift.ingest.fasttext:read_fasttext",
        "pusift.ingest.fasttext:is_fasttext",
        signature=rb"__label__[^\s,;]++,? ",
    ),
    "table": Format(
        "documents", "pusift.ingest.rows:read_rows", "pusift.ingest.format_detection:is_table"
    ),
    "counts": Format(
        "documents",
        "pusift.ingest.vectors:read_counts",
        "pusift.ingest.vectors:is_counts",
        (".svm", ".svmlight", ".libsvm", ".pos", ".unlabel", ".test"),
    ),
    "lines": Format("documents", "pusift.ingest.plain_text:read_lines"),
    # These extensions mark the document as HTML.
    "document": Format(
        "documents",
        "pusift.ingest.plain_text:read_document",
        None,
        (".html", ".htm", ".xhtml", ".shtml"),
    ),
}
"""The formats by name, in the order of detection."""

TABLE_EXTENSIONS = {x for f in FORMATS.values() if f.output == "tables" for x in f.extensions}

_DETECTABLE_FORMATS = [f for f in FORMATS.values() if f.detector or f.extensions]
_SIGNATURES = re.compile(
    rb"\s*+(?:%s)"
    % b"|".join(
        b"(?P<%s>%s)" % (k.encode(), f.signature) for k, f in FORMATS.items() if f.signature
    )
)
"""One expression for all formats, because a source may have a million files."""


def match_signature(head: bytes) -> str | None:
    """Return the name of the document format whose signature `head` starts with."""
    match = _SIGNATURES.match(to_ascii_compatible(head))
    return match.lastgroup if match else None


def to_ascii_compatible(head: bytes) -> bytes:
    """Return `head` without a byte-order mark, and without the NUL bytes of UTF-16 and UTF-32."""
    return (head.replace(b"\0", b"") if 0 in head[:4] else head).lstrip(b"\xef\xbb\xbf\xfe\xff")


def detect_format(file: Any, default: str) -> Format:
    """Return the first format with the output of `default` that matches `file`, or `default`."""
    fallback = FORMATS[default]
    for candidate in _DETECTABLE_FORMATS:
        if candidate.output == fallback.output and candidate.matches_file(file):
            return candidate
    return fallback


def get_extension(name: str) -> str:
    """Return the extension of `name` in lower case, ignoring a compression extension."""
    return splitext(strip_compression_extension(name))[1].lower()  # noqa: PTH122 (Path is slower)


def is_table_name(name: str) -> bool:
    """Return whether `name` has the extension of a table format."""
    return get_extension(name) in TABLE_EXTENSIONS


def has_sidecar_name(name: str) -> bool:
    """Return whether `name` is a usual name of a file that describes other files."""
    return _SIDECAR_NAME.search(strip_compression_extension(name)) is not None
