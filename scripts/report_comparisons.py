"""The report's comparisons: of methods, steps and splits, and of estimates with the truth."""

from pusift.core.storage import read_table
from pusift.evaluate.statistics.results import StudyDesign, arrange_results
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.study.report.comparisons import build_comparison_sections


def main(job: Job) -> None:
    scores, tasks = (read_table(job.input(name)) for name in ("scores", "tasks"))
    kinds = arrange_results(scores, tasks, StudyDesign(**job.settings))
    write_part(job.outputs["part"], build_comparison_sections(kinds))
