"""Write the report's part on selectors."""

from typing import Any, Literal

from pusift.core.settings import Settings
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.select.methods import normalize_sizes
from pusift.study.report.selectors import SelectorRun, build_selector_sections


class Parameters(Settings):
    selectors: list[str]
    sizes: list[int | Literal["all"]]
    folds: list[dict[str, Any]]
    """Not read. It makes the job stale when a fold is dropped from the study."""


def main(job: Job[Parameters]) -> None:
    rankings = iter(job.inputs["rankings"])
    runs = [
        SelectorRun(names, train, {name: next(rankings) for name in job.parameters.selectors})
        for names, train in zip(job.inputs["names"], job.inputs["train"], strict=True)
    ]
    sections = build_selector_sections(runs, normalize_sizes(job.parameters.sizes))
    write_part(job.outputs["part"], sections)
