"""The supported languages, and their ISO 639 codes."""

import re

from pusift.errors import suggest_name

_STEMMED = {
    "arabic": "ar ara",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "hungarian": "hu hun",
    "italian": "it ita",
    "norwegian": "no nor nb nob nn nno",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "spanish": "es spa",
    "swedish": "sv swe",
}
_UNSTEMMED = {
    "burmese": "my mya bur",
    "chinese": "zh zho chi cmn yue",
    "indonesian": "id ind",
    "japanese": "ja jpn",
    "khmer": "km khm",
    "korean": "ko kor",
    "lao": "lo",
    "malay": "ms msa may",
    "thai": "th tha",
    "vietnamese": "vi vie",
}

LANGUAGES = tuple(_STEMMED)
"""The languages of NLTK's Snowball stemmers. Each has a bundled stop list."""
UNSTEMMED_LANGUAGES = tuple(_UNSTEMMED)
"""The languages that are analyzed without a stemmer and a stop list."""

_NAMES = {
    key: name for name, codes in (_STEMMED | _UNSTEMMED).items() for key in (name, *codes.split())
}
_SCRIPT_AND_REGION = re.compile(r"(?:[-_](?:han[st]|latn|cyrl))?(?:[-_](?:[a-z]{2}|\d{3}))?$")


def resolve_language(name: str) -> str | None:
    """Return the language with the English `name`, ISO 639 code or tag such as pt-BR, if any."""
    return _NAMES.get(_SCRIPT_AND_REGION.sub("", name.casefold()))


def suggest_language(name: str, *other_choices: str) -> str:
    """Return the remedy for the unknown language `name`."""
    hint = suggest_name(name, [*other_choices, *LANGUAGES, *UNSTEMMED_LANGUAGES, "none"])
    return f"{hint} Use none for a language that is not supported."
