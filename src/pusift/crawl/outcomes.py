"""The entries of a source, and the outcomes of fetching them.

The strings of `Outcome.kind` and `Outcome.detail` are stored, and are part of crawl format 1.
"""

from typing import NamedTuple

FETCHED = "fetched"
REDIRECTED = "redirected"
LISTED = "listed"
"""No request was made: the site's description in the dump is the document."""
PRIVATE_ADDRESS = "private address"
WAIT_TOO_LONG = "host asks for a long wait"


class Site(NamedTuple):
    """An entry of a URL list or a dump."""

    url: str
    topics: tuple[str, ...] = ()
    """The topic paths in a dump, without the prefix `Top/`."""
    description: str = ""
    """The title and description in a dump."""


class Outcome(NamedTuple):
    """The result for one URL, and the location of its WARC record. A row of the archive's index."""

    url: str
    kind: str
    """FETCHED, REDIRECTED, LISTED or a `FetchError.reason`."""
    detail: str = ""
    """Depending on `kind`: the content type, redirect target, description or error detail."""
    timestamp: float | None = None
    warc_name: str | None = None
    offset: int | None = None


class FetchError(Exception):
    """A URL yields no page. `reason` and `detail` become the `kind` and `detail` of its outcome."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason, self.detail = reason, detail
