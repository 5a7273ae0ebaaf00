"""The mbox mailbox format (RFC 4155).

Many writers do not escape the body lines that start with "From ". Such a line therefore separates
messages only if it has the form of an envelope line and a mail header block follows it.
"""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput, decode_document, get_max_bytes

_MAX_LINE_BYTES = 1 << 16
_MAX_LOOKAHEAD_LINES = 200
_BLANK_LINES = (b"\n", b"\r\n")
# A sender and a date, a sender alone, or neither.
_ENVELOPE = re.compile(
    rb"From (?:(?=.{0,300}\d:\d\d)(?=.{0,330}\d{4}).{0,350}"
    rb"|(?:[^\s@]++@\S++|-|MAILER-DAEMON)?[ \t\r]*)\n"
)
_PATCH_ENVELOPE = re.compile(rb"From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001")
_HEADER_LINE = re.compile(rb"[!-9;-~]++:|[ \t]++\S")
_DISPLAYED_FIELD = re.compile(rb"(?i)(?:from|to|date|subject):")
_TRANSPORT_FIELD = re.compile(
    rb"(?i)(?:received|return-path|delivered-to|message-id|mime-version|content-type|x-[\w-]++):"
)
_ESCAPED_FROM = re.compile(rb">+From ")


def is_mailbox(file: DocumentInput, has_extension: bool) -> bool:
    head = _strip_preamble(file.head)
    if not (envelope := _ENVELOPE.match(head)):
        return False
    return _read_until_mail_field(iter(head[envelope.end() :].splitlines()))[1]


def read_mailbox(file: DocumentInput) -> Records:
    """Yield a document for each message. Ids are numbered only if there are several messages."""
    messages = _iter_messages(file, get_max_bytes(file.source))
    first_two = list(islice(messages, 2))
    for number, message in enumerate(chain(first_two, messages), start=1):
        id = f"{file.file_id}#{number}" if len(first_two) > 1 else file.file_id
        yield decode_document(file.template._replace(id=id), message, "", file.source)


def _strip_preamble(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")


def _iter_messages(file: DocumentInput, max_bytes: int) -> Iterator[bytes]:
    """Yield each message without its envelope line, truncated just beyond `max_bytes`."""
    lines = iter(partial(file.stream.readline, _MAX_LINE_BYTES), b"")
    first_line = next(filter(None, map(_strip_preamble, lines)), b"")
    is_patch_series = bool(_PATCH_ENVELOPE.match(first_line))
    has_blank_separators = any(
        _ENVELOPE.match(file.head, blank.end())
        and not _PATCH_ENVELOPE.match(file.head, blank.end())
        for blank in re.finditer(rb"\n\r?\n(?=From )", file.head)
    )
    message = bytearray(b"" if _ENVELOPE.match(first_line) else first_line)
    previous, pending = first_line, list[bytes]()
    while line := pending.pop() if pending else next(lines, b""):
        if (
            line.startswith(b"From ")
            and previous.endswith(b"\n")
            and _ENVELOPE.match(line)
            and (is_patch_series or not _PATCH_ENVELOPE.match(line))
        ):
            # Only the last line of a lookahead can be an envelope, so `pending` is empty here.
            headers, is_separator = _read_until_mail_field(lines)
            pending = headers[::-1]
            if is_separator and has_blank_separators and previous not in _BLANK_LINES:
                # A message that is pasted into a body has only the headers that clients display.
                is_separator = not _DISPLAYED_FIELD.match(headers[-1])
            if is_separator:
                yield bytes(message)
                message, previous = bytearray(), line
                continue
        if len(message) <= max_bytes:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
        previous = line
    yield bytes(message)


def _read_until_mail_field(lines: Iterator[bytes]) -> tuple[list[bytes], bool]:
    """Return the `lines` up to a standard mail field or a non-header, and whether it is a field."""
    consumed = []
    for line in islice(lines, _MAX_LOOKAHEAD_LINES):
        consumed.append(line)
        if _DISPLAYED_FIELD.match(line) or _TRANSPORT_FIELD.match(line):
            return consumed, True
        if not _HEADER_LINE.match(line):
            break
    return consumed, False
