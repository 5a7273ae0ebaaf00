"""Paths and queries are sent verbatim, and archives with requoted URLs are reused."""

from datetime import datetime

import pytest
from loopback import serve_page, serve_redirect

TARGETS = [
    "/wiki/Crohn%27s", "/a%2Fb%2fc", "/a%3Db%2B", "/%7Euser", "/caf%c3%a9", "/caf%E9?q=%FF",
    "/q?u=http%3A%2F%2Fx&v=%7e+%20", "/r?a[]=1|2", "/s;t=('1')", "//double//slash", "/empty?",
]  # fmt: skip


def test_listed_targets_are_sent_verbatim(server, run_crawl):
    origin = server.add_origin()
    urls = [server.add_route(origin + target) for target in TARGETS]
    rows = run_crawl(urls)
    assert {url: row["outcome"] for url, row in rows.items()} == dict.fromkeys(urls, "fetched")
    assert sorted(server.requested_urls) == sorted(urls)


def test_redirect_targets_are_sent_verbatim(server, run_crawl):
    origin = server.add_origin()
    expected = {
        server.add_route(f"{origin}/{i}", serve_redirect(url)): server.add_route(url)
        for i, url in enumerate(origin + target for target in TARGETS)
    }
    rows = run_crawl(expected)
    assert {url: row["final_url"] for url, row in rows.items()} == expected
    assert {row["outcome"] for row in rows.values()} == {"fetched"}


@pytest.mark.parametrize("path", ["/Crohn's", "/Crohn%27s"])
@pytest.mark.parametrize("has_stored_loop", [False, True])
def test_redirect_to_the_escaped_path_is_not_a_loop(
    server, run_crawl, write_legacy_archive, path, has_stored_loop
):
    origin = server.add_origin()
    unescaped = server.add_route(f"{origin}/Crohn's", serve_redirect("/Crohn%27s"))
    escaped = server.add_route(f"{origin}/Crohn%27s")
    if has_stored_loop:
        write_legacy_archive(outcomes=[(unescaped, "redirected", unescaped)])
    for _ in range(2):
        row = run_crawl([origin + path])[origin + path]
        assert (row["outcome"], row["final_url"]) == ("fetched", escaped)
        assert server.requested_urls == list(dict.fromkeys([origin + path, escaped]))


def test_legacy_outcomes_are_reused_without_a_request(server, run_crawl, write_legacy_archive):
    origin = server.add_origin()
    write_legacy_archive(
        [(f"{origin}/~a", b"Content-Type: text/plain\r\n\r\nstored")],
        [(f"{origin}/~b", "HTTP 404", ""), (f"{origin}/loop", "redirected", f"{origin}/loop")],
    )
    urls = [f"{origin}/%7ea", f"{origin}/%7eb", f"{origin}/loop"]
    rows = run_crawl(urls)
    assert [rows[url]["outcome"] for url in urls] == ["fetched", "HTTP 404", "too many redirects"]
    assert server.requests == []

    for url in urls:
        server.add_route(url)
    rows = run_crawl(urls, retry_before=datetime.now())
    assert {row["outcome"] for row in rows.values()} == {"fetched"}
    assert sorted(server.requested_urls) == sorted(urls[1:])


def test_spellings_of_one_page_count_once(server, run_crawl):
    origin = server.add_origin()
    pages = [server.add_route(origin + path, serve_page("text")) for path in ("/~a", "/%7Ea")]
    urls = [server.add_route(f"{origin}/{i}", serve_redirect(url)) for i, url in enumerate(pages)]
    outcomes = [row["outcome"] for row in run_crawl(urls).values()]
    assert outcomes == ["fetched", "same page as another URL"]


def test_overlong_url_is_not_requested(server, run_crawl):
    origin = server.add_origin()
    run_crawl([server.add_route(f"{origin}/"), f"{origin}/{'a' * 8000}"])
    assert server.requested_urls == [f"{origin}/"]
