"""Streaming readers of DMOZ RDF and Curlie TSV dumps."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from pusift.crawl.outcomes import Site
from pusift.errors import CorruptFileError
from pusift.files.archives import is_archive, iter_files
from pusift.files.streams import iter_text_blocks, open_binary

# DMOZ dumps contain bytes and characters that an XML parser rejects, so they are scanned as text.
_TAG = re.compile(r"<(Topic|ExternalPage) [\w:]+=([\"'])([^<]*?)\2|</ExternalPage>")
_CHILD_ELEMENT = re.compile(r"<(d:Title|d:Description|topic)>([^<]*)")
_ENTITY = re.compile(r"&#?\w{1,10};")
_MAX_ELEMENT_LENGTH = 1 << 20


def read_dump(path: Path) -> Iterator[Site]:
    """Yield each site once per topic that lists it. An invalid row yields a site without topics."""
    if path.is_dir() or "-c.tsv" in path.name:
        return _read_curlie(path)
    with open_binary(path) as stream:
        head = stream.peek()[:4096]
    if is_archive(head):
        return _read_curlie(path)
    if b"<RDF" in head.replace(b"\0", b""):
        return _read_rdf(path)
    raise CorruptFileError(
        f"{path} is not a dump. Expected DMOZ's content.rdf.u8, or Curlie's tar archive, its "
        "directory or one of its *-c.tsv files. For a list of URLs, use `urls` instead of `dump`.",
        path=path,
    )


def _read_rdf(path: Path) -> Iterator[Site]:
    topic, remainder = "", ""
    with open_binary(path) as stream:
        for block in iter_text_blocks(stream, str(path)):
            text, start_tag = remainder + block, None
            for tag in _TAG.finditer(text):
                if tag[1] == "Topic":
                    topic = tag[3]
                elif tag[1]:
                    start_tag = tag
                elif start_tag:
                    children = dict(_CHILD_ELEMENT.findall(text, start_tag.end(), tag.start()))
                    yield _create_site(
                        _unescape_entities(start_tag[3]),
                        _unescape_entities(children.get("topic", topic)),  # absent in old dumps
                        _unescape_entities(children.get("d:Title", "")),
                        _unescape_entities(children.get("d:Description", "")),
                    )
                    start_tag = None
            remainder = text[start_tag.start() :] if start_tag else ""
            if len(remainder) > _MAX_ELEMENT_LENGTH:
                break
    if remainder:
        message = f"{path} is truncated or corrupt at {remainder[:80]!r}. Download it again."
        raise CorruptFileError(message, path=path, value=remainder[:80])


def _unescape_entities(text: str) -> str:
    """Unescape only entities that end in `;`. `html.unescape` would rewrite `&copy=1` in a URL."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def _read_curlie(path: Path) -> Iterator[Site]:
    topic_by_id = {row[0]: row[1] for row in _iter_rows(path, "-s.tsv") if len(row) > 1}
    if not topic_by_id:
        raise CorruptFileError(f"{path} has no topic in *-s.tsv. Use the complete dump.", path=path)
    for url, *fields in _iter_rows(path, "-c.tsv"):
        if len(fields) >= 3 and fields[-1] in topic_by_id:
            yield _create_site(url, topic_by_id[fields[-1]], fields[0], " ".join(fields[1:-1]))
        else:
            yield Site(url)


def _iter_rows(path: Path, suffix: str) -> Iterator[list[str]]:
    """Yield the rows of the files with `suffix` in a directory or archive, or beside a TSV file."""
    is_tsv = "-c.tsv" in path.name and not path.is_dir()
    pattern = path.name.replace("-c.tsv", suffix) if is_tsv else f"**/*{suffix}*"
    for name, stream in iter_files(str((path.parent if is_tsv else path) / pattern)):
        for block in iter_text_blocks(stream, name):
            yield from (row.split("\t") for line in block.split("\n") if (row := line.strip()))


def _create_site(url: str, topic: str, title: str, description: str) -> Site:
    topics = (topic.strip().removeprefix("Top/"),)
    return Site(url.strip(), topics, f"{title}\n{description}".strip())
