"""Merge the shards of a text data set into one corpus."""

import pyarrow as pa

from pusift.core.settings import Settings
from pusift.core.storage import read_table, write_table
from pusift.files.inferences import save_inferences
from pusift.ingest.merge import check_classes, check_sources, merge_rows
from pusift.runner.job import Job
from pusift.text.counts import concatenate_counts


class Parameters(Settings):
    shard_names: list[str]
    """Not read. It makes the job stale when a shard is dropped."""
    source_names: list[str]
    required_classes: list[list[str]]
    duplicates: str


def main(job: Job[Parameters]) -> None:
    documents, skipped = job.inputs["documents"], job.inputs["skipped"]
    check_sources(job.parameters.source_names, documents, skipped)
    check_classes(job.parameters.source_names, job.parameters.required_classes, documents)
    with save_inferences(job.outputs["inferences"]):
        write_table(job.outputs["rows"], merge_rows(documents, job.parameters.duplicates))
    inferences = [*job.inputs["inferences"], job.outputs["inferences"]]
    for name, paths in ("skipped", skipped), ("inferences", inferences):
        write_table(job.outputs[name], pa.concat_tables(map(read_table, paths)))
    concatenate_counts(job.inputs["counts"]).write_file(job.outputs["counts"])
