"""Read one shard of a text data set into a table of documents."""

from pusift.core.progress import track_progress
from pusift.core.settings import Settings
from pusift.files.inferences import save_inferences
from pusift.ingest.documents import write_documents
from pusift.ingest.read import read_fetched, read_files
from pusift.ingest.settings import Source
from pusift.runner.job import Job


class Parameters(Settings):
    role: str
    source: Source
    label_level: int | None


def main(job: Job[Parameters]) -> None:
    role, source = job.parameters.role, job.parameters.source
    if source.path:
        items = read_files(source, job.user_files, job.parameters.label_level, role == "labeled")
    else:
        items = read_fetched(source, job.get_input("fetched"), role == "labeled")
    items = track_progress(items, f"documents of {source.location}")
    with save_inferences(job.outputs["inferences"]):
        write_documents(items, role, job.outputs["documents"], job.outputs["skipped"])
