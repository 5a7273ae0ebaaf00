"""Fit the featurizer of `find` to P ∪ U, and transform them."""

from pkgutil import resolve_name
from typing import Any

from pusift.core.settings import Settings
from pusift.core.storage import read_table, write_arrays
from pusift.find.serialization import save_object
from pusift.runner.job import Job
from pusift.split.examples import Examples
from pusift.split.sampling import get_given_task


class Parameters(Settings):
    featurizer: str
    settings: dict[str, Any]


def main(job: Job[Parameters]) -> None:
    task = get_given_task(Examples(read_table(job.get_input("rows")))).indices
    featurizer_class = resolve_name(job.parameters.featurizer)
    features = featurizer_class.fit_task(job.get_input("records"), task, job.parameters.settings)
    save_object(job.outputs["featurizer"], features.featurizer)
    write_arrays(job.outputs["train"], features.get_training_arrays(task))
    write_arrays(job.outputs["indices"], {"train": task.train})
