"""Write the report's part on crawls."""

from typing import Any

from pusift.core.settings import Settings
from pusift.crawl.report import build_crawl_section
from pusift.report.parts import write_part
from pusift.runner.job import Job


class Parameters(Settings):
    crawls: list[dict[str, Any]]


def main(job: Job[Parameters]) -> None:
    section = build_crawl_section(job.parameters.crawls, job.inputs["manifests"])
    write_part(job.outputs["part"], [section])
