"""Crawl one source. The pages go to the archive in crawls/, and the output is their manifest."""

from pusift.core.settings import Settings
from pusift.crawl.manifest import crawl_source
from pusift.crawl.settings import CrawlSettings, CrawlSource
from pusift.runner.job import Job


class Parameters(Settings):
    source: CrawlSource
    crawl: CrawlSettings


def main(job: Job[Parameters]) -> None:
    crawl_source(job.parameters.source, job.parameters.crawl, job.outputs["manifest"])
