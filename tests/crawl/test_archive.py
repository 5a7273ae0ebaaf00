"""No page is fetched twice or lost across reruns, crashes and network outages."""

import asyncio
import gzip
import subprocess
import sys
import threading
from datetime import datetime
from pathlib import Path

import pytest
from loopback import (
    close_connection,
    serve_delayed,
    serve_page,
    serve_redirect,
    serve_sequence,
    serve_status,
)
from warcio.archiveiterator import ArchiveIterator

from pusift.crawl import warc
from pusift.crawl.pages import read_pages
from pusift.errors import CorruptFileError, FileAccessError, FormatVersionError


def read_responses():
    """Return the sorted (URL, body) pairs of all response records, read with warcio."""
    responses = []
    for path in Path("crawls").glob("*.warc.gz"):
        gzip.decompress(path.read_bytes())  # warcio would ignore a truncated record
        with path.open("rb") as file:
            for record in ArchiveIterator(file, check_digests="raise"):
                if record.rec_type == "response":
                    url = record.rec_headers["WARC-Target-URI"]
                    responses.append((url, record.content_stream().read()))
    return sorted(responses)


def get_fetched_urls(rows):
    return [url for url, row in rows.items() if row["outcome"] == "fetched"]


def test_page_with_several_urls_is_stored_once(server, run_crawl):
    origin = server.add_origin()
    target = server.add_route(
        f"{origin}/", serve_page(gzip.compress(b"text"), headers={"Content-Encoding": "gzip"})
    )
    rows = run_crawl(
        [
            origin,
            f"{origin}/#top",
            *(server.add_route(f"{origin}/{i}", serve_redirect("/")) for i in "ab"),
        ]
    )
    assert read_responses() == [(target, b"text")]
    assert sorted(row["outcome"] for row in rows.values()) == [
        "fetched",
        *["same page as another URL"] * 2,
    ]


def test_sample_replaces_failed_urls_without_fetching_extra_pages(server, run_crawl):
    origins = [server.add_origin() for _ in range(4)]
    urls = [f"{origins[i % 4]}/{i}" for i in range(90)]
    for index, url in enumerate(urls[::3]):
        server.add_route(url, serve_delayed(0.01 * (index % 3), serve_page(url)))
    sample = get_fetched_urls(run_crawl(urls, sample=12))
    assert sorted(sample) == [url for url, _ in read_responses()]
    assert sample == get_fetched_urls(run_crawl(urls))[:12]
    assert len(server.requested_urls) == len(urls)


def test_rerun_requests_only_new_urls_and_expired_failures(server, run_crawl):
    origin = server.add_origin()
    flaky_url = server.add_route(
        f"{origin}/flaky", serve_sequence(*[serve_status(500)] * 3, serve_page("back"))
    )
    urls = [
        server.add_route(f"{origin}/1"),
        server.add_route(f"{origin}/2", serve_redirect("/0")),
        flaky_url,
        server.reserve_origin(),
    ]
    first_rows = run_crawl(urls)
    server.requests.clear()
    assert run_crawl(urls, delay=0.01, retries=5, max_megabytes=1) == first_rows
    Path("crawls/index-1.sqlite").unlink()
    assert run_crawl(urls) == first_rows
    assert server.requests == []

    run_crawl([*urls, server.add_route(f"{origin}/new")])
    assert server.requested_urls == [f"{origin}/new"]

    now = datetime.now()
    assert flaky_url in get_fetched_urls(run_crawl(urls, retry_before=now))
    run_crawl(urls, retry_before=now)
    assert sorted(server.requested_urls) == [f"{origin}/0", flaky_url, f"{origin}/new"]


