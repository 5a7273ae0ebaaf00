"""Write the report's summary, and the paper's table and figures."""

from pusift.core.settings import Settings
from pusift.core.storage import read_table
from pusift.evaluate.statistics.results import StudyDesign, build_results
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.study.report.summary import build_summary_sections


class Parameters(Settings):
    design: StudyDesign


def main(job: Job[Parameters]) -> None:
    scores, tasks = (read_table(job.get_input(name)) for name in ("scores", "tasks"))
    results = build_results(scores, tasks, job.parameters.design)
    write_part(job.outputs["part"], build_summary_sections(results))
