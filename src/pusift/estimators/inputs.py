"""Validation and conversion of the arguments of the estimators."""

import warnings
from numbers import Integral
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from pusift.core.matrix import Array, Matrix, to_count_matrix, to_csr, to_dense
from pusift.errors import ConfigurationError, InvalidValueError, suggest_name

Features: TypeAlias = Literal["auto", "counts", "measurements"]

_POSITIVE_LABELS = {"p", "pos", "positive", "labeled", "labelled"}
_UNLABELED_LABELS = {"u", "unlabeled", "unlabelled", "unknown"}


class AmbiguousFeaturesWarning(UserWarning):
    """A dense array of integers could hold either counts or numeric features."""


def infer_features(X: Any, features: Features) -> Features:
    """Return `features`, with "auto" resolved to "counts" or "measurements" from `X`."""
    if features not in get_args(Features):
        suggestion = suggest_name(str(features), get_args(Features))
        raise ConfigurationError(f"Invalid features={features!r}. {suggestion}", value=features)
    if features != "auto":
        return features
    if (X.data if sparse.issparse(X) else X).min(initial=0) < 0:
        return "measurements"
    if sparse.issparse(X):
        return "counts"
    is_integral = X.dtype.kind != "f" or bool((np.floor(X) == X).all())
    # A column without zeros has an idf of 0, so tf-idf would discard it.
    is_mostly_zero = 2 * np.count_nonzero(X) < X.size and not X.all(axis=0).any()
    if is_mostly_zero and (is_integral or X.max() <= 1):
        return "counts"
    if is_integral:
        message = "X is a dense array of integers, and is treated as numeric features. "
        remedy = "Pass features='counts' or features='measurements'."
        warnings.warn(message + remedy, AmbiguousFeaturesWarning, stacklevel=3)
    return "measurements"


def to_matrix(X: Any, features: Features) -> Matrix:
    """Convert a numeric array or CSR matrix to the storage for `features`, without modifying it."""
    if features == "measurements":
        return np.ascontiguousarray(to_dense(X), np.float64)
    counts = to_count_matrix(to_csr(X))
    if (minimum := counts.data.min(initial=0)) < 0:
        message = "Negative values in data are not valid counts. Fit with features='measurements'."
        raise InvalidValueError(message, value=minimum, setting="features")
    return counts


def check_pu_labels(y: Array) -> Array:
    """Validate `y`, and return the label of U and the label of P."""
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) != 2:
        # scikit-learn's checks require "Only binary classification is supported" and "1 class".
        raise InvalidValueError(
            f"Only binary classification is supported, but y has {len(classes)} class(es). "
            "Use 1 for P, and either 0 or -1 for U.",
            value=classes.tolist(),
        )
    lesser, greater = map(str, classes)
    if lesser.casefold() in _POSITIVE_LABELS or greater.casefold() in _UNLABELED_LABELS:
        message = f"The greater label, '{greater}', would denote P. Pass y == '{lesser}' as y."
        raise InvalidValueError(message, value=lesser)
    return classes


def to_seed(random_state: Any) -> int:
    """Return `random_state` if it is an integer, and otherwise a seed drawn from it."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
