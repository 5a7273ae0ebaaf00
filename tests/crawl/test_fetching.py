"""The outcomes of URLs, and the limits and address guard, against servers on loopback."""

import gzip
import socket
import ssl
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
import trustme
from loopback import (
    close_connection,
    serve_delayed,
    serve_infinite_body,
    serve_page,
    serve_redirect,
    serve_sequence,
    serve_status,
)

from pusift.crawl import addresses
from pusift.crawl.pages import Page, read_pages
from pusift.errors import InsufficientDataError
from pusift.files.skipped import Skipped


@pytest.mark.slow
def test_manifest_records_the_outcome_of_each_response_type(server, run_crawl):
    def add_url(handler):
        return server.add_route(f"{server.add_origin()}/page", handler)

    loop_url = f"{server.add_origin()}/loop"
    expected = {
        add_url(serve_page("text")): "fetched",
        add_url(serve_page("no extension", "application/octet-stream")): "not text",
        add_url(serve_redirect(add_url(serve_page("moved")))): "fetched",
        add_url(
            serve_sequence(serve_status(500), serve_status(429), serve_page("at last"))
        ): "fetched",
        add_url(serve_sequence(close_connection, serve_page("second try"))): "fetched",
        add_url(serve_status(404)): "HTTP 404",
        add_url(serve_status(503)): "HTTP 503",
        add_url(serve_status(302)): "HTTP 302",
        add_url(serve_page(" \n")): "empty",
        add_url(serve_page("%PDF", "application/pdf")): "not text",
        add_url(serve_page(b"\x7fELF\0", "application/octet-stream")): "not text",
        add_url(serve_page("plain", headers={"Content-Encoding": "gzip"})): "broken reply",
        add_url(close_connection): "broken reply",
        add_url(serve_delayed(60, serve_page("late"))): "timed out",
        add_url(serve_infinite_body(b".", interval=0.05)): "timed out",
        add_url(serve_infinite_body()): "too large",
        add_url(serve_redirect("mailto:nobody")): "not an http or https URL",
        "mailto:nobody": "not an http or https URL",
        server.add_route(loop_url, serve_redirect("/loop")): "too many redirects",
        f"{server.reserve_origin()}/": "no connection",
    }
    rows = run_crawl(expected, timeout=1, max_megabytes=0.1)
    assert {url: row["outcome"] for url, row in rows.items()} == expected


@pytest.mark.parametrize(
    ("handler", "attempt_count"),
    [(serve_status(500), 4), (close_connection, 4), (serve_status(404), 1)],
)
def test_retries_are_bounded(server, run_crawl, handler, attempt_count):
    origin = server.add_origin()
    run_crawl(
        [server.add_route(f"{origin}/bad", handler), server.add_route(f"{origin}/good")], retries=3
    )
    assert server.requested_urls.count(f"{origin}/bad") == attempt_count


def test_read_pages_returns_decompressed_body_and_content_type(server, run_crawl):
    origin = server.add_origin()
    body = "<p>café\r\n\r\n".encode("latin-1")
    content_type = "text/html; charset=latin1"
    server.add_route(
        f"{origin}/caf%C3%A9",
        serve_page(gzip.compress(body), content_type, headers={"Content-Encoding": "gzip"}),
    )
    run_crawl([server.add_route(f"{origin}/old", serve_redirect("café#top")), f"{origin}/gone"])
    assert set(read_pages(Path("manifest.parquet"))) == {
        Page(f"{origin}/old", content_type, body, None),
        Skipped("", f"{origin}/gone", "HTTP 404"),
    }


def test_redirect_chain_stops_at_max_redirects(server, run_crawl):
    origin = server.add_origin()
    server.add_route(f"{origin}/0")
    for hop in range(1, 9):
        server.add_route(f"{origin}/{hop}", serve_redirect(f"/{hop - 1}"))
    rows = run_crawl([f"{origin}/3", f"{origin}/8"], max_redirects=3)
    assert rows[f"{origin}/3"]["final_url"] == f"{origin}/0"
    assert rows[f"{origin}/8"]["outcome"] == "too many redirects"
    assert f"{origin}/4" not in server.requested_urls


