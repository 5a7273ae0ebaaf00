"""Conversion of MIME messages to plain text."""

import email
import re
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import Any

from pusift.files.decoding import Decoder
from pusift.text.html import extract_visible_text
from pusift.text.mail import extract_mail_headers

_FIRST_HEADER = re.compile(rb"From |[\w-]++:")
_MAX_HEADER_BYTES = 1 << 18
_MAX_MIME_FIELD_LENGTH = 8192
_MIME_MARKER = re.compile(r"^content-(?:type|transfer-encoding):|=\?[\w-]++\?[bq]\?", re.MULTILINE)
_KEPT_HEADERS = {"from", "to", "cc", "date", "subject", "newsgroups", "organization", "keywords"}
_ENCODED_WORD = r"=\?[\w.:*-]++\?[BbQq]\?[ ->@-~]*+\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*+{_ENCODED_WORD}){{0,99}}", re.ASCII)


class _RawPolicy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Keep non-ASCII bytes as surrogates. Truncate, as parsing parameters is quadratic."""
        return value[:_MAX_MIME_FIELD_LENGTH]


def is_mime(content: bytes | str) -> bool:
    """Return whether `content` is a mail message with a content type or an encoded header."""
    if isinstance(content, bytes):
        if not _FIRST_HEADER.match(content):
            return False
        content = content[:_MAX_HEADER_BYTES].decode("latin-1")
    return bool(_MIME_MARKER.search(extract_mail_headers(content).lower()))


@dataclass(frozen=True)
class MimeDecoder:
    """Decode the messages of the file `name`, each part by the charset that it declares.

    `encoding` describes the file, so it does not override the charset of a part in base64 or
    quoted-printable. `strip_quotes` applies to HTML parts.
    """

    name: str = ""
    encoding: str | None = None
    strip_quotes: bool = False

    def decode_mail(self, data: bytes) -> str:
        """Return the main headers, the body and the attachment names of the message `data`."""
        try:
            return self._decode_message(email.message_from_bytes(data, policy=_RawPolicy()))
        except (RecursionError, TypeError, ValueError):
            # `email` fails on deeply nested parts and invalid RFC 2231 parameters. Keep the text.
            return Decoder(self.name, self.encoding).decode_bytes(data)

    def _decode_message(self, message: Message) -> str:
        charset = next(filter(None, message.get_charsets()), "")
        headers = "".join(
            f"{name}: {self._decode_header(value, charset)}\n"
            for name, value in message.raw_items()
            if name.lower() in _KEPT_HEADERS
        )
        return f"{headers}\n{self._decode_part(message)}"

    def _decode_header(self, value: str, charset: str = "") -> str:
        """Decode the raw bytes of `value` by `charset`, and then its RFC 2047 encoded words."""
        if not value.isascii() or "\x1b" in value:
            data = value.encode(errors="surrogateescape")
            value = Decoder(self.name, self.encoding, charset).decode_bytes(data)
        return _ENCODED_WORDS.sub(self._decode_words, value) if "=?" in value else value

    def _decode_words(self, match: re.Match[str]) -> str:
        try:
            words = decode_header(match[0])
        except HeaderParseError:
            return match[0]
        return "".join(Decoder(self.name, None, c or "").decode_bytes(data) for data, c in words)

    def _decode_part(self, part: Any) -> str:
        media_type = part.get_content_type()
        if part.is_multipart():
            decode = self._decode_message if media_type == "message/rfc822" else self._decode_part
            texts = [decode(child) for child in part.get_payload()]
            if media_type != "multipart/alternative":
                return "\n".join(texts)
            # Prefer the first alternative, which marks quotes and signatures, unless it is a stub.
            max_length = max(map(len, texts), default=0)
            return next((text for text in texts if 2 * len(text) >= max_length), "")
        transfer_encoding = part.get("content-transfer-encoding", "").strip().lower()
        is_binary = transfer_encoding == "base64" and not media_type.startswith("text/")
        if is_binary or part.get_content_disposition() == "attachment":
            return self._decode_header(part.get_filename(""))
        charset = part.get_content_charset("")
        is_declared = charset and transfer_encoding in ("base64", "quoted-printable")
        decoder = Decoder(self.name, None if is_declared else self.encoding, charset)
        text = decoder.decode_bytes(part.get_payload(decode=True))
        return extract_visible_text(text, self.strip_quotes) if media_type == "text/html" else text
