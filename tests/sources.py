"""A small corpus, and builders of the archive formats that can contain it."""

import io
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import pandas as pd
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from pusift.files.skipped import Skipped

CORPUS = [
    ('The café’s "crème", hot;\nand œufs', "food"),
    ("Bread & butter costs < 5 €", "food"),
    ("A comet passed Saturn", "space"),
    ("Über den Mond", "space"),
]
FRAME = pd.DataFrame(CORPUS, columns=["Text", "Category"])
FILES = {f"{label}/{index}": text for index, (text, label) in enumerate(CORPUS)}


def to_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write_files(directory, files):
    for name, content in files.items():
        (path := Path(directory, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(to_bytes(content))


def serialize_with(write, **options):
    """Return the bytes that `write` writes to a stream."""
    write(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def make_zip(files):
    """Return a zip file with a fixed timestamp, so that its bytes are reproducible."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def make_tar(files, links=()):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(to_bytes(content))
            archive.addfile(entry, io.BytesIO(to_bytes(content)))
        for name, link_type, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = link_type, target
            archive.addfile(entry)
    return buffer.getvalue()


def make_warc(responses, record_type="response"):
    """Return a gzipped WARC. `responses` maps each URL to a body or (body, status, headers)."""
    writer = WARCWriter(buffer := io.BytesIO())
    for url, response in responses.items():
        body, status, headers = response if type(response) is tuple else (response, "200 OK", {})
        options = {"warc_content_type": "text/plain"}
        if record_type == "response":
            options = {"http_headers": StatusAndHeaders(status, list(headers.items()), "HTTP/1.1")}
        payload = io.BytesIO(to_bytes(body))
        writer.write_record(writer.create_warc_record(url, record_type, payload, **options))
    return buffer.getvalue()


def count_reasons(records):
    return Counter(record.reason for record in records if isinstance(record, Skipped))


def get_attributes(error, names):
    """Return the attributes `names` of `error` as a dictionary."""
    return {name: getattr(error, name) for name in names}
