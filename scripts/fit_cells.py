"""Fit and score the cells of one fold."""

from typing import Any, Literal

from pusift.core.hashing import derive_seed
from pusift.core.settings import Settings
from pusift.core.storage import read_arrays, write_table
from pusift.evaluate.grid import ConfiguredLearner, Grid
from pusift.evaluate.store import CELL_CACHE, CellStore
from pusift.learn.build import build_learner
from pusift.learn.methods import normalize_learner_name
from pusift.runner.job import Job
from pusift.select.reductions import load_reductions
from pusift.split.task import GroundTruth
from pusift.study.layout import FOLD_KEY


class LearnerEntry(Settings):
    settings: dict[str, Any]
    digest: str


class Parameters(Settings):
    selectors: list[str]
    sizes: list[int | Literal["all"]]
    learners: dict[str, LearnerEntry]


def main(job: Job[Parameters]) -> None:
    train, parameters = read_arrays(job.get_input("train")), job.parameters
    learners = [
        ConfiguredLearner(
            name, entry.digest, build_learner(normalize_learner_name(name), entry.settings)
        )
        for name, entry in parameters.learners.items()
    ]
    grid = Grid(
        train["X"],
        train["labelled"],
        read_arrays(job.get_input("test"))["X"],
        GroundTruth.from_file(job.get_input("truth")),
        derive_seed(job.wildcards["seed"], "fit"),
        learners,
        CellStore(CELL_CACHE / f"{FOLD_KEY.format_map(job.wildcards)}.jsonl"),
        column_kinds=train["column_kinds"],
    )
    reductions = map(load_reductions, job.inputs["rankings"])
    by_selector = dict(zip(parameters.selectors, reductions, strict=True))
    write_table(job.outputs["cells"], grid.score(by_selector, parameters.sizes, job.threads))
