"""Stratified folds for cross-validation."""

import numpy as np

from pusift.core.matrix import Array


def assign_stratified_folds(
    y: Array, fold_count: int, rng: np.random.Generator | None = None
) -> Array:
    """Return a fold index per row, assigned round-robin within each class of `y`.

    Classes are visited in ascending order. Rows are shuffled if `rng` is given.
    """
    order = rng.permutation(len(y)) if rng else np.arange(len(y))
    folds = np.empty(len(y), int)
    folds[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % fold_count
    return folds