@pytest.mark.slow
def test_crawl_resumes_after_sigkill(server, run_crawl):
    origin, is_stalled = server.add_origin(), threading.Event()

    async def stall_response(request):
        is_stalled.set()
        return await serve_delayed(60, serve_page("never"))(request)

    handler = serve_sequence(*[serve_page("text")] * 10, stall_response, serve_page("text"))
    urls = [server.add_route(f"{origin}/{i}", handler) for i in range(20)]
    Path("urls.txt").write_text("\n".join(urls))
    program = (
        "from pusift.crawl.manifest import *\n"
        "settings = CrawlSettings(allow_private=True, delay=0)\n"
        "crawl_source(CrawlSource(urls='urls.txt'), settings, Path('manifest'))"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        assert is_stalled.wait(60)
        process.kill()
    (file,) = Path("crawls").glob("*.warc.gz")
    with file.open("ab") as stream:
        stream.write(warc.serialize_record(warc.create_record("response", b"truncated"))[:-9])

    assert len(get_fetched_urls(run_crawl(urls))) == 20
    assert [url for url, _ in read_responses()] == sorted(urls)
    assert len(server.requested_urls) == 21


def test_outage_at_start_records_no_failures(server, run_crawl):
    origins = [server.reserve_origin() for _ in range(3)]
    urls = [server.add_route(f"{origin}/{i}") for origin in origins for i in range(2)]
    with pytest.raises(FileAccessError):
        run_crawl(urls, sample=4)
    for origin in origins:
        server.start_origin(origin)
    assert [row["outcome"] for row in run_crawl(urls, sample=4).values()] == ["fetched"] * 4


@pytest.mark.parametrize("is_transient", [False, True])
def test_outage_during_crawl_records_no_failures(server, run_crawl, is_transient):
    origin = server.add_origin()

    def start_outage():
        server.stop_origin(origin)
        if is_transient:
            threading.Timer(0.5, server.start_origin, [origin]).start()

    async def drop_network(request):
        await asyncio.to_thread(start_outage)
        return await close_connection(request)

    handler = serve_sequence(serve_page("text"), drop_network, serve_page("text"))
    urls = [server.add_route(f"{origin}/{i}", handler) for i in range(5)]
    if not is_transient:
        with pytest.raises(FileAccessError):
            run_crawl(urls, timeout=1, retries=0)
        server.start_origin(origin)
    assert len(get_fetched_urls(run_crawl(urls, retries=0))) == 5


def test_sample_completes_if_first_hosts_are_unreachable(server, run_crawl):
    live_url = server.add_route(f"{server.add_origin()}/")
    rows = run_crawl([live_url, *(server.reserve_origin() for _ in range(20))], sample=1, retries=0)
    expected = ["no connection"] * (len(rows) - 1) + ["fetched"]
    assert [row["outcome"] for row in rows.values()] == expected


def test_deleted_warc_file_is_reported_and_refetched(server, run_crawl):
    urls = [server.add_route(f"{server.add_origin()}/")]
    warc_path = run_crawl(urls)[urls[0]]["warc"]
    Path(warc_path).unlink()
    with pytest.raises(CorruptFileError) as caught:
        list(read_pages(Path("manifest.parquet")))
    assert caught.value.path == warc_path
    run_crawl(urls)
    assert [url for url, _ in read_responses()] == urls


@pytest.mark.parametrize(
    ("record_type", "block"),
    [
        ("warcinfo", b"pusift-format: one\r\n"),
        ("metadata", b"\xff"),
        ("metadata", b"outcome: redirected\r\ndetail: nowhere\r\n"),
        ("response", bytes(20_000)),
    ],
    ids=["version", "fields", "redirect", "size"],
)
def test_invalid_record_is_fetched_again(server, run_crawl, monkeypatch, record_type, block):
    monkeypatch.setattr(warc, "_MAX_RECORD_BYTES", 10_000)
    url = server.add_route(f"{server.add_origin()}/")
    Path("crawls").mkdir()
    record = warc.create_record(record_type, block, url)
    Path("crawls/pusift-0.warc.gz").write_bytes(warc.serialize_record(record))
    assert run_crawl([url])[url]["outcome"] == "fetched"
    assert server.requested_urls == [url]


def test_newer_format_version_is_rejected(run_crawl):
    Path("crawls").mkdir()
    warcinfo = warc.create_record("warcinfo", b"pusift-format: 2\r\n")
    Path("crawls/pusift-later.warc.gz").write_bytes(warc.serialize_record(warcinfo))
    with pytest.raises(FormatVersionError) as caught:
        run_crawl(["mailto:nobody"])
    assert (caught.value.path, caught.value.value) == ("crawls/pusift-later.warc.gz", 2)


def test_corrupt_index_is_rejected_with_its_path(run_crawl):
    Path("crawls").mkdir()
    Path("crawls/index-1.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(CorruptFileError) as caught:
        run_crawl(["mailto:nobody"])
    assert caught.value.path == "crawls/index-1.sqlite"
