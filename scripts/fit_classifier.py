"""Fit the classifier of `find` to P ∪ U, and assess it on out-of-fold scores."""

from typing import Any

from pusift.core.hashing import derive_seed
from pusift.core.settings import Settings
from pusift.core.storage import read_arrays
from pusift.errors import CannotFit, InsufficientDataError
from pusift.find.calibrated import fit_calibrated
from pusift.find.serialization import save_object
from pusift.learn.sample import Sample
from pusift.runner.job import Job


class Parameters(Settings):
    learner: str
    settings: dict[str, Any]
    seed: int


def main(job: Job[Parameters]) -> None:
    parameters, train = job.parameters, read_arrays(job.get_input("train"))
    is_labeled, seed = train["labelled"], derive_seed(str(parameters.seed), "fit")
    try:
        model = fit_calibrated(parameters.learner, parameters.settings, Sample(**train), seed)
    except CannotFit as reason:
        raise InsufficientDataError(
            f"Cannot fit a classifier: {reason}. P has {is_labeled.sum():,} distinct examples and "
            f"U has {(~is_labeled).sum():,}. Check the input, or add examples."
        ) from None
    save_object(job.outputs["classifier"], model.classifier)
    save_object(job.outputs["assessment"], model.assessment)
