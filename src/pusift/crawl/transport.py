"""Single HTTP requests, with limits on their duration and on the size of the response."""

import asyncio
import resource
import time
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from pusift.crawl.addresses import PrivateAddressError, SocketFactory
from pusift.crawl.outcomes import PRIVATE_ADDRESS, FetchError
from pusift.crawl.settings import CrawlSettings
from pusift.crawl.warc import decompress_x_gzip, format_fields
from pusift.text.content import is_text_type

PRODUCT_TOKEN = "pusift"

_KEEPALIVE_SECONDS = 4  # Apache closes an idle connection after 5
# These headers describe the body as transferred, but it is stored decoded.
_TRANSFER_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}


class NoResponseError(FetchError):
    """A possibly transient failure of the host or of the network."""


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_retryable(self) -> bool:
        return self.status in (408, 429) or self.status >= 500

    @property
    def redirect_target(self) -> str | None:
        return self.headers.get("Location") if self.status in (301, 302, 303, 307, 308) else None

    def to_bytes(self) -> bytes:
        """Serialize as an HTTP message whose headers describe the decoded body."""
        headers = [
            (f"X-Crawler-{name}" if name.lower() in _TRANSFER_HEADERS else name, value)
            for name, value in self.headers.items()
        ]
        headers.append(("Content-Length", str(len(self.body))))
        return b"HTTP/1.1 %d OK\r\n%b\r\n%b" % (self.status, format_fields(headers), self.body)


class ConnectionPool:
    """Keeps connections alive for as many origins as the limit on file descriptors allows."""

    def __init__(self, settings: CrawlSettings, socket_factory: SocketFactory) -> None:
        self._timeout = settings.timeout
        create_session = partial(_create_session, settings.contact, socket_factory=socket_factory)
        self._keepalive_session = create_session(keepalive_timeout=_KEEPALIVE_SECONDS)
        self._closing_session = create_session(force_close=True)
        max_descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._max_origins = min(max_descriptors - 64 - 3 * settings.concurrency, 4096)
        self._expiry_times: OrderedDict[tuple[str, str], float] = OrderedDict()

    async def aclose(self) -> None:
        await self._keepalive_session.close()
        await self._closing_session.close()

    async def send_request(self, url: URL, max_bytes: int, text_only: bool) -> Response:
        """Send one GET request, without following redirects. Raises `FetchError`."""
        origin = url.scheme, url.raw_authority
        keep_alive = origin in self._expiry_times or self._has_capacity()
        session = self._keepalive_session if keep_alive else self._closing_session
        try:
            async with asyncio.timeout(self._timeout), session.get(url, allow_redirects=False) as r:
                body = await _read_body(r, max_bytes, text_only)
                return Response(r.status, r.headers, body)
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError, zlib.error) as error:
            raise _translate_error(error) from None
        finally:
            if keep_alive:  # aiohttp closes idle connections only once per keepalive period
                self._expiry_times[origin] = time.monotonic() + 2 * _KEEPALIVE_SECONDS + 1
                self._expiry_times.move_to_end(origin)

    def _has_capacity(self) -> bool:
        """Evict expired origins, and return whether another one can be kept alive."""
        while self._expiry_times and next(iter(self._expiry_times.values())) < time.monotonic():
            self._expiry_times.popitem(last=False)
        return len(self._expiry_times) < self._max_origins


def _create_session(contact: str | None, **connector_options: Any) -> aiohttp.ClientSession:
    comment = "research crawler" + (f"; +{contact}" if contact else "")
    resolver = aiohttp.ThreadedResolver()
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, resolver=resolver, **connector_options),
        headers={
            "User-Agent": f"{PRODUCT_TOKEN} ({comment})",
            "Accept": "text/html, application/xhtml+xml, text/*;q=0.9, */*;q=0.1",
            "Accept-Encoding": "gzip, deflate",
        },
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        middlewares=[_disable_implicit_retry],
        max_field_size=1 << 16,  # Content-Security-Policy often exceeds the default of 8 kB
    )


async def _read_body(response: aiohttp.ClientResponse, max_bytes: int, text_only: bool) -> bytes:
    """Read at most `max_bytes + 1` bytes of a 2xx body, so that the caller can detect overflow."""
    if not 200 <= response.status < 300:
        return b""
    if text_only and not is_text_type(response.headers.get("Content-Type", "")):
        raise FetchError("not text", response.content_type)
    body = bytearray()
    while len(body) <= max_bytes and (chunk := await response.content.readany()):
        body += chunk
    encoding = response.headers.get("Content-Encoding", "")
    return decompress_x_gzip(bytes(body), encoding, max_bytes + 1)[: max_bytes + 1]


async def _disable_implicit_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Translate errors before aiohttp can retry a dropped request without the host's delay."""
    try:
        return await send(request)
    except aiohttp.ClientError as error:
        raise _translate_error(error) from None


def _translate_error(error: Exception) -> FetchError:
    detail = str(error)[:200]
    match error:
        case aiohttp.ClientSSLError():
            return FetchError("TLS failure", detail)
        case aiohttp.ClientConnectorError(os_error=PrivateAddressError()):
            return FetchError(PRIVATE_ADDRESS)
        case aiohttp.InvalidURL():
            return FetchError("unknown host", detail)
        case aiohttp.ClientConnectorDNSError():
            return NoResponseError("unknown host", detail)
        case aiohttp.ClientConnectorError():
            return NoResponseError("no connection", detail)
        case TimeoutError():
            return NoResponseError("timed out")
    return NoResponseError("broken reply", detail)
