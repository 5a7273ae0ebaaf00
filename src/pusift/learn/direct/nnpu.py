"""Non-negative PU learning (Kiryo et al., NeurIPS 2017) of a linear model f, optimized by Adam.

With class prior α, the risk is α mean_P ℓ(f) + max(0, mean_U ℓ(-f) - α mean_P ℓ(-f)), where ℓ is
the logistic loss. Under the paper's sigmoid loss, a linear model of a rare class soon predicts
every row negative, and the gradient then vanishes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from pusift.core.matrix import Array
from pusift.learn.prior import estimate_share
from pusift.learn.products import multiply_rows, sum_rows
from pusift.learn.sample import LinearModel, Sample

if TYPE_CHECKING:
    from pusift.learn.direct.settings import NnpuSettings


def fit_nnpu(sample: Sample, settings: NnpuSettings, seed: int) -> LinearModel:
    X, is_labeled, rows = sample.vectors, sample.labelled, np.arange(len(sample.labelled))
    # With a class prior of 0, the optimal model would predict every row negative.
    prior = settings.share or max(estimate_share(sample, seed), 1 / (~is_labeled).sum())
    w, first_moment, second_moment = np.zeros((3, X.shape[1] + 1))  # the bias is last
    for learning_rate in np.linspace(settings.rate, 0, settings.steps, endpoint=False):
        # Dividing by the class prior makes the strength of the penalty independent of it.
        slopes = compute_risk_gradient(multiply_rows(X, w[:-1]) + w[-1], is_labeled, prior) / prior
        gradient = np.append(sum_rows(X, rows, slopes) + settings.penalty * w[:-1], slopes.sum())
        first_moment += 0.1 * (gradient - first_moment)
        second_moment += 0.1 * (gradient**2 - second_moment)
        w -= learning_rate * first_moment / (np.sqrt(second_moment) + 1e-4)
    return LinearModel(w[:-1], float(w[-1]), sample.preprocessor)


def compute_risk_gradient(scores: Array, is_labeled: Array, class_prior: float) -> Array:
    """Return the gradient of the next step's objective with respect to `scores`.

    The objective is the risk. If the negative-class term is below 0, it is minus that term.
    """
    p = expit(scores)
    positive_weights = class_prior * is_labeled / is_labeled.sum()
    negative_weights = ~is_labeled / (~is_labeled).sum() - positive_weights
    if np.sum(negative_weights * np.logaddexp(0, scores)) < 0:
        return -negative_weights * p
    return negative_weights * p - positive_weights * (1 - p)
