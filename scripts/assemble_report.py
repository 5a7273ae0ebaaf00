"""Assemble the report page from its parts."""

import json

from pusift.core.settings import Settings
from pusift.report.page import collect_exports, write_page
from pusift.runner.job import Job


class Parameters(Settings):
    title: str
    subtitle: str
    parts: list[str]
    """Not read. It makes the job stale when a part is dropped from the study."""


def main(job: Job[Parameters]) -> None:
    parts, title, subtitle = job.inputs["parts"], job.parameters.title, job.parameters.subtitle
    cells = json.loads(job.get_input("cells").read_bytes()) if job.inputs["cells"] else None
    write_page(job.outputs["page"], title, parts, cells, subtitle=subtitle, link_exports=True)
    for kind in "figures", "tables":
        collect_exports(parts, kind, job.outputs[kind])
