"""Tokenize, stem and count the documents of one slice of a shard."""

from pusift.core.progress import track_progress
from pusift.core.settings import Settings
from pusift.core.storage import open_table
from pusift.runner.job import Job
from pusift.text.counts import Counter
from pusift.text.settings import Tokens
from pusift.text.terms import Analyzer


class Parameters(Settings):
    stop_list: list[str]
    stemmer: str
    tokens: Tokens


def main(job: Job[Parameters]) -> None:
    documents = open_table(job.get_input("documents"))
    number, slice_count = int(job.wildcards["slice"]), int(job.wildcards["slices"])
    groups = range(*(documents.num_row_groups * n // slice_count for n in (number - 1, number)))
    tables = (documents.read_row_group(i, ["text", "counted"], use_threads=False) for i in groups)
    batches = ((t["text"].combine_chunks(), t["counted"][0].as_py()) for t in tables)
    counter = Counter(Analyzer(**job.parameters.model_dump()))
    counts = counter.count_batches(track_progress(batches, "batches", len(groups)))
    counts.write_file(job.outputs["counts"])
