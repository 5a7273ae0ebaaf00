"""The sites of a source in a seeded random order, every prefix of which is a uniform sample.

The sort key is a hash of the seed and the URL key, and is part of crawl format 1. The order is
therefore independent of the order of the file, and a larger sample contains a smaller one.
"""

import heapq
import math
import sys
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from pusift.core.hashing import hash_name
from pusift.crawl.addresses import canonicalize_url, compute_url_key
from pusift.crawl.dumps import read_dump
from pusift.crawl.lists import read_url_list
from pusift.crawl.outcomes import Site
from pusift.crawl.settings import CrawlSource
from pusift.crawl.topics import TopicFilter
from pusift.errors import InsufficientDataError

_EXTRA_CANDIDATES = 20_000
"""Sites kept in memory to replace failed URLs. If they are exhausted, the file is read again."""

_Entry: TypeAlias = tuple[int, Site, str]
"""The sort key, the site with its URL key as `url`, and the URL as listed."""


class SiteOrder:
    def __init__(self, source: CrawlSource) -> None:
        self._source, self._path = source, source.urls or source.dump or ""
        self._topic_filter = TopicFilter(source.include or (), source.exclude or ())
        self._excluded_keys: set[int] = set()
        self.metadata: dict[str, Any] = {}
        """Statistics for the manifest, set by each pass. The keys are part of crawl format 1:
        `entries` counts all entries, `damaged` those with no known topic, and `idle_exclusions`
        lists the `exclude` patterns that matched no topic."""

    def iter_batches(self) -> Iterator[list[Site]]:
        """Yield each selected site once, in order. Each batch takes one pass over the file."""
        size = 5 * self._source.sample + _EXTRA_CANDIDATES if self._source.sample else sys.maxsize
        min_key: float = 0
        while min_key < math.inf:
            candidates = heapq.nsmallest(size, self._iter_entries(min_key))
            # The last site may have more entries beyond `size`, so it is left to the next pass.
            min_key = candidates[-1][0] if len(candidates) == size else math.inf
            yield [
                _merge_entries(list(entries))
                for key, entries in groupby(candidates, key=itemgetter(0))
                if key < min_key and key not in self._excluded_keys
            ]
            size *= 4

    def _iter_entries(self, min_key: float) -> Iterator[_Entry]:
        """Yield the selected entries from `min_key` on, and set `metadata`."""
        source, entry_count, invalid_count = self._source, 0, 0
        min_hash, max_hash = (fraction * 2**64 for fraction in source.slice)
        for site in (read_dump if source.dump else read_url_list)(Path(self._path).expanduser()):
            entry_count += 1
            if source.dump and not site.topics:
                invalid_count += 1
                continue
            status = self._topic_filter.classify_topic(*site.topics) if source.dump else "included"
            if status == "unmatched":
                continue
            url_key = compute_url_key(site.url)
            if not min_hash <= hash_name(url_key) < max_hash:
                continue
            key = hash_name(f"{source.seed} {url_key}")
            if status == "excluded":  # even if an included topic lists the site too
                self._excluded_keys.add(key)
            elif key >= min_key:
                description = "" if source.fetch else site.description
                yield key, Site(url_key, site.topics, description), site.url
        if entry_count == invalid_count:
            hint = "For DMOZ, use content.rdf.u8." if source.dump else "Check the path."
            raise InsufficientDataError(f"{self._path} lists no sites. {hint}", path=self._path)
        idle = self._topic_filter.check_patterns(self._path)
        self.metadata = {"entries": entry_count, "damaged": invalid_count, "idle_exclusions": idle}


def _merge_entries(entries: list[_Entry]) -> Site:
    """Return the first of the `entries` of one site, with the topics of all."""
    _, first_site, url = entries[0]
    topics = dict.fromkeys(topic for _, site, _ in entries for topic in site.topics)
    return Site(canonicalize_url(url) or url, tuple(topics), first_site.description)
