"""The report section on crawls."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pusift.core.storage import read_table
from pusift.crawl.outcomes import FETCHED, LISTED
from pusift.report.blocks import Block, Section, Table


def build_crawl_section(crawls: Sequence[dict[str, Any]], manifests: Sequence[Path]) -> Section:
    """Summarize `manifests`. Each of `crawls` holds the keys of a source, and a display `name`."""
    rows, counters, notes = [], [], list[Block]()
    for crawl, manifest in zip(crawls, manifests, strict=True):
        table = read_table(manifest, ["outcome", "time"])
        metadata = json.loads(table.schema.metadata[b"crawl"])
        counters.append(outcome_counts := Counter(table["outcome"].to_pylist()))
        page_count = outcome_counts[FETCHED] + outcome_counts[LISTED]
        days = sorted({str(day) for day in table["time"].cast("date32").drop_null().unique()})
        sizes = [metadata["entries"], crawl["sample"] or "all", len(table), page_count]
        rows.append([crawl["name"], *sizes, " to ".join(days[:1] + days[1:][-1:]), manifest.name])
        notes += _iter_notes(crawl, metadata, page_count)
    header = ["Source", "Entries", "Pages requested", "URLs tried", "Pages", "Dates", "Manifest"]
    caption = "The crawls. Each manifest, in results/crawls, has the outcome of every URL."
    blocks = [Table("crawls", caption, header, rows), *dict.fromkeys(notes)]
    kinds = [kind for kind, _ in sum(counters, Counter()).most_common()]
    header = ["Outcome", *(crawl["name"] for crawl in crawls)]
    rows = [[kind, *(counter[kind] for counter in counters)] for kind in kinds]
    return Section("Crawls", [*blocks, Table("crawl_outcomes", "URLs by outcome.", header, rows)])


def _iter_notes(crawl: dict[str, Any], metadata: dict[str, Any], page_count: int) -> Iterator[str]:
    if page_count < (crawl["sample"] or 0):
        yield f"{crawl['name']} has URLs for only {page_count:,} of {crawl['sample']:,} pages."
    if metadata["damaged"]:
        yield f"Rows of {crawl['dump']} skipped for having no known topic: {metadata['damaged']:,}."
    for pattern in metadata["idle_exclusions"]:
        yield f"{crawl['dump']} has no site under '{pattern}', so that pattern excluded nothing."
