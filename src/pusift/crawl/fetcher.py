"""Resolves a URL to its outcome, from the archive if possible and otherwise by fetching it."""

import re
import time
from collections.abc import Container

from pusift.crawl.addresses import canonicalize_url, get_request_target
from pusift.crawl.archive import Archive
from pusift.crawl.client import Client, create_lock_registry
from pusift.crawl.outcomes import (
    FETCHED,
    PRIVATE_ADDRESS,
    REDIRECTED,
    WAIT_TOO_LONG,
    FetchError,
    Outcome,
)
from pusift.crawl.robots import RobotsPolicy
from pusift.crawl.settings import CrawlSettings
from pusift.crawl.transport import Response
from pusift.text.responses import find_skip_reason

_INVALID_URL = "not an http or https URL"
_ESCAPABLE_CHARACTER = re.compile(r"[^\w./-]")


class Fetcher:
    def __init__(self, settings: CrawlSettings, client: Client, archive: Archive) -> None:
        self._settings, self._client, self._archive = settings, client, archive
        self._robots = RobotsPolicy(client, archive)
        self._get_url_lock = create_lock_registry()
        retry_before = settings.retry_before.timestamp() if settings.retry_before else 0
        self._retry_before = min(retry_before, time.time())

    async def resolve_url(self, start_url: str) -> Outcome:
        """Follow redirects from `start_url` and return the final outcome. Each hop is archived."""
        if not (url := canonicalize_url(start_url)):
            return Outcome(start_url, _INVALID_URL)
        hops = await self._follow_redirects(url)
        if hops[-1].kind == REDIRECTED and (stale_hops := self._select_stale_hops(url, hops)):
            hops = await self._follow_redirects(url, stale_hops)
        outcome = hops[-1]
        if outcome.kind == REDIRECTED:
            return Outcome(outcome.detail, "too many redirects")
        is_unchecked = outcome.kind == FETCHED and self._archive.is_legacy(outcome)
        reason = is_unchecked and find_skip_reason(self._archive.read_page(outcome), outcome.detail)
        return outcome._replace(kind=reason) if reason else outcome

    async def _follow_redirects(self, url: str, stale: Container[Outcome] = ()) -> list[Outcome]:
        """Return the outcome of each hop from `url`. The `stale` outcomes are fetched again."""
        hops: list[Outcome] = []
        for _ in range(self._settings.max_redirects + 1):
            async with self._get_url_lock(url):
                outcome = self._archive.find_outcome(url)
                if not outcome or outcome in stale or self._should_retry(outcome):
                    outcome = await self._fetch_url(url)
            hops.append(outcome)
            if outcome.kind != REDIRECTED:
                break
            url = outcome.detail
        return hops

    def _select_stale_hops(self, url: str, hops: list[Outcome]) -> set[Outcome]:
        """Return the `hops` to fetch again, of a chain from `url` that has too many redirects.

        A legacy file stores a redirect from `/a'b` to `/a%27b` as a loop.
        """
        targets = map(get_request_target, [url, *(hop.detail for hop in hops)])
        is_suspect = len(set(hops)) < len(hops) and any(map(_ESCAPABLE_CHARACTER.search, targets))
        expired_hops = {hop for hop in hops if (hop.timestamp or 0) < self._retry_before}
        return expired_hops | {hop for hop in hops if is_suspect and self._archive.is_legacy(hop)}

    def _should_retry(self, outcome: Outcome) -> bool:
        if outcome.kind == PRIVATE_ADDRESS and self._settings.allow_private:
            return True
        is_failure = outcome.kind not in (FETCHED, REDIRECTED)
        return is_failure and (outcome.timestamp or 0) < self._retry_before

    async def _fetch_url(self, url: str) -> Outcome:
        """Fetch `url` if robots.txt allows it, and archive the page, redirect or failure."""
        max_bytes = int(self._settings.max_megabytes * 1e6)
        try:
            crawl_delay = await self._robots.check_url(url)
            if crawl_delay > max(self._settings.max_wait, self._settings.delay):
                raise FetchError(WAIT_TOO_LONG, f"Crawl-delay: {crawl_delay:g}")
            response = await self._client.fetch_response(url, max_bytes, crawl_delay)
            if location := response.redirect_target:
                if not (target := canonicalize_url(location, url)):
                    raise FetchError(_INVALID_URL, f"redirect to {location[:200]}")
                return self._archive.add_metadata(url, REDIRECTED, target)
            _validate_page(response, max_bytes)
        except FetchError as error:
            return self._archive.add_metadata(url, error.reason, error.detail)
        return self._archive.add_page(url, response.to_bytes())


def _validate_page(response: Response, max_bytes: int) -> None:
    if not 200 <= response.status < 300:
        raise FetchError(f"HTTP {response.status}")
    if len(response.body) > max_bytes:
        raise FetchError("too large", f"over {max_bytes:,} bytes")
    content_type = response.headers.get("Content-Type", "").encode(errors="replace").decode()
    if reason := find_skip_reason(response.body, content_type):
        raise FetchError(reason)
