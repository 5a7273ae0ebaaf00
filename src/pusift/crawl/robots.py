"""Downloading and caching of robots.txt files (RFC 9309)."""

import re
from copy import copy
from urllib.parse import quote

from pusift.crawl.addresses import canonicalize_url, get_request_target
from pusift.crawl.archive import Archive
from pusift.crawl.client import Client, create_lock_registry
from pusift.crawl.connectivity import ConnectivityUnknownError
from pusift.crawl.outcomes import FetchError
from pusift.crawl.robots_rules import parse_robots_txt
from pusift.crawl.transport import PRODUCT_TOKEN

# From sections 2.3.1.2, 2.4 and 2.5.
_MAX_REDIRECTS = 5
_CACHE_SECONDS = 24 * 3600
_MAX_BYTES = 500 * 1024

_INVALID_BYTES = re.compile("[\udc80-\udcff]+")


class RobotsPolicy:
    """Downloads, caches and applies the robots.txt of each origin."""

    def __init__(self, client: Client, archive: Archive) -> None:
        self._client, self._archive = client, archive
        self._get_origin_lock = create_lock_registry()
        self._error_by_origin: dict[str, Exception] = {}

    async def check_url(self, url: str) -> float:
        """Return the Crawl-delay for `url` in seconds. Raises `FetchError` if it is disallowed."""
        target = get_request_target(url)
        text = await self._load_robots_txt(url.removesuffix(target))
        if not (rules := parse_robots_txt(text, PRODUCT_TOKEN)).is_target_allowed(target):
            raise FetchError("forbidden by robots.txt")
        return rules.crawl_delay

    async def _load_robots_txt(self, origin: str) -> str:
        async with self._get_origin_lock(origin):
            text = self._archive.get_robots_txt(origin, _CACHE_SECONDS)
            if text is None and origin not in self._error_by_origin:
                try:
                    text = await self._download_robots_txt(f"{origin}/robots.txt")
                    self._archive.add_robots_txt(origin, text)
                except (FetchError, ConnectivityUnknownError) as error:
                    # A copy has no traceback, which would keep every frame in memory.
                    self._error_by_origin[origin] = copy(error)
        if text is None:
            raise copy(self._error_by_origin[origin])
        return text

    async def _download_robots_txt(self, url: str) -> str:
        """Return the file at `url`, or "" if it is missing. Raises `FetchError` if unreachable."""
        for _ in range(_MAX_REDIRECTS + 1):
            response = await self._client.fetch_response(url, _MAX_BYTES, text_only=False)
            if response.is_retryable:
                raise FetchError("robots.txt unreachable", f"HTTP {response.status}")
            location, body = response.redirect_target, response.body
            if not (target := location and canonicalize_url(location, url)):
                if len(body) > _MAX_BYTES:  # a truncated rule would match other paths
                    body = body[: max(body.rfind(b"\n"), body.rfind(b"\r"), 0)]
                return _decode_robots_txt(body)
            url = target
        return ""


def _decode_robots_txt(body: bytes) -> str:
    """Decode `body` as UTF-8. Invalid bytes are percent-encoded, because rules match octets."""
    text = body.decode("utf-8-sig", errors="surrogateescape")
    return _INVALID_BYTES.sub(lambda match: quote(match[0], errors="surrogateescape"), text)
