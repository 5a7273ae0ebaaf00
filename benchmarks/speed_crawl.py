"""Crawl speed on loopback hosts with 100 ms latency, against Scrapy and a theoretical bound.

Both crawlers obey robots.txt and send one request at a time per host.
Only pusift stores the pages.
"""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import scrapy
from harness import Comparison, Cost, measure_function
from loopback import LoopbackServer, serve_page
from scrapy.crawler import AsyncCrawlerProcess

from pusift.crawl.manifest import crawl_source
from pusift.crawl.settings import CrawlSettings, CrawlSource

LATENCY = 0.1
HOST_COUNT = 512
PAGES_PER_HOST = 8


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    words = random.Random(0).choices([f"w{i}" for i in range(5000)], k=3500)
    html = serve_page(f"<p>{' '.join(words)}")
    robots = serve_page("User-agent: *\nDisallow: /x", "text/plain")
    with LoopbackServer(LATENCY) as server:
        origins = [server.add_origin() for _ in range(HOST_COUNT)]
        for origin in origins:
            server.add_route(f"{origin}/robots.txt", robots)
        urls = [
            server.add_route(f"{origin}/{i}", html)
            for i in range(PAGES_PER_HOST)
            for origin in origins
        ]

        def measure_crawler(crawler, concurrency: int, delay: float) -> Cost:
            server.requests.clear()
            cost = measure_function(partial(crawler, urls, concurrency, delay), repeats=1)
            assert sorted(server.requested_urls) == sorted(urls)
            return cost

        def describe_workload(concurrency: int, delay: float) -> str:
            return f"Crawl {len(urls):,} pages, {concurrency} at once, delay {delay:g} s"

        yield Comparison(
            describe_workload(256, 0),
            "Scrapy",
            measure_crawler(crawl_with_pusift, 256, 0),
            measure_crawler(crawl_with_scrapy, 256, 0),
            goal=2,
        )
        # With the default settings the rate limits dominate, so no crawler can be twice as fast.
        pusift_cost = measure_crawler(crawl_with_pusift, 64, 1)
        scrapy_cost = measure_crawler(crawl_with_scrapy, 64, 1)
        yield Comparison(describe_workload(64, 1), "Scrapy", pusift_cost, scrapy_cost, goal=1)
        yield Comparison(
            describe_workload(64, 1),
            "theoretical bound",
            pusift_cost,
            Cost(compute_min_seconds(64, 1), 0),
            goal=0.9,
        )


def compute_min_seconds(concurrency: int, delay: float) -> float:
    """Return the minimum crawl time that `concurrency`, `delay` and `LATENCY` allow.

    The hosts' first requests queue for a slot, and the last host's pages then follow serially.
    """
    last_host_seconds = HOST_COUNT / concurrency * LATENCY + PAGES_PER_HOST * (delay + LATENCY)
    return max(last_host_seconds, HOST_COUNT * (1 + PAGES_PER_HOST) * LATENCY / concurrency)


def crawl_with_pusift(urls: list[str], concurrency: int, delay: float) -> None:
    settings = CrawlSettings(allow_private=True, concurrency=concurrency, delay=delay)
    with tempfile.TemporaryDirectory() as directory:
        url_file = Path(directory, "urls.txt")
        url_file.write_text("\n".join(urls))
        crawl_source(
            CrawlSource(urls=str(url_file)),
            settings,
            Path(directory, "manifest"),
            Path(directory, "crawls"),
        )


def crawl_with_scrapy(urls: list[str], concurrency: int, delay: float) -> None:
    class Spider(scrapy.Spider):
        name, start_urls = "peer", urls

        def parse(self, response):
            assert response.body

    process = AsyncCrawlerProcess(
        {
            "CONCURRENT_REQUESTS": concurrency,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
            "DOWNLOAD_DELAY": delay,
            "DOWNLOAD_DELAY_JITTER": 0,
            "ROBOTSTXT_OBEY": True,
            # Scrapy's recommendation for broad crawls, with unused middleware disabled.
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
            "LOG_LEVEL": "ERROR",
            "COOKIES_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "REFERER_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()
