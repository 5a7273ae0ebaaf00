"""Out-of-fold scores, class weights and subsampling of P ∪ U."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pusift.core.folds import assign_stratified_folds
from pusift.core.matrix import Array
from pusift.errors import CannotFit
from pusift.learn.sample import Sample


def check_class_sizes(is_labeled: Array) -> None:
    """Raise `CannotFit` if P or U is too small to hold a row out."""
    if min(is_labeled.sum(), (~is_labeled).sum()) < 2:
        raise CannotFit("validation requires at least 2 labeled positives and 2 unlabeled rows")


def cross_fit(
    sample: Sample, fit: Callable[[Array], Any], fold_count: int, rng: np.random.Generator
) -> tuple[list[Any], Array]:
    """Call `fit` with each fold's training mask. Return the models and the out-of-fold scores."""
    check_class_sizes(sample.labelled)
    folds = assign_stratified_folds(~sample.labelled, fold_count, rng)
    models = [fit(folds != fold) for fold in np.unique(folds)]
    scores = np.array([model.decision(sample) for model in models])
    return models, scores[folds, np.arange(len(folds))]


def compute_balanced_weights(is_labeled: Array, is_training: Array) -> Array:
    """Return row weights that sum to 1 over the training rows of P, and over those of U."""
    return is_training / np.bincount(is_labeled, is_training)[is_labeled.astype(int)]


def subsample_per_class(
    sample: Sample, max_rows: int, rng: np.random.Generator
) -> tuple[Sample, Array]:
    """Return at most `max_rows` random rows of each of P and U, and their mask in `sample`."""
    is_kept = np.zeros(len(sample.labelled), bool)
    for is_member in sample.labelled, ~sample.labelled:
        is_kept[rng.permutation(np.flatnonzero(is_member))[:max_rows]] = True
    return sample if is_kept.all() else sample.take_rows(is_kept), is_kept
