"""Biased SVM (Liu et al. 2003): U is treated as negative, and errors on P have a higher cost."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from pusift.core.matrix import Array
from pusift.learn.folds import check_class_sizes
from pusift.learn.lee_liu import score_lee_liu
from pusift.learn.sample import LinearModel, Sample
from pusift.learn.svm import Svm

if TYPE_CHECKING:
    from pusift.learn.direct.settings import BiasedSvmSettings


def fit_biased_svm(sample: Sample, settings: BiasedSvmSettings, seed: int) -> LinearModel:
    """Select the costs by the Lee-Liu criterion on held-out rows, then refit on all rows."""
    is_labeled, rng = sample.labelled, np.random.default_rng(seed)
    check_class_sizes(is_labeled)
    is_held_out = np.zeros(len(is_labeled), bool)
    for rows in np.flatnonzero(is_labeled), np.flatnonzero(~is_labeled):
        held_out_count = np.clip(round(settings.holdout * len(rows)), 1, len(rows) - 1)
        is_held_out[rng.choice(rows, held_out_count, replace=False)] = True

    def fit_svm(cost: float, ratio: float, is_training: Array | bool) -> LinearModel:
        costs = np.where(is_labeled, cost * ratio, cost)
        return Svm(sample, np.where(is_labeled, 1, -1) * is_training, costs, tolerance=0.1).solve()

    def score_costs(cost_and_ratio: tuple[float, float]) -> float:
        scores = fit_svm(*cost_and_ratio, ~is_held_out).decision(sample)
        return score_lee_liu(scores[is_held_out] > 0, is_labeled[is_held_out])

    return fit_svm(*max(product(settings.costs, settings.ratios), key=score_costs), True)
