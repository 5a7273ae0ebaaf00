"""Distinguishes a dead link from a network outage.

A request without a response is recorded as a failure only if some host is reachable afterwards.
"""

import asyncio
import math
import socket
import time
from collections.abc import Iterable
from contextlib import suppress

from yarl import URL

from pusift.crawl.addresses import SocketFactory
from pusift.errors import FileAccessError

MAX_PROBE_ORIGINS = 5
_PROBE_TIMEOUT = 5
_MAX_FAILED_HOSTS = 200


class ConnectivityUnknownError(Exception):
    """No host has been reachable yet, so a failure cannot be attributed to its host."""


class ConnectivityMonitor:
    """Probes `origins` that responded earlier, and waits up to `timeout` seconds in an outage."""

    def __init__(self, origins: Iterable[str], factory: SocketFactory, timeout: float) -> None:
        self._origins = dict.fromkeys(map(URL, origins))
        self._create_socket, self._timeout = factory, timeout
        self._success_time = self._probe_time = self._recovery_time = -math.inf
        self._failure_by_host: dict[str | None, str] = {}
        self._probe_lock = asyncio.Lock()

    @property
    def has_reached_host(self) -> bool:
        return self._success_time > -math.inf

    def record_response(self, url: URL) -> None:
        self._success_time = time.monotonic()
        self._origins[url.origin()] = None
        if len(self._origins) > MAX_PROBE_ORIGINS:
            del self._origins[next(iter(self._origins))]

    async def is_host_failure(self, url: URL, error: Exception, start: float, end: float) -> bool:
        """Return whether the network was up during a request that ran from `start` to `end`.

        Waits for an outage to end, and raises `FileAccessError` if it exceeds the timeout.
        """
        async with self._probe_lock:
            if end > max(self._success_time, self._probe_time):
                await self._probe_origins()
            if self._success_time < end:
                self._failure_by_host[url.raw_host] = f"{url}: {error}"
                if not self.has_reached_host and len(self._failure_by_host) < _MAX_FAILED_HOSTS:
                    raise ConnectivityUnknownError
                await self._wait_for_recovery(end)
        return start > self._recovery_time

    def create_outage_error(self) -> FileAccessError:
        return FileAccessError(
            f"No host is reachable. The last failure was {[*self._failure_by_host.values()][-1]}. "
            "Check the network and rerun the command. Fetched pages are kept, and the URLs without "
            "a response will be retried."
        )

    async def _wait_for_recovery(self, failure_time: float) -> None:
        while self._success_time < failure_time:
            if not self.has_reached_host or time.monotonic() > failure_time + self._timeout:
                raise self.create_outage_error()
            await asyncio.sleep(1)
            await self._probe_origins()
        self._recovery_time = self._success_time

    async def _probe_origins(self) -> None:
        """Try to open a TCP connection to an origin that responded earlier. Nothing is sent."""
        loop = asyncio.get_running_loop()
        self._probe_time = time.monotonic()
        for url in reversed(list(self._origins)):
            with suppress(OSError):
                for info in await loop.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM):
                    with suppress(OSError), self._create_socket(info) as probe:
                        probe.setblocking(False)
                        await asyncio.wait_for(loop.sock_connect(probe, info[4]), _PROBE_TIMEOUT)
                        self._success_time = time.monotonic()
                        return
