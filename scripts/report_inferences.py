"""Write the report's part on what the readers inferred."""

from pusift.core.settings import Settings
from pusift.core.storage import read_table
from pusift.report.inferences import build_inference_sections
from pusift.report.parts import write_part
from pusift.runner.job import Job


class Parameters(Settings):
    datasets: list[str]


def main(job: Job[Parameters]) -> None:
    tables = zip(job.parameters.datasets, map(read_table, job.inputs["inferences"]), strict=True)
    write_part(job.outputs["part"], build_inference_sections(dict(tables)))
