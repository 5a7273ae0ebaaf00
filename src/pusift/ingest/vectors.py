"""Precomputed term counts in the SVMlight format, and in LPU's variant with an optional target."""

import re

from pusift.errors import InvalidValueError
from pusift.files.columns import to_label
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput
from pusift.text.content import decode_content

_NUMBER = r"(?:\d{1,20}+(?:\.\d*+)?|\.\d++)(?:[eE](?:-\d++|\+?[01]?\d))?"
_LINE = re.compile(
    r"\s*+(?P<targets>[-+]?[\d.][-+\d.,eE]*+(?:\s++|$))?(?:qid:\d++\s*+)?"
    rf"(?P<pairs>(?:\d++:{_NUMBER}(?:\s++|$|(?=#)))*+)(?:#(?P<comment>.*))?"
)
_REDUNDANT_ZEROS = re.compile(r"(?<![^ ])0+(?=\d)|\.0*(?![^ ])")
_NUMERIC_PREFIX = re.compile(r"(?:\s*+#.*+)*+((?:[-+\d\s.,:eE]++|qid|#.*+)++)")
_PAIR = re.compile(r"(?<!\S)\d+:[-+\d.eE]+(?!\S)")
_MIN_PAIRS_WITHOUT_EXTENSION = 8
"""Fewer `feature:count` pairs could be times of day."""


def is_counts(file: DocumentInput, has_extension: bool) -> bool:
    head = file.head[:4096]
    prefix = _NUMERIC_PREFIX.match(decode_content(head)) if b":" in head else None
    pair_count = len(_PAIR.findall(prefix[1])) if prefix else 0
    return pair_count >= (1 if has_extension else _MIN_PAIRS_WITHOUT_EXTENSION)


def read_counts(file: DocumentInput) -> Records:
    """Yield a document for each line. Its id is the trailing comment, or else the line number."""
    template = file.record_template._replace(counted=True)
    for number, line in enumerate(file.iter_lines(), start=1):
        if not (match := _LINE.fullmatch(line)):
            message = (
                f"{template.file}, line {number}: expected `target feature:count …` with counts "
                f">= 0, got '{line[:60]}'. Fix the line, or save numeric features as a table."
            )
            raise InvalidValueError(message, path=template.file, line=number, value=line)
        if match["targets"] or match["pairs"]:
            labels = tuple(filter(None, map(to_label, (match["targets"] or "").split(","))))
            id = (match["comment"] or "").strip() or f"{template.id}{number}"
            pairs = _REDUNDANT_ZEROS.sub("", " ".join(match["pairs"].split()))
            yield template._replace(id=id, text=pairs, labels=labels or template.labels)
