"""A text data set's entry in the study file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pusift.core.settings import OneOrMore
from pusift.crawl.settings import CrawlSource
from pusift.files.settings import ReadOptions
from pusift.split.settings import PuDataset

_LOCATION_KEYS = ("path", "url", "corpus", "urls", "dump")
_LPU_EXTENSIONS = {"positive": ".pos", "unlabeled": ".unlabel"}
_LPU_TARGETS = {"test_positive": ["1"], "test_negative": ["-1", "0"]}

FormatName = Literal[
    "document", "lines", "table", "counts", "fasttext", "pdf", "docx", "rtf", "emlx",
    "ris", "nbib", "pubmed_xml", "bibtex", "wos", "wos_table",
]  # fmt: skip


class Source(ReadOptions, CrawlSource):
    """The location of documents, and how to read them."""

    path: str | None = Field(
        None, description="A file, directory or glob, or a path into an archive."
    )
    url: str | None = Field(None, description="A file to download once. It requires `sha256`.")
    sha256: str | None = Field(None, description="The checksum of the file at `url`.")
    corpus: Literal["20newsgroups", "reuters-r8", "reuters-r52"] | None = Field(
        None, description="A named corpus, downloaded once."
    )
    files: OneOrMore[str] | None = Field(
        None, description="Globs for the files to read in a directory or archive. By default, all."
    )
    format: FormatName | None = Field(
        None, description="The format of each file. By default, detected."
    )
    text: OneOrMore[int | str] | None = Field(
        None, description="The text column, or several to concatenate."
    )
    join_title: bool = Field(
        True, description="Without `text`: whether a title column is joined with a body column."
    )
    id: int | str | None = Field(None, description="The column of document ids.")
    label: int | str | None = Field(None, description="The column or directory level of labels.")
    label_separator: str | None = Field(
        None, min_length=1, description="The delimiter between labels in one field."
    )
    classes: OneOrMore[str] | None = Field(
        None, description="Read only the documents that have one of these labels."
    )
    part: int | str | None = Field(
        None, description="The column or directory level of the partition: train or test."
    )
    group: int | str | None = Field(
        None, description="The column or directory level of groups that a split must not divide."
    )
    strip: OneOrMore[Literal["headers", "quotes", "signatures"]] | None = Field(
        None, description="The parts of mail and news posts to remove."
    )
    max_megabytes: float = Field(
        32, gt=0, le=128, description="Larger documents are skipped, and counted in the report."
    )

    @model_validator(mode="after")
    def _check_location(self) -> Self:
        if sum(bool(getattr(self, key)) for key in _LOCATION_KEYS) != 1:
            raise ValueError(f"set exactly one of {', '.join(f'`{p}`' for p in _LOCATION_KEYS)}")
        if self.url and not re.match("https?://", self.url, re.IGNORECASE):
            raise ValueError("`url` must start with http:// or https://")
        if self.url and not re.fullmatch(r"[\da-fA-F]{64}", self.sha256 or ""):
            raise ValueError("`url` requires `sha256`, the 64 hexadecimal digits from sha256sum")
        if self.sha256 and not self.url:
            raise ValueError("`sha256` is only valid with `url`. Set `url` or remove `sha256`")
        return self

    @property
    def required_classes(self) -> list[str]:
        """Those that must occur. An LPU file labels its negatives either -1 or 0, not both."""
        return [] if self.classes == _LPU_TARGETS["test_negative"] else self.classes or []

    @property
    def location(self) -> str:
        """The path, URL or corpus name, as messages show it."""
        return next(filter(None, (getattr(self, key) for key in _LOCATION_KEYS)))


def _parse_shorthand(entry: Any) -> Any:
    if isinstance(entry, dict | Source):
        return entry
    return {"url" if re.match("https?://", str(entry)) else "path": entry and str(entry)}


Sources = OneOrMore[Annotated[Source, BeforeValidator(_parse_shorthand)]]


class TextDataset(PuDataset):
    kind: Literal["text"] = "text"
    positive: Sources | None = None
    unlabeled: Sources | None = None
    test_positive: Sources | None = None
    test_negative: Sources | None = None
    labeled: Sources | None = None
    lpu: str | None = Field(
        None, description="Instead of those: the stem of LPU's .pos, .unlabel and .test files."
    )
    duplicates: Literal["merge", "keep"] = Field(
        "merge", description="Whether documents with the same text are one example."
    )
    shard_megabytes: float = Field(
        256, gt=0, description="Maximum input size per job. It has no effect on results."
    )

    def get_featurizer_settings(self, analyzer_arguments: dict[str, Any]) -> dict[str, Any]:
        keys = {"text", "join_title", "strip"}
        defaults = self.unlabeled[0].model_dump(include=keys) if self.unlabeled else {}
        return {"analyzer_arguments": analyzer_arguments, "source_defaults": defaults}

    @model_validator(mode="before")
    @classmethod
    def _expand_lpu(cls, entry: Any) -> Any:
        """Expand `lpu`. Its test set has both classes in one file, labelled +1 and -1."""
        if not isinstance(entry, dict):
            return entry
        entry = dict(entry)
        if stem := entry.get("lpu"):
            entry = {
                role: f"{stem}{extension}" for role, extension in _LPU_EXTENSIONS.items()
            } | entry
            if Path(f"{stem}.test").expanduser().exists():
                entry = dict.fromkeys(_LPU_TARGETS, f"{stem}.test") | entry
        test_file = entry.get("test_positive")
        if (
            isinstance(test_file, str)
            and test_file.endswith(".test")
            and test_file == entry.get("test_negative")
        ):
            entry |= {role: {"path": test_file, "classes": c} for role, c in _LPU_TARGETS.items()}
        return entry
