"""Add display names to the featurizer of `find`, in parallel with fitting the classifier."""

from pusift.find.serialization import load_object, save_object
from pusift.runner.job import Job


def main(job: Job[None]) -> None:
    featurizer = load_object(job.get_input("featurizer"))
    save_object(job.outputs["featurizer"], featurizer.with_display_names(job.inputs["records"]))
