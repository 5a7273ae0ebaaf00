"""List the highest-scoring rows of each test day of a panel's first task."""

from pathlib import Path

from pusift.core.settings import Settings
from pusift.core.storage import write_file
from pusift.runner.job import Job
from pusift.serial.panel.alarms import compute_default_budget
from pusift.serial.panel.results import PanelResults


class Parameters(Settings):
    alarms_per_day: int | None
    fold: str
    """The directory of the task's fold."""


def main(job: Job[Parameters]) -> None:
    results = PanelResults(job.get_input("panel").parent, Path(job.parameters.fold))
    budget = job.parameters.alarms_per_day or compute_default_budget(results.days)
    write_file(job.outputs["alarms"], results.list_alarms(budget))
