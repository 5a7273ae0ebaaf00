"""Write the score table, and the table of tasks with their sizes and baselines."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from pusift.core.settings import Settings
from pusift.core.storage import read_table, write_file
from pusift.evaluate.table import build_score_table, sort_in_study_order
from pusift.runner.job import Job
from pusift.study.layout import parse_fold_path


class Parameters(Settings):
    order: dict[str, list[Any]]
    """By column, its values in the order of the study file."""
    folds: list[dict[str, Any]]
    """Not read. It makes the job stale when a fold is dropped from the study."""


def main(job: Job[Parameters]) -> None:
    cells = pd.concat(
        read_table(path).to_pandas().assign(**parse_fold_path(path)) for path in job.inputs["cells"]
    )
    tasks = _build_task_table(job)
    scores = sort_in_study_order(build_score_table(cells, tasks), **job.parameters.order)
    for name, frame in ("parquet", scores), ("csv", scores), ("tasks", tasks):
        write_file(job.outputs[name], pa.Table.from_pandas(frame))


def _build_task_table(job: Job[Parameters]) -> pd.DataFrame:
    tasks: dict[Path, dict[str, Any]] = {}
    for path in job.inputs["summaries"]:
        summary = json.loads(path.read_text())
        nested = {key: json.dumps(summary[key]) for key in ("duplicates", "learned")}
        tasks[path.parents[1]] = (
            parse_fold_path(path) | summary | nested | {"estimated_share": None}
        )
    for path in job.inputs["priors"]:
        tasks[path.parents[1]] |= json.loads(path.read_text())
    for path in job.inputs["baselines"]:
        baselines = json.loads(path.read_text())
        tasks[path.parents[1]] |= {row["baseline"]: row.get("f1") for row in baselines}
    return pd.DataFrame(tasks.values()).drop(columns="fold").astype({"estimated_share": float})
