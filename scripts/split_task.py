"""Sample P, U and the test set of one fold, and compute their features."""

from pkgutil import resolve_name
from typing import Any

import pyarrow as pa

from pusift.core.settings import Settings
from pusift.core.storage import read_table, write_arrays, write_file, write_table
from pusift.errors import InputError
from pusift.runner.job import Job
from pusift.split.examples import Examples
from pusift.split.sampling import get_given_task, sample_holdout_task, sample_topic_task
from pusift.split.summary import build_member_table, summarize_task


class Parameters(Settings):
    featurizer: str
    settings: dict[str, Any]
    topic: list[str]
    split: dict[str, Any] | None
    """None for a real PU problem."""


def main(job: Job[Parameters]) -> None:
    parameters, seed = job.parameters, int(job.wildcards["seed"])
    rows = read_table(job.get_input("rows"))
    examples = Examples(rows)
    try:
        if parameters.split:
            task = sample_topic_task(examples, parameters.topic, parameters.split, seed)
        else:
            task = get_given_task(examples)
    except InputError as error:
        error.args = (f"In the data set '{job.wildcards['dataset']}', {error.args[0]}",)
        raise
    is_holdout = job.wildcards["fold"] == "holdout"
    fold = sample_holdout_task(examples, task.indices, seed) if is_holdout else task
    featurizer_class = resolve_name(parameters.featurizer)
    features = featurizer_class.fit_task(
        job.get_input("records"), fold.indices, parameters.settings
    )

    write_arrays(job.outputs["train"], features.get_training_arrays(fold.indices))
    write_arrays(job.outputs["test"], {"X": features.test})
    write_arrays(job.outputs["truth"], vars(fold.truth))
    names = pa.array(features.featurizer.feature_names, pa.string())
    write_table(job.outputs["names"], {"name": names})
    write_table(job.outputs["members"], build_member_table(rows, fold.indices))
    write_file(job.outputs["summary"], summarize_task(examples, task, features))
