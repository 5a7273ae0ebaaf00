"""Out-of-fold components of the training rows, for supervised extractors.

On high-dimensional data a discriminant overfits the labels of P and U. It projects the hidden
positives onto the negatives, and P further out than any new positive, which biases the learner.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pusift.core.folds import assign_stratified_folds
from pusift.core.matrix import Array
from pusift.errors import CannotFit
from pusift.select.training import Projection, TrainingSet

_FOLD_COUNT = 5
_MAX_ALIGNMENT_ROWS = 1000


def transform_out_of_fold(
    fit: Callable[[TrainingSet], Any], reference: Projection, training: TrainingSet, seed: int
) -> Array:
    """Project each fold with `fit(other folds)`, affinely aligned to the `reference` projection."""
    if training.y_one_hot.sum(axis=0).min() < 2:
        raise CannotFit("a supervised extractor requires at least 2 rows in each of P and U")
    size = training.sizes[0]  # two classes have one discriminant at every size
    folds, blocks = assign_stratified_folds(training.y, _FOLD_COUNT), []
    for is_held_out in folds == np.unique(folds)[:, None]:
        train = training.take_rows(~is_held_out)
        projection = fit(train)
        X_anchor = train.subsample_rows(_MAX_ALIGNMENT_ROWS, seed, balanced=True).X
        anchors, held_out = (
            np.c_[projection.transform(X, size), np.ones(X.shape[0])]
            for X in (X_anchor, training.X[is_held_out])
        )
        blocks.append(held_out @ np.linalg.lstsq(anchors, reference.transform(X_anchor, size))[0])
    return np.vstack(blocks)[np.argsort(np.argsort(folds, kind="stable"))]
