"""URL canonicalization and the address guard, as pure functions. No test opens a connection."""

from ipaddress import IPv4Address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pusift.crawl.addresses import canonicalize_url, compute_url_key, is_public_address

# From IANA's registries of special-purpose addresses.
SPECIAL_IPV4 = """0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.255.0.1 169.254.1.1 172.16.0.1
    172.31.255.255 192.0.0.8 192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", SPECIAL_IPV4)
def test_special_ipv4_address_is_not_public_even_if_embedded_in_ipv6(address):
    value = int(IPv4Address(address))
    six_to_four = f"2002:{value >> 16:x}:{value & 0xFFFF:x}::1"
    encodings = [address, f"::ffff:{address}", f"::{address}", f"64:ff9b::{address}", six_to_four]
    assert not any(map(is_public_address, encodings))


@pytest.mark.parametrize(
    "address",
    ["::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001::1", "2001:db8::1"],
)
def test_special_ipv6_address_is_not_public(address):
    assert not is_public_address(address)


@pytest.mark.parametrize("text", ["", "localhost", "127.1", "0x7f000001", "0177.0.0.1"])
def test_nonstandard_address_notation_is_not_public(text):
    assert not is_public_address(text)


@pytest.mark.parametrize(
    "address", ["11.0.0.1", "172.32.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"]
)
def test_global_unicast_address_is_public(address):
    assert is_public_address(address)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HTTP://Site.Example:80", "http://site.example/"),
        ("https://me:secret@site.example:443/a/../b?q=1#top", "https://site.example/b?q=1"),
        ("http://bücher.example/a b/%7euser", "http://xn--bcher-kva.example/a%20b/%7euser"),
        ("http://site.example/é/100%?q=a b<", "http://site.example/%C3%A9/100%25?q=a%20b%3C"),
        ("http://site.example//a//%2e%2E/b?#c", "http://site.example//a/b?"),
        ("http://site.example/caf\udce9", "http://site.example/caf%E9"),
        ("http://site.example/a%2Fb?x=%26", "http://site.example/a%2Fb?x=%26"),
        ("http://site.example/a\r\nHost: b", "http://site.example/aHost:%20b"),
        ("http://[0:0::1]:8080", "http://[::1]:8080/"),
        ("http://0xa.1/", "http://10.0.0.1/"),
        ("http://１０.０.０.１/", "http://10.0.0.1/"),
        ("ftp://site.example/", None),
        ("file:///page.html", None),
        ("http://", None),
        ("http://a..example/", None),
        ("http://site.example:99999/", None),
        ("http://site.example/" + "a" * 8000, None),
    ],
)
def test_canonicalize_url_normalizes_valid_and_rejects_invalid_urls(text, expected):
    assert canonicalize_url(text) == expected


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("c%27", "http://site.example/a%7e/c%27"),
        ("../c?x=%2f", "http://site.example/c?x=%2f"),
        ("?", "http://site.example/a%7e/b%3D?"),
        ("#top", "http://site.example/a%7e/b%3D?q=%2F"),
        ("//Bücher.example", "http://xn--bcher-kva.example/"),
        ("HTTPS://other.example/%27", "https://other.example/%27"),
    ],
)
def test_canonicalize_url_resolves_a_location_without_requoting(location, expected):
    assert canonicalize_url(location, "http://site.example/a%7e/b%3D?q=%2F") == expected


def test_overlong_host_is_rejected_before_idna_encoding():
    url = f"http://{''.join(map(chr, range(0x4E00, 0x9E00)))}/"
    assert (canonicalize_url(url), compute_url_key(url)) == (None, url[:200])


def test_url_key_matches_format_1():
    url = "HTTP://Site.example:80/%7ea%27%2f%e9|?q=%2F%26 b#c"
    assert compute_url_key(url) == "http://site.example/~a'%2F%E9%7C?q=/%26+b"


URL_FRAGMENTS = st.sampled_from(
    [*"ab1.-_/:?#%@[]~ é\\&=\0\udcff", "..", "%2e", "xn--", ".org/", "0x"]
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(URL_FRAGMENTS).map("".join), st.sampled_from(["http://", "http://site.example/"]))
def test_canonicalize_url_is_idempotent_and_returns_printable_ascii(suffix, prefix):
    if url := canonicalize_url(prefix + suffix):
        assert url.isascii() and url.isprintable() and " " not in url
        assert canonicalize_url(url) == canonicalize_url(f"{url}#skip-fast-path") == url
