"""The parser of formats whose lines start with a field tag: RIS, MEDLINE and Web of Science."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pusift.ingest.citations.records import TRUNCATED, Citation, join_values


class TaggedFormat(NamedTuple):
    """Of the `title`, `abstract` and `id` tags, the first that has a value is used."""

    tag_pattern: re.Pattern[str]
    """Matches a line up to its value. The last group that matches is the tag."""
    unique: tuple[str, ...]
    """Tags that occur once in a record, so that a repetition starts the next record."""
    title: tuple[str, ...]
    abstract: tuple[str, ...]
    id: tuple[str, ...]
    end: str | None = None
    """The tag that ends a record."""
    ignored: tuple[str, ...] = ()
    """Tags of the file's header and footer."""


def parse_tagged(lines: Iterable[str], syntax: TaggedFormat) -> Iterator[Citation]:
    """Yield each record. An untagged line continues a field, and is ignored between records."""
    fields: dict[str, list[list[str]]] = {}
    value_lines: list[str] = []
    for line in lines:
        line = line.lstrip("\ufeff")  # concatenated exports keep their byte-order marks
        if not (match := syntax.tag_pattern.match(line)):
            if fields:
                value_lines.append(line)
            continue
        tag = match[match.lastindex or 0].rstrip()
        if fields and (tag == syntax.end or (tag in syntax.unique and tag in fields)):
            yield _build_citation(fields, syntax)
            fields = {}
        if tag != syntax.end and tag not in syntax.ignored:
            fields.setdefault(tag, []).append(value_lines := [line[match.end() :]])
    if fields:
        citation = _build_citation(fields, syntax)
        yield citation._replace(skip_reason=TRUNCATED) if syntax.end else citation


def _build_citation(fields: dict[str, list[list[str]]], syntax: TaggedFormat) -> Citation:
    def select_text(tags: tuple[str, ...]) -> str:
        values = ((" ".join(" ".join(x).split()) for x in fields.get(tag, ())) for tag in tags)
        return next(filter(None, map(join_values, values)), "")

    # Rayyan appends further fields to the line of the DOI, after two or more spaces.
    ids = (x[0].strip().partition("  ")[0] for tag in syntax.id for x in fields.get(tag, ()))
    id = next(filter(None, ids), "")
    return Citation(id, select_text(syntax.title), select_text(syntax.abstract))
