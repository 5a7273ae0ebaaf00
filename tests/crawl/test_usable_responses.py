"""The crawler counts exactly the responses that ingestion turns into documents."""

import gzip
from pathlib import Path

import pytest
from loopback import serve_page

from pusift.ingest.documents import Document
from pusift.ingest.inputs import decode_document
from pusift.ingest.read import read_fetched
from pusift.ingest.settings import Source
from pusift.text.placeholders import is_placeholder

UNUSABLE = [
    (b"words", "application/octet-stream", "not text"),
    (b"<a>words</a>", "text/xml", "not text"),
    (b"<a>words</a>", "application/xml", "not text"),
    (b"a {}", "text/css", "not text"),
    (gzip.compress(b"words"), "application/x-gzip", "not text"),
    (bytes(range(8)) * 9, "text/html", "binary"),
    (b"%PDF-1.4", "text/html", "binary"),
    (b"", "text/plain", "empty"),
    (b"<script>run()</script><img src=a>", "text/html", "empty"),
    (b"<title>Untitled</title>", "text/html", "empty"),
    (b"<p>&nbsp;</p>", "text/html", "empty"),
]
USABLE = [
    (b"words", "", "fetched"),
    (b"words", "TEXT/Plain; charset=utf-8", "fetched"),
    (b"<p>words</p>", "application/xhtml+xml", "fetched"),
    ("words".encode("utf-16"), "text/plain", "fetched"),
]


def read_texts():
    records = read_fetched(Source(urls="urls.txt"), Path("manifest.parquet"), labeled=False)
    return [record.text for record in records if isinstance(record, Document)]


@pytest.mark.parametrize(("body", "content_type", "expected"), UNUSABLE + USABLE)
def test_crawler_and_ingestion_agree(server, run_crawl, body, content_type, expected):
    origin = server.add_origin()
    url = server.add_route(f"{origin}/page", serve_page(body, content_type))
    assert run_crawl([url, server.add_route(f"{origin}/")])[url]["outcome"] == expected
    record = decode_document(Document("", url, ""), body, content_type, Source(urls="urls.txt"))
    text = record.text.strip() if isinstance(record, Document) else ""
    assert (bool(text) and not is_placeholder(text)) == (expected == "fetched")


@pytest.mark.parametrize("is_stored", [False, True])
def test_unusable_responses_do_not_count_toward_sample(
    server, run_crawl, write_legacy_archive, is_stored
):
    origin = server.add_origin()
    responses = {f"{origin}/bad{i}": response for i, response in enumerate(UNUSABLE)}
    if is_stored:
        write_legacy_archive(
            (url, f"Content-Type: {content_type}\r\n\r\n".encode() + body)
            for url, (body, content_type, _) in responses.items()
        )
    for url, (body, content_type, _) in responses.items():
        server.add_route(url, serve_page(body, content_type))
    run_crawl([*responses, *(server.add_route(f"{origin}/{i}") for i in range(10))], sample=9)
    assert len(read_texts()) == 9
    assert not is_stored or responses.keys().isdisjoint(server.requested_urls)


def test_x_gzip_is_decompressed_within_the_size_limit(server, run_crawl):
    origin, headers = server.add_origin(), {"Content-Encoding": "X-Gzip"}
    robots_txt = gzip.compress(b"User-agent: *\nDisallow: /3")
    server.add_route(f"{origin}/robots.txt", serve_page(robots_txt, headers=headers))
    page = gzip.compress(b"<p>words")
    bodies = [page, page[:-9], gzip.compress(b"a" * 10**6), page]
    urls = [
        server.add_route(f"{origin}/{i}", serve_page(body, headers=headers))
        for i, body in enumerate(bodies)
    ]
    rows = run_crawl(urls, max_megabytes=0.1, retries=0)
    expected = ["fetched", "broken reply", "too large", "forbidden by robots.txt"]
    assert [rows[url]["outcome"] for url in urls] == expected
    assert read_texts() == ["words"]


def test_stored_x_gzip_body_is_decompressed(server, run_crawl, write_legacy_archive):
    url = f"{server.add_origin()}/"
    headers = b"Content-Type: text/html\r\nX-Crawler-Content-Encoding: x-gzip\r\n\r\n"
    write_legacy_archive([(url, headers + gzip.compress(b"<p>words"))])
    run_crawl([url])
    assert (read_texts(), server.requests) == (["words"], [])
