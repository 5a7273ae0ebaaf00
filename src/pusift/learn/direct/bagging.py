"""Bagging PU (Mordelet and Vert 2014): the mean of models of P against bootstrap samples of U."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pusift.learn.sample import Model, Sample
from pusift.learn.svm import Svm
from pusift.learn.trees import average_models, fit_boosted_trees

if TYPE_CHECKING:
    from pusift.learn.direct.settings import BaggingSettings


def fit_bagging(sample: Sample, settings: BaggingSettings, seed: int) -> Model:
    rng, is_labeled = np.random.default_rng(seed), sample.labelled
    unlabeled_rows, labeled_count = np.flatnonzero(~is_labeled), is_labeled.sum()
    bag_size = int(np.clip(round(settings.draws * labeled_count), 1, len(unlabeled_rows)))

    def fit_bag() -> Model:
        draw_counts = np.bincount(rng.choice(unlabeled_rows, bag_size), minlength=len(is_labeled))
        weights = np.where(is_labeled, bag_size / labeled_count, draw_counts)
        if settings.base == "trees":
            return fit_boosted_trees(sample, is_labeled, weights, rng)
        signs = np.where(is_labeled, 1, -np.sign(draw_counts))
        return Svm(sample, signs, settings.c * weights, tolerance=0.1).solve()

    return average_models([fit_bag() for _ in range(settings.bags)])
