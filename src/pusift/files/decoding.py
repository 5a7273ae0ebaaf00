"""Conversion of bytes to text.

A byte-order mark takes precedence, then the `encoding` setting, valid UTF-8, a declared charset,
and last resiliparse's `detect_encoding`. A byte that is invalid in that encoding becomes U+FFFD.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import webencodings
from resiliparse.parse.encoding import detect_encoding

from pusift.files.inferences import record_inference

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # starts with the mark of UTF-16
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# The supersets that browsers decode and that webencodings does not substitute.
_SUPERSETS = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}
# Python also has codecs that are not charsets, such as punycode.
_CHARSET_PREFIXES = ("big5", "cp", "euc", "gb", "hz", "iso", "johab", "koi8", "mac", "shift", "utf")
_NON_ASCII_WORD = re.compile(r"\w{0,12}[^\0-\x7f]\w{0,12}")


@lru_cache(maxsize=256)
def resolve_charset(label: str) -> str | None:
    """Return the Python codec that decodes the charset `label` as browsers do, if there is one."""
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        name = ""
    web = webencodings.lookup(label) if label.isascii() else None
    if (web := web or webencodings.lookup(name)) and web.name != "replacement":
        name = web.codec_info.name
    return _SUPERSETS.get(name, name) if name.startswith(_CHARSET_PREFIXES) else None


class Decoder:
    """Decode the file `name`, and record any inference unless `name` is empty.

    `encoding` is the setting, and `charset` the label that a page or a mail part declares.
    """

    def __init__(self, name: str = "", encoding: str | None = None, charset: str = "") -> None:
        self._name = name
        self._encoding = encoding and (resolve_charset(encoding) or encoding)
        declared = resolve_charset(charset) if charset else None
        # Text that is in UTF-8 or UTF-16 needs no declaration, so only a wrong one would apply.
        self._legacy_encoding = None if not declared or declared.startswith("utf") else declared
        self._decisions: set[str] = set()

    def decode_bytes(self, data: bytes) -> str:
        """Decode `data`, which is the entire content."""
        return self.decode_lines(self._strip_byte_order_mark(data))

    def transcode_blocks(self, head: bytes, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """Yield `head` and `blocks`, in UTF-8 if their encoding is known, for `decode_lines`."""
        blocks = chain([self._strip_byte_order_mark(head)], blocks)
        encoding = self._encoding
        if not encoding or encoding == "utf-8":
            yield from blocks
            return
        self._encoding = "utf-8"
        for text in codecs.iterdecode(blocks, encoding, "replace"):
            self._record_replacements(text, encoding)
            yield text.encode(errors="replace")

    def decode_lines(self, data: bytes) -> str:
        """Decode complete lines. The first call that needs detection decides for later calls."""
        if self._encoding:
            return self._decode_as(data, self._encoding)
        # ISO-2022 has 7 bits, so it is valid UTF-8. The one-byte search is the fast path.
        if not (b"\x1b" in data and b"\x1b$" in data and data.isascii()):
            with suppress(UnicodeDecodeError):
                return data.decode()
        if self._legacy_encoding:
            return self._decode_as(data, self._legacy_encoding)
        # The detector reads only the ends of a long input, which may be ASCII.
        sample = b"\n".join(line for line in data.splitlines() if not line.isascii()) or data
        label = detect_encoding(sample, html5_compatible=False)  # its WHATWG map lacks cp949
        encoding = self._legacy_encoding = resolve_charset(label or "") or "utf-8"
        text = self._decode_as(data, encoding)
        if encoding != "utf-8" and (word := _NON_ASCII_WORD.search(text)):
            self._record_decision(f"encoding {encoding}", f"'{word[0]}' is not in UTF-8")
        return text

    def _strip_byte_order_mark(self, head: bytes) -> bytes:
        """Return `head` without its byte-order mark, which sets the encoding."""
        mark = next(filter(head.startswith, _BYTE_ORDER_MARKS), b"")
        self._encoding = _BYTE_ORDER_MARKS.get(mark, self._encoding)
        return head.removeprefix(mark)

    def _decode_as(self, data: bytes, encoding: str) -> str:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            self._record_replacements(text := data.decode(encoding, "replace"), encoding)
            return text

    def _record_replacements(self, text: str, encoding: str) -> None:
        if (index := text.find("\ufffd")) >= 0:
            evidence = f"the first is in {text[max(index - 20, 0) : index + 10]!r}"
            self._record_decision(f"bytes that are invalid in {encoding} replaced", evidence)

    def _record_decision(self, decision: str, evidence: str) -> None:
        if self._name and decision not in self._decisions:
            record_inference(self._name, "encoding", decision, evidence)
        self._decisions.add(decision)
