"""Which HTTP responses yield a document. The crawler counts only these toward its sample."""

from pusift.text.content import decode_content, extract_text, is_binary, is_text_type
from pusift.text.mime import MimeDecoder, is_mime
from pusift.text.placeholders import is_placeholder


def find_skip_reason(body: bytes, content_type: str) -> str | None:
    """Return the reason why ingestion skips a response under default settings, if it does."""
    if not is_text_type(content_type):
        return "not text"
    text = MimeDecoder().decode_mail(body) if is_mime(body) else decode_content(body, content_type)
    if is_binary(text):
        return "binary"
    text = extract_text(text, "html" in content_type.lower())
    return "empty" if not text or text.isspace() or is_placeholder(text) else None