def test_decompression_bomb_is_rejected_with_bounded_memory(server, run_crawl):
    origin = server.add_origin()
    gzip_bomb = serve_page(gzip.compress(bytes(100 << 20), 1), headers={"Content-Encoding": "gzip"})
    urls = [
        server.add_route(f"{origin}/bomb", gzip_bomb),
        server.add_route(f"{origin}/endless", serve_infinite_body(use_gzip=True)),
    ]
    tracemalloc.start()
    rows = run_crawl([*urls, server.add_route(f"{origin}/good")], max_megabytes=1)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [rows[url]["outcome"] for url in urls] == ["too large"] * 2
    assert peak_bytes < 30e6


@pytest.mark.slow
def test_open_connections_respect_file_descriptor_limit(server, tmp_path):
    urls = [server.add_route(f"{server.add_origin()}/") for _ in range(150)]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    program = """
import resource
from pusift.crawl.manifest import *
resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
settings = CrawlSettings(allow_private=True, delay=0, concurrency=8, retries=0)
crawl_source(CrawlSource(urls="urls.txt"), settings, Path("manifest"))"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert sorted(server.requested_urls) == sorted(urls)


def test_certificates_are_verified(server, run_crawl):
    ssl_context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(ssl_context)
    untrusted_url = server.add_route(f"{server.add_origin(ssl_context)}/")
    assert (
        run_crawl([untrusted_url, server.add_route(f"{server.add_origin()}/")])[untrusted_url][
            "outcome"
        ]
        == "TLS failure"
    )
    assert untrusted_url not in server.requested_urls


def test_loopback_address_is_blocked_by_default_in_every_notation(server, run_crawl):
    port = server.add_origin().rpartition(":")[2]
    notations = ["127.0.0.1", "127.1", "2130706433", "0x7f.1", "0177.0.0.1", "[::ffff:127.0.0.1]"]
    urls = [f"http://{host}:{port}/{i}" for i, host in enumerate(notations)]
    with pytest.raises(InsufficientDataError) as caught:
        run_crawl(urls, allow_private=False)
    assert caught.value.value == {"private address": 6}
    assert caught.value.setting == "crawl.allow_private"
    assert server.requests == []

    server.add_route(urls[0])
    assert run_crawl(urls[:1], allow_private=True)[urls[0]]["outcome"] == "fetched"


def test_address_guard_checks_the_resolved_address(server, run_crawl, monkeypatch):
    port = int(server.add_origin().rpartition(":")[2])
    address_info = (socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [address_info, address_info])
    with pytest.raises(InsufficientDataError) as caught:
        run_crawl([f"http://site.example:{port}/"], allow_private=False)
    assert caught.value.value == {"private address": 1}
    assert server.requests == []


def test_address_guard_applies_to_redirects_and_robots_txt(server, run_crawl, monkeypatch):
    private_origin = server.add_origin()
    public_origin = server.add_origin()
    second_origin = server.add_origin()
    monkeypatch.setattr(addresses, "is_public_address", lambda address: address != "127.0.0.1")
    server.add_route(
        f"{public_origin}/hop", serve_redirect(server.add_route(f"{private_origin}/secret"))
    )
    server.add_route(f"{second_origin}/robots.txt", serve_redirect(f"{private_origin}/secret"))
    urls = [
        server.add_route(f"{public_origin}/start", serve_redirect("/hop")),
        server.add_route(f"{second_origin}/page"),
    ]
    rows = run_crawl([*urls, server.add_route(f"{public_origin}/fine")], allow_private=False)
    assert [rows[url]["outcome"] for url in urls] == ["private address"] * 2
    assert not [request for request in server.requests if request.url.startswith(private_origin)]
