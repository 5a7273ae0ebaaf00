"""HTTP servers on loopback addresses, with fault injection, for benchmarks and tests."""

import asyncio
import socket
import threading
import time
import zlib
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from aiohttp import web


class LoggedRequest(NamedTuple):
    url: str
    timestamp: float
    user_agent: str


class LoopbackServer:
    """Serves any number of origins, each on its own loopback address, and logs all `requests`.

    A URL without a route returns 404. Every response is delayed by `latency` seconds.
    """

    def __init__(self, latency=0.0):
        self.routes, self.requests, self.latency = {}, [], latency
        self._addresses = (f"127.0.{i // 250}.{i % 250 + 1}" for i in count())
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._sites, self._reserved_sockets = {}, []

    def __enter__(self):
        self._thread.start()
        self._runner = self._run_coroutine(self._create_runner())
        return self

    def __exit__(self, *_):
        self._run_coroutine(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        for reserved_socket in self._reserved_sockets:
            reserved_socket.close()

    def reserve_origin(self, scheme="http"):
        """Bind a port and return its origin, which rejects connections until `start_origin`."""
        reserved_socket = _bind_socket((next(self._addresses), 0))
        self._reserved_sockets.append(reserved_socket)
        return "{}://{}:{}".format(scheme, *reserved_socket.getsockname())

    def add_origin(self, ssl_context=None):
        """Start serving a new origin, and return it."""
        origin = self.reserve_origin("https" if ssl_context else "http")
        self.start_origin(origin, ssl_context)
        return origin

    def start_origin(self, origin, ssl_context=None):
        address, port = origin.partition("//")[2].split(":")
        listener = _bind_socket((address, int(port)))
        self._sites[origin] = web.SockSite(self._runner, listener, ssl_context=ssl_context)
        self._run_coroutine(self._sites[origin].start())

    def stop_origin(self, origin):
        self._run_coroutine(self._sites.pop(origin).stop())

    def add_route(self, url, handler=None):
        """Serve `url` with `handler`, by default a page that names `url`. Return `url`."""
        self.routes[url] = handler or serve_page(f"<p>The page at {url}")
        return url

    @property
    def requested_urls(self):
        """The requested URLs in order, except those of robots.txt."""
        return [request.url for request in self.requests if not request.url.endswith("/robots.txt")]

    def _run_coroutine(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _create_runner(self):
        server = web.Server(self._handle_request, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        return runner

    async def _handle_request(self, request):
        url = f"{request.scheme}://{request.host}{request.raw_path}"
        self.requests.append(
            LoggedRequest(url, time.monotonic(), request.headers.get("User-Agent"))
        )
        await asyncio.sleep(self.latency)
        return await self.routes.get(url, serve_status(404))(request)


def _bind_socket(address):
    bound_socket = socket.socket()
    bound_socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    bound_socket.bind(address)
    return bound_socket


def serve_page(body, content_type="text/html", status=200, headers=None):
    """Return a request handler that responds with `body`."""
    content = body.encode() if isinstance(body, str) else body
    headers = {"Content-Type": content_type, **(headers or {})}

    async def handle_request(request):
        return web.Response(body=content, status=status, headers=headers)

    return handle_request


def serve_status(status, headers=None):
    return serve_page("", status=status, headers=headers)


def serve_redirect(target):
    return serve_status(302, {"Location": target})


def serve_sequence(*handlers):
    """Return a handler that uses each of `handlers` for one request, and then repeats the last."""
    remaining = list(handlers)
    return lambda request: (remaining.pop(0) if len(remaining) > 1 else remaining[0])(request)


def serve_delayed(seconds, handler):
    async def handle_request(request):
        await asyncio.sleep(seconds)
        return await handler(request)

    return handle_request


def serve_infinite_body(chunk=b"more " * 10_000, interval=0.0, use_gzip=False):
    """Return a handler that sends `chunk` every `interval` seconds until the client disconnects."""

    async def handle_request(request):
        headers = {"Content-Type": "text/html"} | ({"Content-Encoding": "gzip"} if use_gzip else {})
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        compressor = zlib.compressobj(wbits=31)
        with suppress(ConnectionError):
            while True:
                data = use_gzip and compressor.compress(chunk) + compressor.flush(zlib.Z_SYNC_FLUSH)
                await response.write(data or chunk)
                await asyncio.sleep(interval)
        return response

    return handle_request


async def close_connection(request):
    """Close the connection of `request` without a response."""
    request.transport.close()
    return web.Response()
