"""Write the report's part on the data, and its table of all cells."""

import json

from pusift.core.settings import Settings
from pusift.core.storage import read_table
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.study.report.cells import build_cell_data
from pusift.study.report.data import build_data_section


class Parameters(Settings):
    corpora: list[str]
    labels: dict[str, dict[str, str]]


def main(job: Job[Parameters]) -> None:
    scores, tasks = (read_table(job.get_input(name)) for name in ("scores", "tasks"))
    datasets = {
        rows.parent.name: (read_table(rows, ["digest"]), read_table(skipped))
        for rows, skipped in zip(job.inputs["rows"], job.inputs["skipped"], strict=True)
    }
    section = build_data_section(datasets, job.parameters.corpora, tasks, scores)
    write_part(job.outputs["part"], [section])
    job.outputs["cells"].write_text(json.dumps(build_cell_data(scores, job.parameters.labels)))
