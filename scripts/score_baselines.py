"""Fit and score the baselines of a task."""

from pusift.core.storage import read_arrays, write_file
from pusift.evaluate.baselines import score_baselines
from pusift.runner.job import Job
from pusift.split.task import GroundTruth


def main(job: Job[None]) -> None:
    train, test = (read_arrays(job.get_input(name)) for name in ("train", "test"))
    truth, kinds = GroundTruth.from_file(job.get_input("truth")), train["column_kinds"]
    rows = score_baselines(train["X"], train["labelled"], test["X"], truth, column_kinds=kinds)
    write_file(job.outputs["baselines"], rows)
