"""Decoding and plain-text extraction for files, HTTP responses and table fields."""

import html
import re

from pusift.files.decoding import Decoder
from pusift.text.html import extract_visible_text
from pusift.text.html_detection import escape_stray_brackets, is_html
from pusift.text.mail import MAIL_FIELD

_CHARSET_SEARCH_BYTES = 4096
_MAX_HEADER_LENGTH = 16384
_HEADER_BLOCK = re.compile(r"\s*+(?:HTTP/\d[^\n]*+\n|[\w-]++:[^\n]*+\n|[ \t]++\S[^\n]*+\n)++")
_HTTP_FIELD = re.compile(
    r"^(?:HTTP/\d|content-(?:type|length):|server: *[\w-]+/\d)", re.IGNORECASE | re.MULTILINE
)
_CHARSET = re.compile(
    rb"""(?:(?:<meta|content-type:)[^<>]{0,99}?charset|<\?xml[^>]{0,99}encoding)"""
    rb"""\s?=\s?["']?([\w-]+)""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}\d{0,2}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_CONTROL = re.compile(r"[\0-\x07\x0e-\x1a\x1c-\x1f]")
_MAGIC_NUMBERS = ("%PDF-", "%!PS", "{\\rtf")


def decode_content(
    data: bytes, content_type: str = "", encoding: str | None = None, name: str = ""
) -> str:
    """Like `decode_text`, but honor a charset that `content_type` or the markup declares."""
    if not encoding and data.isascii() and b"\x1b" not in data:
        return data.decode()
    head = f"content-type:{content_type}>".encode(errors="replace") + data[:_CHARSET_SEARCH_BYTES]
    match = _CHARSET.search(head)
    return Decoder(name, encoding, match[1].decode() if match else "").decode_bytes(data)


def is_text_type(content_type: str) -> bool:
    """Return whether `content_type` is HTML, plain text, Markdown or empty."""
    media_type = content_type.partition(";")[0].strip().lower()
    return "html" in media_type or media_type in ("", "text/plain", "text/markdown")


def is_binary(text: str) -> bool:
    """Return whether `text` starts as PDF, PostScript or RTF, or with many control characters."""
    head = text[:1024]
    return head.startswith(_MAGIC_NUMBERS) or len(_CONTROL.findall(head)) > max(2, len(head) / 20)


def extract_text(text: str, is_page: bool = False, strip_quotes: bool = False) -> str:
    """Return `text` without HTTP headers and markup.

    `is_page` forces HTML parsing, for input whose file extension or content type declares HTML.
    `strip_quotes` also removes the quoted messages in HTML.
    """
    headers = _HEADER_BLOCK.match(text, endpos=_MAX_HEADER_LENGTH)
    if headers and _HTTP_FIELD.search(headers[0]) and not MAIL_FIELD.search(headers[0]):
        text, is_page = text[headers.end() :], is_page or "text/html" in headers[0].lower()
    if is_page or is_html(text):
        text = extract_visible_text(text if is_page else escape_stray_brackets(text), strip_quotes)
    # Scraped plain text often still contains HTML entities.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
