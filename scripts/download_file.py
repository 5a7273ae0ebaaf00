"""Download the file of a source that has a `url`."""

from pusift.core.settings import Settings
from pusift.ingest.download import download_file
from pusift.runner.job import Job


class Parameters(Settings):
    url: str
    sha256: str


def main(job: Job[Parameters]) -> None:
    download_file(job.parameters.url, job.parameters.sha256, job.outputs["file"])
