"""The baselines of a task: all-positive, naive PN and supervised oracle, each on all features."""

from contextlib import suppress
from typing import Any

import numpy as np

from pusift.core.matrix import Array, Matrix
from pusift.errors import CannotFit
from pusift.evaluate.metrics import compute_metrics
from pusift.learn.sample import Rows, Sample
from pusift.learn.svm import Svm
from pusift.split.task import GroundTruth


def score_baselines(
    train: Matrix,
    is_labeled: Array,
    test: Matrix,
    truth: GroundTruth,
    column_kinds: Array | None = None,
) -> list[dict[str, Any]]:
    """Return the test metrics of each baseline that can be fitted, with its name in `baseline`."""
    decisions = {"everything_positive": np.ones(len(truth.test))}
    with suppress(CannotFit):
        sample, test_rows = Sample(train, is_labeled, column_kinds), Rows(test)
        for name, is_positive in [("u_as_negative", is_labeled), ("all_labels", truth.train)]:
            if is_positive is not None:
                model = Svm(sample, np.where(is_positive, 1, -1), cost=1, tolerance=0.1).solve()
                decisions[name] = model.decision(test_rows)
    return [{"baseline": name} | compute_metrics(decisions[name], truth.test) for name in decisions]
