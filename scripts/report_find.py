"""Write the report of `find`."""

import json

from pusift.core.settings import Settings
from pusift.core.storage import read_table
from pusift.find.report import build_find_sections
from pusift.find.serialization import load_object
from pusift.report.inferences import build_inference_sections
from pusift.report.page import write_page
from pusift.report.parts import write_part
from pusift.runner.job import Job


class Parameters(Settings):
    title: str


def main(job: Job[Parameters]) -> None:
    summary, top_rows = (json.loads(job.get_input(n).read_text()) for n in ("summary", "top_rows"))
    assessment = load_object(job.get_input("assessment"))
    inferences = build_inference_sections({"find": read_table(job.get_input("inferences"))})
    sections = build_find_sections(summary, assessment, top_rows)
    write_part(job.outputs["part"], [*sections, *inferences])
    write_page(job.outputs["page"], job.parameters.title, [job.outputs["part"]])
