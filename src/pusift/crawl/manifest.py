"""Crawls one source and writes its manifest."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from pusift.core import progress
from pusift.core.storage import open_table_writer
from pusift.crawl.addresses import compute_url_key
from pusift.crawl.archive import open_archive
from pusift.crawl.order import SiteOrder
from pusift.crawl.outcomes import FETCHED, LISTED, PRIVATE_ADDRESS, Outcome, Site
from pusift.crawl.pages import MANIFEST_SCHEMA
from pusift.crawl.sampling import fetch_sample
from pusift.crawl.settings import ARCHIVE, CrawlSettings, CrawlSource
from pusift.errors import InsufficientDataError


def crawl_source(
    source: CrawlSource, settings: CrawlSettings, manifest: Path, directory: Path = ARCHIVE
) -> None:
    """Fetch the pages that the archive in `directory` lacks, and write all outcomes to `manifest`.

    Raises `InsufficientDataError` if `source` yields no page.
    """
    order = SiteOrder(source)
    batches = order.iter_batches()
    if source.fetch:
        with open_archive(directory) as archive:
            results = asyncio.run(fetch_sample(batches, source.sample, settings, archive))
    else:
        sites = islice(chain.from_iterable(batches), source.sample)
        results = [(site, Outcome(site.url, LISTED, site.description)) for site in sites]

    schema = MANIFEST_SCHEMA.with_metadata({"crawl": json.dumps(order.metadata)})
    rows, outcome_counts = _iter_manifest_rows(results, directory), Counter[str]()
    with open_table_writer(manifest, schema) as writer:
        while batch := list(islice(rows, 1 << 16)):
            outcome_counts.update(row["outcome"] for row in batch)
            writer.write_table(pa.Table.from_pylist(batch, MANIFEST_SCHEMA))
    _report_outcomes(source, outcome_counts)


def _iter_manifest_rows(
    results: list[tuple[Site, Outcome]], directory: Path
) -> Iterator[dict[str, Any]]:
    """Yield one row per site. A page has the topics of all URLs that resolve to it."""
    keys = [compute_url_key(o.url) if o.kind == FETCHED else o.url for _, o in results]
    topics_by_key: dict[str, list[str]] = defaultdict(list)
    for key, (site, _) in zip(keys, results, strict=True):
        topics_by_key[key] += site.topics
    page_keys: set[str] = set()
    for key, (site, outcome) in zip(keys, results, strict=True):
        if outcome.kind == FETCHED:
            if key in page_keys:
                outcome = Outcome(outcome.url, "same page as another URL")
            page_keys.add(key)
        yield {
            "url": site.url,
            "topics": sorted(set(topics_by_key[key])),
            "outcome": outcome.kind,
            "detail": outcome.detail,
            "final_url": outcome.url,
            "time": outcome.timestamp and int(outcome.timestamp),
            "warc": outcome.warc_name and str(directory / outcome.warc_name),
            "offset": outcome.offset,
        }


def _report_outcomes(source: CrawlSource, counts: Counter[str]) -> None:
    """Log the `counts` of the outcomes, or raise `InsufficientDataError` if there is no page."""
    path = source.urls or source.dump
    if not counts:
        message = f"No site in {path} is selected. Widen `slice` or `include`, or narrow `exclude`."
        raise InsufficientDataError(message, path=path)
    summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
    if not (page_count := counts[FETCHED] + counts[LISTED]):
        now = (datetime.now() + timedelta(seconds=1)).isoformat(timespec="seconds")
        setting, expected = "crawl.retry_before", f"{now} to retry these URLs"
        if counts[PRIVATE_ADDRESS]:
            setting, expected = "crawl.allow_private", "true if you trust these URLs"
        message = f"{path} yielded no page: {summary}."
        raise InsufficientDataError(
            message, path=path, value=counts, setting=setting, expected=expected
        )
    if page_count < (source.sample or 0):
        summary += f". That is fewer pages than the requested sample of {source.sample:,}"
    progress.logger.info("Crawl of %s: %s.", path, summary)
