"""Removal of the headers, quotes and signatures of mail and news posts, which can leak labels."""

import re
from collections.abc import Collection

_HEADERS = re.compile(r"\A(?:From .*\n)?(?:[\w-]+:.*\n(?:.+\n)*?)\r?(?:\n|\Z)")
MAIL_FIELD = re.compile(r"^(?:from|subject|newsgroups):", re.IGNORECASE | re.MULTILINE)
_QUOTED_LINE = re.compile(
    r"(?m)^(?:[ \t]*\w{0,4}>|[|:] |In article |.*\b(?:writes|wrote|says|said):[ \t]*$).*\n?"
)
# "On <date>, <sender> wrote:" and its translations, which mail clients wrap to at most three lines.
_ATTRIBUTION = re.compile(
    r"(?m)^[ \t]*+(?:On|Am|Le|El|Il|Em|Op|Den|W dniu) (?=.{0,40}\d)(?:.{1,200}+(?<![.!?])\n){0,2}?"
    r".{0,200}?\b(?:wrote|a écrit|escribió|ha scritto|escreveu"
    r"|(?:schrieb|schreef|skrev|napisał)(?:.{0,200}+\n)??.{0,200})\s?:[ \t]*+$\n?"
)
_ORIGINAL_MESSAGE = re.compile(
    r"(?im)^[ \t]*+-{2,12} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine"
    r"|Mensaje original|Messaggio originale|Mensagem original|Oorspronkelijk bericht"
    r"|Исходное сообщение|原始邮件|邮件原件) ?-{2,9}"
)
# The header block that Outlook writes above a quoted message, by the names of its fields.
_SENDER = "From|Von|De|Da|Van|Från|Fra|Od|Lähettäjä|От|发件人|寄件者|差出人|보낸 사람"
_DATE = (
    "Sent|Date|Gesendet|Datum|Envoyé|Enviad[oa](?: el| em)?|Fecha|Inviato|Data|Verzonden|Skickat"
    "|Sendt|Wysłano|Odesláno|Lähetetty|Отправлено|发送时间|寄件日期|送信日時|보낸 날짜"
)
_SUBJECT = (
    "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Předmět|Aihe|Тема|主题"
    "|主旨|件名|제목"
)
_FIELD = r"[ \t*]{{0,20}}+(?:{})\s?[:\uff1a]"
_OUTLOOK_HEADERS = re.compile(
    rf"(?m)^{_FIELD.format(_SENDER)}"
    rf"(?=(?:.{{0,999}}+\n){{1,12}}?{_FIELD.format(_DATE)})"
    rf"(?=(?:.{{0,999}}+\n){{1,40}}?{_FIELD.format(_SUBJECT)})"
)
_SIGNATURE_DELIMITER = re.compile(r"^-- ?$", re.MULTILINE)


def extract_mail_headers(text: str) -> str:
    """Return the header block of `text` with its closing blank line, or "" if it is not mail."""
    headers = _HEADERS.match(text)
    return headers[0] if headers and MAIL_FIELD.search(headers[0]) else ""


def remove_quotes(text: str, start: int = 0) -> str:
    """Remove quoted lines, their attributions, and an appended message at or after `start`."""
    if match := _OUTLOOK_HEADERS.search(text, start):
        text = text[: match.start()].rstrip().rstrip("_-")  # with the rule above the block
    text = _ORIGINAL_MESSAGE.split(text, maxsplit=1)[0]
    return _QUOTED_LINE.sub("", _ATTRIBUTION.sub("", text))


def strip_mail(text: str, parts: Collection[str]) -> str:
    """Remove `parts` ("headers", "quotes", "signatures") from `text`, where present."""
    text = text.replace("\r\n", "\n")
    headers = extract_mail_headers(text)
    own_headers_end = len(headers) or 1
    if "headers" in parts and headers:
        text, own_headers_end = text[len(headers) :], 0
    if "quotes" in parts:
        # A header block at the very start is the message's own.
        text = remove_quotes(text, start=own_headers_end)
    if "signatures" in parts and (delimiters := list(_SIGNATURE_DELIMITER.finditer(text))):
        text = text[: delimiters[-1].start()]
    return text
