"""Fit `auto` in two passes: P against U, then again with the likely positives of U down-weighted.

Both passes are cross-validated. The fold models give every row an out-of-fold score, and their
mean is the returned model.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator
from scipy.special import expit
from threadpoolctl import threadpool_limits

from pusift.core.features import are_counts
from pusift.core.folds import assign_stratified_folds
from pusift.core.matrix import Array
from pusift.learn.auto.assess import ValidatedModel, assess_scores, select_model
from pusift.learn.auto.model import AutoModel, Trainer
from pusift.learn.auto.numeric_model import (
    AveragingEnsemble,
    build_linear_trainer,
    build_tree_trainer,
)
from pusift.learn.auto.text_model import average_text_scorers, build_text_trainer
from pusift.learn.auto.tuning import TUNING
from pusift.learn.folds import check_class_sizes, compute_balanced_weights, subsample_per_class
from pusift.learn.mixture import Mixture
from pusift.learn.sample import Sample
from pusift.learn.trees import average_models

if TYPE_CHECKING:
    from pusift.learn.direct.settings import AutoSettings


def fit_auto(sample: Sample, settings: AutoSettings, seed: int) -> AutoModel:
    rng = np.random.default_rng(seed)
    training, is_used = subsample_per_class(sample, TUNING.max_rows_per_class, rng)
    check_class_sizes(training.labelled)
    # The summation order of BLAS depends on its thread count.
    with threadpool_limits(1, "blas"):
        model, candidates, reason = select_model(_fit_candidates(training, rng), training.labelled)
        scores = np.zeros(len(is_used)) if is_used.all() else model.scorer.decision(sample)
        scores[is_used] = model.scores
        p, u = scores[sample.labelled], scores[~sample.labelled]
        return assess_scores(model.scorer, p, u, candidates, reason, settings.confidence, rng)


def _fit_candidates(sample: Sample, rng: Generator) -> list[ValidatedModel]:
    """Return the candidate models for the sample's feature kind, with the default first."""
    is_labeled, is_text = sample.labelled, are_counts(sample.column_kinds)
    fold_count = TUNING.text_fold_count if is_text else TUNING.numeric_fold_count
    folds = assign_stratified_folds(~is_labeled, fold_count, rng)
    fit_passes = partial(_fit_passes, is_labeled, folds)
    if is_text:
        name = "logistic regression on terms, topics and clusters"
        return fit_passes(name, build_text_trainer(sample, rng), average_text_scorers)
    trees, _ = fit_passes("boosted trees", build_tree_trainer(sample, rng), average_models)
    linear, _ = fit_passes("logistic regression", build_linear_trainer(sample), average_models)
    ensemble = AveragingEnsemble([trees.scorer, linear.scorer])
    name = f"the mean of {trees.name} and {linear.name}"
    return [ValidatedModel(name, ensemble, (trees.scores + linear.scores) / 2), trees, linear]


def _fit_passes(
    is_labeled: Array, folds: Array, name: str, train: Trainer, average: Callable
) -> list[ValidatedModel]:
    """Return the models of the second and the first pass. `average` merges the fold models."""
    weights = [compute_balanced_weights(is_labeled, folds != fold) for fold in np.unique(folds)]

    def cross_validate(name: str, pass_index: int) -> tuple[ValidatedModel, tuple[Array, ...]]:
        scorers, scores = zip(*(train(w, pass_index) for w in weights), strict=True)
        out_of_fold_scores = np.array(scores)[folds, np.arange(len(folds))]
        return ValidatedModel(name, average(scorers), out_of_fold_scores), scores

    first, scores_by_fold = cross_validate(f"{name}, with all of U as negative", 0)
    p, u = first.scores[is_labeled], first.scores[~is_labeled]
    count = Mixture.fit(p, u).estimate_positive_count(u, TUNING.discount_quantile)
    # Each fold is reweighted by its own first-pass model, so its held-out labels do not leak.
    for fold_weights, scores in zip(weights, scores_by_fold, strict=True):
        scaled_scores = scores[~is_labeled] / (scores.std() or 1)
        fold_weights[~is_labeled] *= _compute_discounts(scaled_scores, count)
    return [cross_validate(name, 1)[0], first]


def _compute_discounts(scores: Array, positive_count: float) -> Array:
    """Return row weights that fall smoothly to 0 over the `positive_count` highest `scores`."""
    count = min(positive_count, TUNING.max_discounted_fraction * len(scores))
    low, high = scores.min() - 5, scores.max() + 5
    for _ in range(20):  # bisection for the midpoint of the sigmoid
        middle = (low + high) / 2
        low, high = (middle, high) if expit(3 * (scores - middle)).sum() > count else (low, middle)
    return expit(3 * (middle - scores)) ** 2
