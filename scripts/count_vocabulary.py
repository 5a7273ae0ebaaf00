"""Compute the vocabulary statistics of P ∪ U."""

from pusift.core.storage import read_arrays, read_table, write_table
from pusift.runner.job import Job
from pusift.select.vocabulary import Vocabulary


def main(job: Job[None]) -> None:
    vocabulary = Vocabulary.count(read_arrays(job.get_input("train"), ["X"])["X"])
    columns = {name: getattr(vocabulary, name) for name in ("cf", "df", "n0", "n1", "n2")}
    terms = read_table(job.get_input("names"))["name"]
    write_table(job.outputs["vocabulary"], {"term": terms, **columns})
