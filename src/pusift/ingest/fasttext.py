"""fastText's format: one document per line, with labels as `__label__name` tokens."""

import re

from pusift.files.columns import to_label
from pusift.files.formats import TABLE_EXTENSIONS
from pusift.files.inferences import record_inference
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput, clean_document

_LABEL = re.compile(r"(?<![^\s\ufeff])__label__(\S+)")
_LABELED_LINE = re.compile(rb"(?:^|\s)__label__\S+\s*$|^__label__\S+\s")


def is_fasttext(file: DocumentInput, has_extension: bool) -> bool:
    """Detect what the signature does not: labels that end the line, or precede a tab."""
    if file.head.find(b"__label__", 0, 4096) < 0 or file.extension in TABLE_EXTENSIONS:
        return False
    return bool(_LABELED_LINE.search(file.head.splitlines()[0]))


def read_fasttext(file: DocumentInput) -> Records:
    template = file.record_template
    if not file.source.format:
        decision = "fastText: one document per line"
        record_inference(template.file, "format", decision, "the first line has a __label__ token")
    for number, line in enumerate(file.iter_lines(), start=1):
        if line.strip():
            names = (to_label(name.rstrip(",")) for name in _LABEL.findall(line))
            labels = tuple(dict.fromkeys(filter(None, names))) or template.labels
            text = _LABEL.sub("", line).strip()
            document = template._replace(id=f"{template.id}{number}", text=text, labels=labels)
            yield clean_document(document, file.source)
