"""robots.txt and rate limits. Intervals have only lower bounds, so load cannot fail a test."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from loopback import serve_page, serve_redirect, serve_sequence, serve_status

from pusift.crawl.client import parse_retry_after
from pusift.crawl.manifest import crawl_source
from pusift.crawl.settings import CrawlSettings, CrawlSource


def get_intervals(server, origin):
    timestamps = [
        request.timestamp for request in server.requests if request.url.startswith(origin)
    ]
    return [later - earlier for earlier, later in pairwise(timestamps)]


def serve_robots_txt(text):
    return serve_page(text, "text/plain")


def test_robots_txt_response_determines_outcome(server, run_crawl):
    disallow = serve_robots_txt("\ufeffUser-agent: *\nDisallow: /page")
    oversized = serve_robots_txt(
        "User-agent: *\n" + "# filler\n" * 55_000 + "Disallow: /page\n" + "#\n" * 10**5
    )
    cases = [
        (disallow, "forbidden by robots.txt"),
        (serve_robots_txt(b"User-agent: *\nDisallow: /page # \xe9"), "forbidden by robots.txt"),
        (oversized, "forbidden by robots.txt"),
        (
            serve_redirect(server.add_route(f"{server.add_origin()}/rules", disallow)),
            "forbidden by robots.txt",
        ),
        (serve_redirect("/robots.txt"), "fetched"),
        (serve_status(403), "fetched"),
        (serve_status(503), "robots.txt unreachable"),
        (serve_status(429), "robots.txt unreachable"),
        (serve_robots_txt("User-agent: *\nCrawl-delay: 86400"), "host asks for a long wait"),
    ]
    expected = {}
    for handler, outcome in cases:
        origin = server.add_origin()
        server.add_route(f"{origin}/robots.txt", handler)
        expected[server.add_route(f"{origin}/page")] = outcome
    forbidden_url = next(iter(expected))
    redirect_url = server.add_route(f"{server.add_origin()}/", serve_redirect(forbidden_url))
    expected[redirect_url] = "forbidden by robots.txt"

    assert {url: row["outcome"] for url, row in run_crawl(expected).items()} == expected
    assert sum(url.endswith("/page") for url in server.requested_urls) == 2


def test_interval_is_maximum_of_delay_and_crawl_delay(server, run_crawl):
    default_origin, slow_origin = server.add_origin(), server.add_origin()
    server.add_route(
        f"{slow_origin}/robots.txt", serve_robots_txt("User-agent: *\nCrawl-delay: 0.2")
    )
    urls = [
        server.add_route(f"{origin}/{i}")
        for origin in (default_origin, slow_origin)
        for i in range(3)
    ]
    redirect = serve_redirect(server.add_route(f"{slow_origin}/via"))
    run_crawl([*urls, server.add_route(f"{server.add_origin()}/", redirect)], delay=0.1)
    for origin, interval_count, min_interval in [(default_origin, 3, 0.1), (slow_origin, 4, 0.2)]:
        intervals = get_intervals(server, origin)
        assert len(intervals) == interval_count and min(intervals) >= min_interval


def test_concurrent_requests_are_limited_and_go_to_distinct_hosts(server, run_crawl):
    active_hosts, snapshots, is_saturated = [], [], asyncio.Event()

    async def wait_for_saturation(request):
        active_hosts.append(request.host)
        snapshots.append(list(active_hosts))
        if len(active_hosts) == 3:
            is_saturated.set()
        await is_saturated.wait()
        await asyncio.sleep(0.02)
        active_hosts.remove(request.host)
        return await serve_page(request.path)(request)

    origins = [server.add_origin() for _ in range(5)]
    urls = [f"{origin}/{i}" for origin in origins for i in range(3)]
    run_crawl([server.add_route(url, wait_for_saturation) for url in urls], concurrency=3)
    assert max(map(len, snapshots)) == 3
    assert all(len(set(snapshot)) == len(snapshot) for snapshot in snapshots)


def test_retry_after_pauses_all_urls_of_the_host(server, run_crawl):
    origin = server.add_origin()
    handler = serve_sequence(serve_status(429, {"Retry-After": "1"}), serve_page("text"))
    rows = run_crawl([server.add_route(f"{origin}/{i}", handler) for i in range(3)])
    assert {row["outcome"] for row in rows.values()} == {"fetched"}
    assert get_intervals(server, origin)[1] >= 0.99


def test_long_retry_after_persists_across_jobs(server, run_crawl):
    origin, valid_url = server.add_origin(), server.add_route(f"{server.add_origin()}/")
    paused_url = server.add_route(f"{origin}/1", serve_status(503, {"Retry-After": "3600"}))
    run_crawl([valid_url, paused_url])
    rows = run_crawl([valid_url, server.add_route(f"{origin}/2")])
    assert rows[f"{origin}/2"]["outcome"] == "host asks for a long wait"
    assert sorted(server.requested_urls) == sorted([valid_url, paused_url])


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Thu, 01 Jan 1970 00:01:10 GMT", 60), ("9" * 400, 7 * 86400)]
    + [(invalid, None) for invalid in ("", "soon", "-1", "nan", "Thu, 01 Jan 1970 00:00:01 GMT")],
)
def test_parse_retry_after_accepts_seconds_or_a_date(header, seconds):
    assert parse_retry_after(header, now=10) == seconds


def test_concurrent_jobs_share_pages_and_respect_delay(server, tmp_path):
    origin = server.add_origin()
    urls = [server.add_route(f"{origin}/{i}") for i in range(5)]

    def run_job(name, job_urls):
        Path(tmp_path, name).write_text("\n".join(job_urls))
        source = CrawlSource(urls=str(tmp_path / name))
        settings = CrawlSettings(allow_private=True, delay=0.1)
        crawl_source(source, settings, tmp_path / f"{name}.parquet", tmp_path / "crawls")

    with ThreadPoolExecutor() as pool:
        list(pool.map(run_job, "ab", [urls[:3], urls[2:]]))
    assert sorted(server.requested_urls) == urls
    assert len(get_intervals(server, origin)) == 5 and min(get_intervals(server, origin)) >= 0.1


def test_user_agent_contains_product_token_and_contact(server, run_crawl):
    run_crawl([server.add_route(f"{server.add_origin()}/")], contact="lab@example.org")
    assert {request.user_agent for request in server.requests} == {
        "pusift (research crawler; +lab@example.org)"
    }
