"""Fitting and scoring of the cells that use the same features."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pusift.core.matrix import Array, Matrix
from pusift.errors import CannotFit
from pusift.evaluate.metrics import compute_metrics
from pusift.learn.sample import Learner, Model, Rows, Sample
from pusift.split.task import GroundTruth


def score_learners(
    learners: Iterable[Learner],
    train: Matrix,
    is_labeled: Array,
    test: Matrix,
    truth: GroundTruth,
    seed: int,
    column_kinds: Array | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield each learner's test metrics and diagnostics, or only a `note` if it cannot fit."""
    sample, test_rows = None, Rows(test)
    for learner in learners:
        try:
            sample = sample or Sample(train, is_labeled, column_kinds)
            model = learner(sample, seed)
            if np.isnan(decision := np.asarray(model.decision(test_rows))).any():
                raise CannotFit("the model's decision values contain NaN")
            yield compute_metrics(decision, truth.test) | _collect_diagnostics(model, truth)
        except CannotFit as error:
            yield {"note": str(error)}


def _collect_diagnostics(model: Model, truth: GroundTruth) -> dict[str, Any]:
    """Return the score table's columns that derive from `model.details`."""
    details = getattr(model, "details", {})
    diagnostics = {key: details[key] for key in ("rounds", "kept") if key in details}
    if (is_reliable := details.get("reliable_negatives")) is not None:
        diagnostics["rn_size"] = int(is_reliable.sum())
        if truth.train is not None:
            diagnostics["rn_purity"] = 1 - float(truth.train[is_reliable].mean())
    return diagnostics
