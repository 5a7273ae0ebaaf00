"""Fetches sites in their seeded order until the sample size is reached.

A site is requested only if the sites before it could still yield too few pages. The sample is
therefore a prefix of the order, independent of timing, and no fetched page is discarded.
"""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress

from pusift.core import progress
from pusift.crawl.addresses import compute_url_key
from pusift.crawl.archive import Archive
from pusift.crawl.client import Client
from pusift.crawl.connectivity import ConnectivityUnknownError
from pusift.crawl.fetcher import Fetcher
from pusift.crawl.outcomes import FETCHED, Outcome, Site
from pusift.crawl.settings import CrawlSettings

logger = logging.getLogger(__name__)

_MAX_TASKS = 10_000
"""Far above `concurrency`, so that tasks that wait for a slow host do not block the others."""
_PROGRESS_INTERVAL_SECONDS = 10


async def fetch_sample(
    batches: Iterator[list[Site]], size: int | None, settings: CrawlSettings, archive: Archive
) -> list[tuple[Site, Outcome]]:
    """Fetch `size` pages (None for all) into `archive`. Return the attempted sites, in order.

    A second pass is needed only for URLs that failed before any host had been reached.
    """
    # DNS lookups run in these threads, and time in their queue would count toward `timeout`.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * settings.concurrency))
    stream, client = _SiteStream(batches), Client(settings, archive)
    async with aclosing(client.pool):
        while True:
            fetch_pass = _FetchPass(Fetcher(settings, client, archive))
            if all(outcomes := await fetch_pass.fetch_sites(stream, size or math.inf)):
                return list(zip(stream.sites, filter(None, outcomes), strict=False))
            if not client.monitor.has_reached_host:
                raise client.monitor.create_outage_error()


class _SiteStream:
    """A replayable iterable. It reads `batches` in a thread, so that requests do not time out."""

    def __init__(self, batches: Iterator[list[Site]]) -> None:
        self._batches = batches
        self.sites: list[Site] = []

    async def __aiter__(self) -> AsyncIterator[Site]:
        for site in self.sites:
            yield site
        while (batch := await asyncio.to_thread(lambda: next(self._batches, None))) is not None:
            self.sites += batch
            for site in batch:
                yield site


class _FetchPass:
    """One pass over the sites."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._outcomes: list[Outcome | None] = []
        self._page_keys: set[str] = set()
        self._tasks: set[asyncio.Task[Outcome | None]] = set()
        self._finished: asyncio.Queue[asyncio.Task[Outcome | None]] = asyncio.Queue()
        self._log_time = time.monotonic()

    async def fetch_sites(self, sites: _SiteStream, sample_size: float) -> list[Outcome | None]:
        """Return the outcome of each attempted site, or None where connectivity was unknown."""
        try:
            async for site in sites:
                task = asyncio.create_task(self._fetch_site(site, len(self._outcomes)))
                task.add_done_callback(self._finished.put_nowait)
                self._tasks.add(task)
                self._outcomes.append(None)
                await self._wait_for_capacity(sample_size)
                if len(self._page_keys) >= sample_size:
                    break
            await self._wait_for_capacity(0)
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
        return self._outcomes

    async def _wait_for_capacity(self, size: float) -> None:
        """Collect finished tasks until the pending ones cannot complete a sample of `size`."""
        while self._tasks and len(self._tasks) >= min(_MAX_TASKS, size - len(self._page_keys)):
            task = await self._finished.get()
            self._tasks.remove(task)
            if (outcome := task.result()) and outcome.kind == FETCHED:
                self._page_keys.add(compute_url_key(outcome.url))
            if time.monotonic() - self._log_time > _PROGRESS_INTERVAL_SECONDS:
                self._log_time = time.monotonic()
                url_count = len(self._outcomes) - len(self._tasks)
                progress.logger.info(f"Crawl: {len(self._page_keys):,} pages, {url_count:,} URLs")

    async def _fetch_site(self, site: Site, index: int) -> Outcome | None:
        with suppress(ConnectivityUnknownError):
            outcome = self._outcomes[index] = await self._fetcher.resolve_url(site.url)
            logger.info("%r: %s %r", site.url, outcome.kind, outcome.detail)
        return self._outcomes[index]
