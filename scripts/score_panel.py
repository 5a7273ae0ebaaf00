"""Score each test row of a panel with its best cell and with the baselines."""

import json
from typing import Any, Literal

import pyarrow as pa

from pusift.core.hashing import derive_seed
from pusift.core.settings import Settings
from pusift.core.storage import read_arrays, read_table, write_table
from pusift.learn.build import build_learner
from pusift.runner.job import Job
from pusift.serial.panel.rankings import (
    CellKey,
    TaskData,
    choose_cell,
    score_with_learner,
    score_with_trees,
)
from pusift.split.task import GroundTruth


class Parameters(Settings):
    selectors: list[str]
    sizes: list[int | Literal["all"]]
    learners: dict[str, dict[str, Any]]
    first_learner: str


def main(job: Job[Parameters]) -> None:
    train, parameters = read_arrays(job.get_input("train")), job.parameters
    data = TaskData(
        (train["X"], read_arrays(job.get_input("test"))["X"]),
        read_table(job.get_input("names"))["name"].to_pylist(),
        train["labelled"],
        GroundTruth.from_file(job.get_input("truth")).train,
    )
    holdout_scores = {
        CellKey(row["selector"], row["requested_size"], row["learner"]): row["average_precision"]
        for path in job.inputs["holdout"]
        for row in read_table(path).to_pylist()
        if row["average_precision"] is not None
    }
    default = CellKey(parameters.selectors[0], str(parameters.sizes[-1]), parameters.first_learner)
    ranking_files = dict(zip(parameters.selectors, job.inputs["rankings"], strict=True))
    cell, reduction = choose_cell(holdout_scores, default, ranking_files)

    scores, seed = {}, derive_seed(job.wildcards["seed"], "fit")
    if cell and reduction:
        learner = build_learner(cell["learner"], parameters.learners[cell["learner"]]["settings"])
        scores = score_with_learner(learner, reduction, data, seed)
    scores |= score_with_trees(data, seed)
    ids = read_table(job.get_input("members"))["id"][len(data.is_labeled) :]
    metadata = {"cell": json.dumps(cell if "learner" in scores else None)}
    write_table(job.outputs["scores"], pa.table({"id": ids, **scores}, metadata=metadata))
