"""Lee and Liu's criterion (ICML 2003), which scores a classifier without labeled negatives."""

from typing import Any

import numpy as np

from pusift.core.matrix import Array


def compute_lee_liu(recall: Any, predicted_positive_rate: Any) -> Any:
    """Return recall² / Pr[predicted positive] elementwise, or 0 where that rate is 0.

    Under SCAR it is proportional to precision × recall.
    """
    return recall**2 / np.maximum(predicted_positive_rate, 1e-12)


def score_lee_liu(is_predicted: Array, is_labeled: Array) -> Any:
    """Return the criterion of predictions along the last axis, with recall measured on P."""
    return compute_lee_liu(is_predicted[..., is_labeled].mean(axis=-1), is_predicted.mean(axis=-1))
