"""Sampling of a task from the examples of a data set."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pusift.core.hashing import derive_seed
from pusift.core.matrix import Array
from pusift.errors import InsufficientDataError
from pusift.split.examples import Examples
from pusift.split.protocols import (
    IndicesByClass,
    SplitIndices,
    split_by_label_frequency,
    split_by_sizes,
)
from pusift.split.task import GroundTruth, TaskIndices

_HOLDOUT_FRACTION = 0.3


@dataclass(frozen=True)
class TaskSplit:
    indices: TaskIndices
    truth: GroundTruth
    scale: float = 1.0


def get_given_task(examples: Examples) -> TaskSplit:
    """Return the task of a real PU problem, in which the input assigns each row its role."""
    if examples.count_rows("unlabeled") == 1:
        raise InsufficientDataError(
            "`unlabeled` has only one example. If each line is a document, set `format: lines`.",
            setting="format",
        )
    is_positive = examples.has_role("test_positive")
    test = np.flatnonzero(is_positive | examples.has_role("test_negative"))
    p, u = (np.flatnonzero(examples.has_role(role)) for role in ("positive", "unlabeled"))
    return _build_task(examples, SplitIndices(p, u, test), is_positive, has_true_labels=False)


def sample_topic_task(
    examples: Examples, topic: list[str], split: dict[str, Any], seed: int
) -> TaskSplit:
    """Sample a task with `topic` as its positive class. `split` is one of `Split.get_variants`."""
    is_positive = examples.has_label(topic, split["keep"])
    rng = np.random.default_rng(derive_seed(seed, sorted(label.casefold() for label in topic)))
    sizes = {key: value for key, value in split.items() if key != "keep"}
    indices = np.arange(len(examples))
    if split["keep"]:
        is_test: Array | None = examples.get_test_mask()
    else:
        is_test = _select_by_time_or_group(examples, indices, _get_test_fraction(sizes), rng)

    def shuffle_classes(members: Array, noun: str) -> IndicesByClass:
        """Each partition is shuffled separately, so that test rows cannot influence P and U."""
        if len(members) and is_positive[members].all():
            raise InsufficientDataError(
                f"every {noun} is positive for '{', '.join(topic)}', so scores are undefined. "
                "Label the negatives too, because rows without a label are skipped.",
                value=topic,
            )
        order = rng.permutation(members)
        return IndicesByClass(order[is_positive[order]], order[~is_positive[order]])

    if is_test is None:
        train, test = shuffle_classes(indices, "row"), None
    else:
        train = shuffle_classes(indices[~is_test], "training row")
        test = shuffle_classes(indices[is_test], "test row")
    protocol: Any = split_by_label_frequency if "gamma" in sizes else split_by_sizes
    return _build_task(examples, protocol(train, test, **sizes), is_positive, has_true_labels=True)


def sample_holdout_task(examples: Examples, task: TaskIndices, seed: int) -> TaskSplit:
    """Hold out rows of P and U as a test set, whose label is membership of P."""
    rng = np.random.default_rng(derive_seed(seed, "holdout"))
    members = examples.example_indices[task.train]
    is_held_out = _select_by_time_or_group(examples, members, _HOLDOUT_FRACTION, rng)
    if is_held_out is None:
        is_held_out = np.zeros(len(members), bool)
        for rows in np.flatnonzero(task.is_labeled), np.flatnonzero(~task.is_labeled):
            is_held_out[rng.permutation(rows)[: round(_HOLDOUT_FRACTION * len(rows))]] = True
    train, test = task.train[~is_held_out], task.train[is_held_out]
    indices = TaskIndices(train, task.is_labeled[~is_held_out], test)
    return TaskSplit(indices, GroundTruth(task.is_labeled[is_held_out]))


def _get_test_fraction(sizes: dict[str, Any]) -> float:
    if "gamma" in sizes:
        return sizes["test_share"]
    test_size = sizes["test_positive"] + sizes["test_negative"]
    return test_size / (test_size + sizes["positive"] + sizes["unlabeled"])


def _select_by_time_or_group(
    examples: Examples, members: Array, fraction: float, rng: np.random.Generator
) -> Array | None:
    """Mask the latest `fraction` of `members`, or entire groups. None if rows are independent."""
    if examples.times is not None:
        return examples.times[members] > np.quantile(examples.times[members], 1 - fraction)
    if examples.groups is None:
        return None
    names = examples.groups[members].astype(str)
    _, groups, sizes = np.unique(names, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    order = rng.permutation(len(sizes))
    group_count = 1 + np.abs(np.cumsum(sizes[order])[:-1] - fraction * len(members)).argmin()
    return np.isin(groups, order[:group_count])


def _build_task(
    examples: Examples, split: SplitIndices, is_positive: Array, has_true_labels: bool
) -> TaskSplit:
    # Sorting puts U in digest order, which is independent of its labels.
    train, test = np.concatenate([np.sort(split.p), np.sort(split.u)]), np.sort(split.test)
    is_labeled = np.arange(len(train)) < len(split.p)
    indices = TaskIndices(examples.row_indices[train], is_labeled, examples.row_indices[test])
    truth = GroundTruth(is_positive[test], is_positive[train] if has_true_labels else None)
    return TaskSplit(indices, truth, split.scale)
