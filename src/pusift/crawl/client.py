"""A rate-limited HTTP client: one request at a time per host, with delays and bounded retries."""

import asyncio
import math
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from weakref import WeakValueDictionary

from yarl import URL

from pusift.crawl.addresses import create_request_url, create_socket
from pusift.crawl.archive import Archive
from pusift.crawl.connectivity import MAX_PROBE_ORIGINS, ConnectivityMonitor
from pusift.crawl.outcomes import WAIT_TOO_LONG, FetchError
from pusift.crawl.settings import CrawlSettings
from pusift.crawl.transport import ConnectionPool, NoResponseError, Response

INITIAL_BACKOFF = 1.0
"""The seconds before the first retry. The backoff doubles with each further retry."""

_MAX_PAUSE_SECONDS = 7 * 86400


def create_lock_registry() -> Callable[[str], asyncio.Lock]:
    """Return a function that gets the lock for a key. Unused locks are garbage-collected."""
    locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
    return lambda key: locks.setdefault(key, asyncio.Lock())


def parse_retry_after(header: str, now: float) -> float | None:
    """Return the seconds to wait for a Retry-After `header` (seconds or a date), if it is valid."""
    try:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - now if date else float(header)
    except (ValueError, OverflowError):
        return None
    return min(seconds, _MAX_PAUSE_SECONDS) if seconds >= 0 else None


class Client:
    def __init__(self, settings: CrawlSettings, archive: Archive) -> None:
        socket_factory = partial(create_socket, allow_private=settings.allow_private)
        origins = archive.get_recent_origins(MAX_PROBE_ORIGINS)
        self.monitor = ConnectivityMonitor(origins, socket_factory, settings.timeout)
        self.pool = ConnectionPool(settings, socket_factory)
        self._settings, self._archive = settings, archive
        self._semaphore = asyncio.Semaphore(settings.concurrency)
        self._get_host_lock = create_lock_registry()
        self._pause_ends = archive.get_pauses()
        self._response_times: dict[str, float] = {}
        # The previous job may have just received a response from any host.
        self._previous_job_end = -math.inf if archive.is_new else time.monotonic()

    async def fetch_response(
        self, canonical_url: str, max_bytes: int, crawl_delay: float = 0, text_only: bool = True
    ) -> Response:
        """Request `canonical_url` with retries, and return the last response, of any status.

        `crawl_delay` is from the site's robots.txt. An attempt during a network outage does not
        count as a retry.
        """
        url = create_request_url(canonical_url)
        host, retry_count = (url.raw_host or "").rstrip("."), 0
        while True:
            backoff = INITIAL_BACKOFF * 2**retry_count
            is_last = retry_count == self._settings.retries
            try:
                async with self._get_host_lock(host):
                    await self._wait_for_host(host, max(crawl_delay, self._settings.delay))
                    async with self._semaphore:
                        start_time = time.monotonic()
                        response = await self._send_request(host, url, max_bytes, text_only)
                    self.monitor.record_response(url)
                    if not response.is_retryable:
                        return response
                    self._apply_retry_after(host, response, backoff)
                if is_last:
                    return response
                await asyncio.sleep(backoff)
            except NoResponseError as error:
                failure_time = time.monotonic()
                await asyncio.sleep(INITIAL_BACKOFF if is_last else backoff)
                if not await self.monitor.is_host_failure(url, error, start_time, failure_time):
                    continue
                if is_last:
                    raise
            retry_count += 1

    async def _send_request(self, host: str, url: URL, max_bytes: int, text_only: bool) -> Response:
        try:
            return await self.pool.send_request(url, max_bytes, text_only)
        finally:
            self._response_times[host] = time.monotonic()

    async def _wait_for_host(self, host: str, delay: float) -> None:
        """Sleep until `delay` seconds after the last response of `host`, and its pause ends."""
        pause = self._pause_ends.get(host, 0) - time.time()
        if pause > self._settings.max_wait:
            raise FetchError(WAIT_TOO_LONG, f"Retry-After: {pause:.0f}")
        last_response_time = self._response_times.get(host, self._previous_job_end)
        if (seconds := max(pause, last_response_time + delay - time.monotonic())) > 0:
            await asyncio.sleep(seconds)

    def _apply_retry_after(self, host: str, response: Response, backoff: float) -> None:
        """Pause all requests to `host`, in later jobs too, after a Retry-After header or a 429."""
        seconds = parse_retry_after(response.headers.get("Retry-After", ""), time.time())
        if seconds is None and response.status == 429:
            seconds = min(backoff, self._settings.max_wait)
        if seconds:
            self._pause_ends[host] = time.time() + seconds
            self._archive.add_pause(host, self._pause_ends[host])
