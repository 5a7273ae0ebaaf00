"""The crawls of a study. Sources with equal crawl keys share one crawl."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pusift.cache.file_digest import digest_files
from pusift.cache.job_spec import JobSpec
from pusift.crawl.settings import CrawlSettings, CrawlSource, list_source_files
from pusift.split.settings import PuDataset


class Crawl(NamedTuple):
    source: CrawlSource
    uses: list[str]
    """Each as `data set: role`."""


def list_crawls(datasets: Mapping[str, PuDataset]) -> dict[str, Crawl]:
    crawls: dict[str, Crawl] = {}
    for name, dataset in datasets.items():
        for role, sources in dataset.get_sources().items():
            for source in (source for source in sources if source.crawl_name):
                crawl = crawls.setdefault(source.crawl_name, Crawl(source, []))
                crawl.uses.append(f"{name}: {role}")
    return crawls


def plan_crawl(source: CrawlSource, settings: CrawlSettings) -> JobSpec:
    parameters = {"source": source.get_crawl_keys(), "crawl": settings.model_dump(mode="json")}
    digests = digest_files(list_source_files(Path(source.urls or source.dump or "")))
    return JobSpec("crawl_pages", parameters, input_digests=digests)


def plan_crawl_report(crawls: Mapping[str, Crawl]) -> JobSpec:
    entries = [c.source.get_crawl_keys() | {"name": ", ".join(c.uses)} for c in crawls.values()]
    return JobSpec("report_crawls", {"crawls": entries})
