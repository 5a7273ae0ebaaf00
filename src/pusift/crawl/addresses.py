"""URL canonicalization, and the guard against connections to non-public IP addresses."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, TypeAlias
from urllib.parse import quote, unquote

from yarl import URL

from pusift.crawl.outcomes import PRIVATE_ADDRESS

SocketFactory: TypeAlias = Callable[[Any], socket.socket]
"""Creates the socket for one result of `socket.getaddrinfo`."""

MAX_URL_LENGTH = 8000  # RFC 9110, section 4.1
_MAX_HOST_LENGTH = 255

# A fast path: most of the millions of URLs in a dump match this, and need no parsing.
_CANONICAL_URL = re.compile(
    r"https?://([a-z0-9-]{1,63}\.){1,9}[a-z]{2,63}/([\w~-][\w.~-]{0,99}(/|\Z)){0,20}", re.ASCII
)
_UNSENDABLE = re.compile(r'[^!-~]+|["<>]|%(?![0-9a-fA-F]{2})')
_ESCAPED_DOT_SEGMENT = re.compile(r"(?<![^/])(?:%2e|\.){1,2}(?![^/])", re.IGNORECASE)

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special-purpose ranges that `is_global` misses in some versions of Python.
_RESERVED = [ip_network(n) for n in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")]


def canonicalize_url(text: str, base_url: str | None = None) -> str | None:
    """Return the URL to request for `text`, without credentials, dot segments or fragment.

    The path and the query keep their escapes, because a server may distinguish `%27` from `'`.
    Returns None unless it is a valid http or https URL of at most `MAX_URL_LENGTH` characters.
    """
    if _CANONICAL_URL.fullmatch(text):
        return text
    try:
        reference = URL(text, encoded=True)
        url = URL(base_url, encoded=True).join(reference) if base_url else reference
        origin = _format_origin(_parse_url(str(url)))
        path = url.raw_path
        if base_url and not reference.is_absolute() and reference.raw_path[:1] not in ("", "/"):
            directory = get_request_target(base_url).partition("?")[0].rpartition("/")[0]
            path = f"{directory}/{reference.raw_path}"  # `join` requotes the path of `base_url`
        path = _ESCAPED_DOT_SEGMENT.sub(lambda match: unquote(match[0]), path)
        path = URL(origin).join(URL.build(path=path, encoded=True)).raw_path  # resolves the dots
        has_query = "?" in text.partition("#")[0]  # yarl drops an empty query
        query = (reference if has_query else url).raw_query_string
        target = f"{path}?{query}" if has_query or query else path
        target = _UNSENDABLE.sub(lambda match: quote(match[0], errors="surrogateescape"), target)
    except (ValueError, IndexError):  # yarl raises IndexError for some misplaced brackets
        return None
    return origin + target if len(origin + target) <= MAX_URL_LENGTH else None


def compute_url_key(text: str) -> str:
    """Return a string that is equal for URLs that differ only in their percent-encoding.

    It determines samples and slices, so it is part of crawl format 1.
    """
    if _CANONICAL_URL.fullmatch(text):
        return text
    with suppress(ValueError, IndexError):
        url = _parse_url(text)
        if len(key := _format_origin(url) + url.raw_path_qs) <= MAX_URL_LENGTH:
            return key
    return text[:200]


def get_request_target(url: str) -> str:
    """Return the path and query of the canonical `url`."""
    return url[url.index("/", len("https://")) :]


def create_request_url(url: str) -> URL:
    """Convert the canonical `url` to an object that aiohttp sends verbatim."""
    return URL(url).with_path(get_request_target(url), encoded=True)


def _parse_url(text: str) -> URL:
    """Parse and requote `text`. An overlong host is rejected first, because IDNA is quadratic."""
    host = "" if text.isascii() else URL(text, encoded=True).raw_host or ""
    if len(host) > _MAX_HOST_LENGTH:
        raise ValueError(f"The host has more than {_MAX_HOST_LENGTH} characters.")
    return URL(text)


def _format_origin(url: URL) -> str:
    """Return the scheme, host and port of `url`. Raises `ValueError` unless it is http or https."""
    if url.scheme not in ("http", "https") or not (host := url.raw_host):
        raise ValueError(f"Expected an http or https URL, got {url}.")
    host.encode("idna")  # rejects empty and overlong labels, as the resolver would
    with suppress(OSError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # normalizes 127.1 and 0x7f000001
    port = None if url.is_default_port() else url.port
    return str(URL.build(scheme=url.scheme, host=host, port=port))


def is_public_address(address: str) -> bool:
    """Return whether `address` is a public unicast IP address in standard notation."""
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped or ip in _NAT64:
            return is_public_address(str(IPv4Address(ip.packed[-4:])))
        if ip.sixtofour or ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _RESERVED)


class PrivateAddressError(OSError):
    """A non-public address. It is an `OSError`, so that the host's other addresses are tried."""


def create_socket(address_info: Any, allow_private: bool) -> socket.socket:
    """Create the socket for `address_info`, which must be public unless `allow_private` is set.

    This checks the address that is connected to, so DNS rebinding cannot bypass the check.
    """
    if not (allow_private or is_public_address(address_info[4][0])):
        raise PrivateAddressError(PRIVATE_ADDRESS)
    return socket.socket(*address_info[:3])
