"""Run the reader of a data set's kind, and write its outputs."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pusift.core.settings import Settings
from pusift.core.storage import write_file
from pusift.files.inferences import save_inferences
from pusift.runner.job import Job
from pusift.tables.settings import TableFile


class Parameters(Settings):
    function: str
    settings_class: str
    dataset: dict[str, Any]
    files: dict[str, list[TableFile]]


def main(job: Job[Parameters]) -> None:
    parameters = job.parameters
    dataset = resolve_name(parameters.settings_class)(**parameters.dataset)
    with save_inferences(job.outputs["inferences"]):
        contents = resolve_name(parameters.function)(dataset, parameters.files)
    for name, content in contents.items():
        write_file(job.outputs[Path(name).stem], content)
