"""Estimate the class prior of a task's U from P and U alone."""

from pusift.core.hashing import derive_seed
from pusift.core.storage import read_arrays, write_file
from pusift.errors import CannotFit
from pusift.learn.prior import estimate_share
from pusift.learn.sample import Sample
from pusift.runner.job import Job


def main(job: Job[None]) -> None:
    try:
        sample = Sample(**read_arrays(job.get_input("train")))
        prior = estimate_share(sample, derive_seed(job.wildcards["seed"], "prior"))
    except CannotFit:
        prior = None
    write_file(job.outputs["prior"], {"estimated_share": prior})
