import pytest
from loopback import LoopbackServer

from pusift.core.storage import read_table
from pusift.crawl import client, warc
from pusift.crawl.manifest import crawl_source
from pusift.crawl.settings import CrawlSettings, CrawlSource


@pytest.fixture
def server():
    with LoopbackServer() as server:
        yield server


@pytest.fixture
def run_crawl(tmp_path, monkeypatch):
    """Return a function that crawls `urls` in `tmp_path` and returns the manifest rows by URL."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "INITIAL_BACKOFF", 0.02)

    def crawl_urls(urls, sample=None, **settings):
        (tmp_path / "urls.txt").write_text("\n".join(urls))
        settings = CrawlSettings(**{"allow_private": True, "delay": 0} | settings)
        crawl_source(
            CrawlSource(urls="urls.txt", sample=sample), settings, tmp_path / "manifest.parquet"
        )
        return {row["url"]: row for row in read_table(tmp_path / "manifest.parquet").to_pylist()}

    return crawl_urls


@pytest.fixture
def write_legacy_archive(tmp_path):
    """Return a function that writes a format 1 file without the warcinfo field `pusift-urls`."""

    def write_archive(pages=(), outcomes=()):
        records = [warc.create_record("warcinfo", b"pusift-format: 1\r\n")]
        for url, message in pages:
            records.append(warc.create_record("response", b"HTTP/1.1 200 OK\r\n" + message, url))
        for url, kind, detail in outcomes:
            block = warc.format_fields([("outcome", kind), ("detail", detail)])
            records.append(warc.create_record("metadata", block, url))
        (tmp_path / "crawls").mkdir()
        content = b"".join(map(warc.serialize_record, records))
        (tmp_path / "crawls/pusift-0.warc.gz").write_bytes(content)

    return write_archive
