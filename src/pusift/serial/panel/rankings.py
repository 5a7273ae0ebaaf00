"""Test scores of the best cell, of its ablation and of the supervised baselines."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from pusift.core.matrix import Array
from pusift.errors import CannotFit
from pusift.learn.sample import Learner, Rows, Sample
from pusift.select.reductions import Reduction, load_reductions

_BASELINE_FEATURES = ["value", "z_score", "ratio"]


class CellKey(NamedTuple):
    """The columns of the score table that identify a cell within its task."""

    selector: str
    requested_size: str
    learner: str


class TaskData(NamedTuple):
    matrices: tuple[Array, Array]
    """The features of the training rows and of the test rows."""
    feature_names: Sequence[str]
    is_labeled: Array
    true_labels: Array | None
    """Of the training rows. None in a real PU problem."""


def choose_cell(
    holdout_scores: Mapping[CellKey, float], default: CellKey, ranking_files: Mapping[str, Path]
) -> tuple[dict[str, Any], Reduction] | tuple[None, None]:
    """Return a description and the reduction of the best cell whose selector can be fitted.

    Cells are tried in descending order of `holdout_scores`, followed by `default`.
    `ranking_files` holds the output of each selector.
    """
    for cell in [*sorted(holdout_scores, key=lambda cell: -holdout_scores[cell]), default]:
        size = None if cell.requested_size == "all" else int(cell.requested_size)
        with suppress(CannotFit):
            reduction = load_reductions(ranking_files[cell.selector])(size)
            names = {"selector": cell.selector, "learner": cell.learner}
            return names | {"size": reduction.size, "compared": cell is not default}, reduction
    return None, None


def score_with_learner(
    learner: Learner, reduction: Reduction, data: TaskData, seed: int
) -> dict[str, Array]:
    """Return the test scores of `learner`, of its Cpmk ablation and of its supervised oracle."""
    scores, is_cpmk = {}, np.array(["cpmk" in name for name in data.feature_names])
    for name, is_ablated, labels in [
        ("learner", False, data.is_labeled),
        ("learner_without_cpmk", True, data.is_labeled),
        ("learner_all_labels", False, data.true_labels),
    ]:
        if labels is not None:
            # Zeroing a column removes its information, and preserves the selector's indices.
            matrices = (np.where(is_cpmk & is_ablated, 0.0, X) for X in data.matrices)
            train, test = reduction.apply(*matrices)
            with suppress(CannotFit):
                scores[name] = learner(Sample(train, labels), seed).decision(Rows(test))
    return scores


def score_with_trees(data: TaskData, seed: int) -> dict[str, Array]:
    """Return the test scores of scikit-learn's default boosted trees, fitted to the true labels."""
    scores, y = {}, data.true_labels
    for name, extra_features in [("trees", []), ("trees_with_cpmk", ["cpmk"])]:
        is_used = np.isin(data.feature_names, _BASELINE_FEATURES + extra_features)
        if y is not None and is_used.any() and min(y.sum(), (~y).sum()) > 1:
            train, test = (X[:, is_used] for X in data.matrices)
            model = HistGradientBoostingClassifier(random_state=seed).fit(train, y)
            scores[name] = model.decision_function(test)
    return scores
