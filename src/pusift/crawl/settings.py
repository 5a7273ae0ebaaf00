"""The `crawl` section of the study file, and the keys that make a document source a crawl."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from pusift.core.hashing import digest_json
from pusift.core.settings import OneOrMore, Settings
from pusift.files.discovery import find_files

ARCHIVE = Path("crawls")
"""The directory of the WARC files. It is no rule's output, because Snakemake deletes outputs."""
MANIFEST = "results/crawls/{crawl}.parquet"

Fraction = Annotated[float, Field(ge=0, le=1)]


class CrawlSettings(Settings):
    allow_private: bool = Field(
        False, description="Also connect to private, loopback and link-local addresses."
    )
    delay: float = Field(
        1.0, ge=0, description="Seconds from a host's response to the next request to that host."
    )
    concurrency: int = Field(
        64, ge=1, le=512, description="Maximum concurrent requests, each to a different host."
    )
    contact: str | None = Field(
        None,
        pattern=r"^[ -'*-~]{1,200}$",
        description="Your email address or web page, sent in the User-Agent header.",
    )
    retries: int = Field(2, ge=0, le=10, description="Retries after 408, 429, 5xx or no response.")
    timeout: float = Field(30, gt=0, description="Maximum seconds for a request and its response.")
    max_megabytes: float = Field(5, gt=0, le=100, description="Maximum decompressed page size.")
    max_redirects: int = Field(5, ge=0, le=30, description="Maximum length of a redirect chain.")
    max_wait: float = Field(
        120, ge=0, description="Skip a host whose Crawl-delay or Retry-After exceeds these seconds."
    )
    retry_before: datetime | None = Field(
        None, description="Retry the URLs that failed before this date or time."
    )


class CrawlSource(Settings):
    """The keys that make a document source a crawl. Their names and defaults enter `crawl_name`."""

    urls: str | None = Field(None, description="A list of URLs to crawl.")
    dump: str | None = Field(None, description="A DMOZ RDF or Curlie TSV dump to crawl.")
    sample: int | None = Field(
        None, ge=1, description="Number of pages to sample from `urls` or `dump`. By default, all."
    )
    seed: int = Field(0, ge=0, lt=2**63, description="The random seed of `sample`.")
    include: OneOrMore[str] | None = Field(
        None, description="With `dump`: topic paths to sample from. By default, all."
    )
    exclude: OneOrMore[str] | None = Field(None, description="With `dump`: topic paths to exclude.")
    slice: tuple[Fraction, Fraction] = Field(
        (0.0, 1.0), description="A range of URL hashes to use. [0, 0.5] and [0.5, 1] are disjoint."
    )
    fetch: bool = Field(
        True, description="With `dump`: false uses each site's title and description as its text."
    )

    @model_validator(mode="after")
    def _validate_crawl_keys(self) -> Self:
        fields = CrawlSource.model_fields
        keys = {key for key, field in fields.items() if getattr(self, key) != field.default}
        if self.urls and self.dump:
            raise ValueError("`urls` and `dump` are mutually exclusive. Remove one")
        if not self.dump and (dump_keys := keys & {"include", "exclude", "fetch"}):
            raise ValueError(f"`{min(dump_keys)}` requires `dump`. Set `dump` or remove it")
        if keys and not (self.urls or self.dump):
            raise ValueError(f"`{min(keys)}` requires `urls` or `dump`. Set one of them to a path")
        if self.slice[0] >= self.slice[1]:
            raise ValueError(f"`slice` must be increasing, as in [0, 0.5], got {list(self.slice)}")
        return self

    @property
    def crawl_name(self) -> str | None:
        """The value of the wildcard in `MANIFEST`, or None if the source is not a crawl."""
        return digest_json(self.get_crawl_keys())[:12] if self.urls or self.dump else None

    def get_crawl_keys(self) -> dict[str, Any]:
        """Return the fields of `CrawlSource` as JSON values, without those of a subclass."""
        return self.model_dump(mode="json", include=set(CrawlSource.model_fields))


def list_source_files(path: Path) -> list[Path]:
    """List the files of a source. Curlie has sites in `*-c.tsv` and their topics in `*-s.tsv`."""
    if (path := path.expanduser()).is_dir():
        return list(map(Path, find_files(f"{path}/**/*-[cs].tsv*")))
    if "-c.tsv" in path.name:
        return [path, path.with_name(path.name.replace("-c.tsv", "-s.tsv"))]
    return [path]
