"""Detection of the placeholders that exports write in place of missing text."""

import re

MAX_PLACEHOLDER_LENGTH = 80

_FIELD = r"(?:abstract|summary|description|title|subject|text|content|body|comments?|notes?|data)"
_ABSENT = r"(?:available|provided|given|found|supplied|specified|entered)"
_PLACEHOLDER = re.compile(
    rf"""
    n/a | n\.a | na | nan | null | none | nil | undefined | \\n | untitled | unavailable
    | not\ (?:applicable|{_ABSENT})
    | (?:there\ is\ )?no\ {_FIELD} (?:\ (?:is\ |was\ )?{_ABSENT})? (?:\ for\ this\ \w+)?
    | (?:an?\ |the\ )?{_FIELD}\ (?:is\ )?(?:not\ {_ABSENT}|unavailable|missing)(?:\ for\ this\ \w+)?
    | this\ \w+\ (?:has\ no|does\ not\ have\ an?)\ {_FIELD}
    | (?:without|missing)\ {_FIELD}
    | kein(?:e)?\ (?:abstract|zusammenfassung|beschreibung|angabe)(?:\ (?:verfügbar|vorhanden))?
    | (?:sin|sem)\ (?:resumen|resumo) | pas\ de\ résumé | (?:résumé\ non|resumen\ no)\ disponible
    """,
    re.VERBOSE,
)
# Without brackets, these words may be what the author wrote.
_BRACKETED = re.compile(
    r"[\[(<{] ?(?:(?:\w+ )?(?:deleted|removed|redacted|omitted)(?: by \w+)?|blank|empty|missing"
    r"|unknown) ?[\])>}]\.?"
)
_PUNCTUATION = " []()<>{}.,;:!?#*_-\u2013\u2014\"'"


def is_placeholder(text: str) -> bool:
    """Return whether all of `text` is a marker of missing text, such as "N/A" or "[deleted]".

    Blank text is not a placeholder.
    """
    if len(text) > MAX_PLACEHOLDER_LENGTH or not (text := " ".join(text.lower().split())):
        return False
    words = text.strip(_PUNCTUATION)
    return not words or bool(_PLACEHOLDER.fullmatch(words) or _BRACKETED.fullmatch(text))
