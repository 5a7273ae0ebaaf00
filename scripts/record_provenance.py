"""Write provenance.json and its part of the report."""

import json
from typing import Any

from pusift.cache.file_digest import digest_files
from pusift.core.settings import Settings
from pusift.core.storage import write_file
from pusift.report.parts import write_part
from pusift.runner.job import Job
from pusift.study.report.provenance import build_provenance, build_provenance_section


class Parameters(Settings):
    study: dict[str, Any]


def main(job: Job[Parameters]) -> None:
    specs = (json.loads(path.read_bytes()) for path in job.inputs["specs"])
    downloads = digest_files(path for path in job.inputs["downloads"] if path.is_file())
    record = build_provenance(job.parameters.study, specs, downloads)
    write_file(job.outputs["record"], record)
    write_part(job.outputs["part"], [build_provenance_section(record)])
