"""Text analysis: normalization, tokenization, stop word removal and stemming."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, get_args

import regex

from pusift.errors import ConfigurationError, suggest_name
from pusift.text.settings import Tokens
from pusift.text.stemmers import load_stemmer

MAX_TOKEN_LENGTH = 100

# A character of a script that is written without spaces between words.
_UNSPACED = (
    r"[[\p{L}\p{M}]&&[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
)
_WORD = regex.compile(rf"[\p{{L}}--{_UNSPACED}][[\p{{L}}\p{{M}}]--{_UNSPACED}]+", regex.V1)
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_ALPHANUMERIC = rf"[[\p{{L}}\p{{M}}\p{{Nd}}]--{_UNSPACED}]"
# A run with at least one letter, and the number that a hyphen attaches to it.
_ALPHANUMERIC_WORD = regex.compile(
    rf"(?<!\p{{Nd}})(\p{{Nd}}*+{_LETTER}{_ALPHANUMERIC}*+)"
    rf"(?=(?<!\p{{Nd}})[\-\u2010](\p{{Nd}}{_ALPHANUMERIC}*+)|)",
    regex.V1,
)
_DIGIT = regex.compile(r"\p{Nd}")
_BIGRAM = regex.compile(f"{_UNSPACED}{{2}}", regex.V1)
_INVISIBLE = regex.compile(r"[\p{Cf}--\u200b]", regex.V1)  # soft hyphens and joiners


def tokenize_text(text: str, tokens: Tokens = "alphanumeric") -> list[str]:
    """Return the tokens of `text`, NFKC-normalized and lowercased. `Analyzer` defines them."""
    if text.isascii() and (text.isalpha() or (tokens != "letters" and text.isalnum())):
        return [text.lower()] if 1 < len(text) <= MAX_TOKEN_LENGTH and not text.isdigit() else []
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i").lower()
    words = _WORD.findall(text) if tokens == "letters" else _iter_alphanumeric_words(text)
    bigrams = _BIGRAM.findall(text, overlapped=True)
    return [word for word in words if 1 < len(word) <= MAX_TOKEN_LENGTH] + bigrams


def _iter_alphanumeric_words(text: str) -> Iterator[str]:
    for word, number in _ALPHANUMERIC_WORD.findall(text):
        yield word
        if number:
            yield word + number


class Analyzer:
    """Convert text to terms: tokenize it, remove stop words and stem the remaining tokens.

    A token has 2 to 100 characters, and is NFKC-normalized and lowercased. Scripts that are written
    without spaces, such as Chinese and Thai, yield overlapping character bigrams.

    Parameters
    ----------
    stop_list : iterable of str
        The stop words. Each entry is tokenized like the text.
    stemmer : str
        "porter", a Snowball language in lowercase, or "none".
    tokens : {"alphanumeric", "letters"}, default "alphanumeric"
        With "alphanumeric", a token is a run of letters and digits with at least one letter.
        "IL-6" yields "il" and "il6". A token with a digit is not stemmed. With "letters", a token
        is a run of letters.

    Examples
    --------
    >>> Analyzer(["the", "are"], "porter").extract_terms("The comets are running")
    ['comet', 'run']
    >>> Analyzer([], "porter").extract_terms("BRCA1 in 2020")
    ['brca1', 'in']
    """

    def __init__(
        self, stop_list: Iterable[str], stemmer: str, tokens: Tokens = "alphanumeric"
    ) -> None:
        if tokens not in (choices := get_args(Tokens)):
            message = f"Unknown tokens '{tokens}'. {suggest_name(str(tokens), choices)}"
            raise ConfigurationError(message, setting="tokens", value=tokens)
        self.tokens = tokens
        self._stop_words = {token for entry in stop_list for token in tokenize_text(entry, tokens)}
        self._stemmer_name, self._stem = stemmer, load_stemmer(stemmer)

    def extract_terms(self, text: str) -> list[str]:
        """Extract the terms of a text.

        Parameters
        ----------
        text : str
            Plain text.

        Returns
        -------
        list of str
            One term per token that is not a stop word.
        """
        # Some Snowball stemmers reduce a short token to an empty string.
        return [
            token if not token.isalpha() and _DIGIT.search(token) else self._stem(token) or token
            for token in tokenize_text(text, self.tokens)
            if token not in self._stop_words
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (sorted(self._stop_words), self._stemmer_name, self.tokens)
