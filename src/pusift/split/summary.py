"""The sizes and members of a task, as its result files record them."""

from typing import Any

import numpy as np
import pyarrow as pa

from pusift.split.examples import Examples
from pusift.split.featurizer import TaskFeatures
from pusift.split.sampling import TaskSplit
from pusift.split.task import TaskIndices


def summarize_task(examples: Examples, task: TaskSplit, features: TaskFeatures) -> dict[str, Any]:
    is_labeled, truth = task.indices.is_labeled, task.truth
    return {
        "positive": int(is_labeled.sum()),
        "unlabeled": int((~is_labeled).sum()),
        "hidden": None if truth.train is None else int(truth.train[~is_labeled].sum()),
        "test_positive": int(truth.test.sum()),
        "test_negative": int((~truth.test).sum()),
        "scale": task.scale,
        "features": features.train.shape[1],
        "duplicates": examples.count_duplicates(),
        "learned": features.details,
    }


def build_member_table(rows: pa.Table, task: TaskIndices) -> pa.Table:
    """Return the id, set and data set row of each training row, then of each test row."""
    indices = np.concatenate([task.train, task.test])
    set_codes = np.concatenate([np.where(task.is_labeled, 0, 1), np.full(len(task.test), 2)])
    set_names = pa.array(["P", "U", "test"]).take(set_codes)
    return pa.table({"id": rows["id"].take(indices), "set": set_names, "row": indices})
