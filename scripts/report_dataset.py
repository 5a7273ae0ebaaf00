"""Write the report section of a data set's kind."""

from pkgutil import resolve_name
from typing import Any

from pusift.core.settings import Settings
from pusift.report.dataset import DatasetResults
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.study.layout import parse_fold_path


class Parameters(Settings):
    function: str
    settings_class: str
    dataset: dict[str, Any]
    seeds: list[int]
    """Not read. It makes the job stale when a seed is dropped from the study."""


def main(job: Job[Parameters]) -> None:
    dataset = resolve_name(job.parameters.settings_class)(**job.parameters.dataset)
    folds = {path.parent: parse_fold_path(path) for path in job.inputs["summaries"]}
    results = DatasetResults(
        job.wildcards["dataset"], dataset, job.inputs["files"][0].parent, folds
    )
    write_part(job.outputs["part"], [resolve_name(job.parameters.function)(results)])
