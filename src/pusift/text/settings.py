"""The `text` section of the study file."""

from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import Field, field_validator, model_validator

from pusift.core.paths import RESOURCES
from pusift.core.settings import Settings
from pusift.errors import ConfigurationError
from pusift.text.languages import LANGUAGES, UNSTEMMED_LANGUAGES, resolve_language, suggest_language

Tokens: TypeAlias = Literal["alphanumeric", "letters"]
_DISABLED = {"none", "null", "~", "", "false", "off", "no"}
"""YAML's spellings of null and false. Norwegian is therefore `nb` or `nor` in a study file."""


class TextSettings(Settings):
    """The tokens, and the stop list and the stemmer that convert them to terms.

    Parameters
    ----------
    stopwords : str, default "english"
        A language's name or ISO 639 code, the path of a file with one word per line, or "none".
    stemmer : str, default "porter"
        "porter", a language, or "none". If only one of `stopwords` and `stemmer` is set, to a
        language other than English, that language applies to both.
    tokens : {"alphanumeric", "letters"}, default "alphanumeric"
        Whether a token may contain digits, as in BRCA1. A number alone is never a token.

    Examples
    --------
    >>> TextSettings(stopwords="german").stemmer
    'german'
    """

    stopwords: str = Field(
        "english",
        description="A language or its ISO code, a file with one stop word per line, or none.",
    )
    stemmer: str = Field(
        "porter",
        description="porter, a language or its ISO code, or none. If only one of `stopwords` and "
        "`stemmer` is set, to a language other than English, that language applies to both.",
    )
    tokens: Tokens = Field(
        "alphanumeric", description="alphanumeric keeps terms such as BRCA1. letters drops digits."
    )

    @model_validator(mode="before")
    @classmethod
    def _apply_language_to_both_keys(cls, section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        keys = [key for key in ("stopwords", "stemmer") if key in section]
        section = section | {k: "none" for k in keys if str(section[k]).casefold() in _DISABLED}
        language = len(keys) == 1 and _resolve_language_unless_file(str(section[keys[0]]))
        if language and language != "english":
            return {"stopwords": language, "stemmer": language} | section
        return section

    @field_validator("stemmer")
    @classmethod
    def _validate_stemmer(cls, name: str) -> str:
        stemmer = resolve_language(name) or name.casefold()
        if stemmer not in ("porter", *LANGUAGES, *UNSTEMMED_LANGUAGES, "none"):
            raise ValueError(f"unknown stemmer '{name}'. {suggest_language(name, 'porter')}")
        return "none" if stemmer in UNSTEMMED_LANGUAGES else stemmer

    def stop_list(self) -> list[str]:
        """Load the stop words that `stopwords` names.

        Returns
        -------
        list of str
            The sorted stop words. Lines of a file that start with `#` are ignored.

        Raises
        ------
        ConfigurationError
            If `stopwords` is neither a language, an existing file nor "none".
        """
        name = _resolve_language_unless_file(self.stopwords) or self.stopwords.casefold()
        if name in ("none", *UNSTEMMED_LANGUAGES):
            return []
        if name in LANGUAGES:
            return sorted((RESOURCES / "stopwords" / f"{name}.txt").read_text("utf-8").split())
        if not (path := Path(self.stopwords).expanduser()).is_file():
            hint = suggest_language(self.stopwords)
            message = f"text.stopwords must be a language or an existing file, got '{path}'. {hint}"
            raise ConfigurationError(message, value=self.stopwords, setting="text.stopwords")
        from pusift.files.streams import decode_text

        lines = decode_text(path.read_bytes()).splitlines()
        return sorted({word for line in lines if line[:1] != "#" for word in line.split()})


def _resolve_language_unless_file(name: str) -> str | None:
    """Stop lists are often named by a language code, so an existing file takes precedence."""
    language = resolve_language(name)
    return None if language and name.casefold() != language and Path(name).is_file() else language
