"""The two learners of Elkan and Noto (KDD 2008).

Under SCAR with label frequency c, g(x) = Pr(labeled | x) equals c × Pr(positive | x).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from pusift.core.matrix import Array
from pusift.errors import NoSignalError
from pusift.learn.folds import cross_fit
from pusift.learn.logistic import LogisticSolver
from pusift.learn.platt import fit_platt_scaling
from pusift.learn.sample import LinearModel, Model, Sample
from pusift.learn.trees import average_models, fit_boosted_trees

if TYPE_CHECKING:
    from pusift.learn.direct.settings import ElkanNotoSettings


def fit_rescaled(sample: Sample, settings: ElkanNotoSettings, seed: int) -> Model:
    """Return a model that predicts a row positive if g(x) / c > 0.5."""
    return sample.compute_once(_fit_label_model, settings, seed)[0]


def fit_weighted(sample: Sample, settings: ElkanNotoSettings, seed: int) -> Model:
    """Refit with each row of U as a positive of weight w(x) and a negative of weight 1 - w(x).

    Under the cross-entropy, those two rows are equivalent to one with the soft target w(x).
    """
    _, g, c = sample.compute_once(_fit_label_model, settings, seed)
    targets = np.where(sample.labelled, 1, compute_positive_weights(g, c))
    fit = _build_base_learner(sample, settings, np.random.default_rng(seed))
    return fit(targets, np.ones(len(targets)))


def compute_positive_weights(g: Array, c: float) -> Array:
    """Return w(x) = Pr(positive | x, unlabeled). `g` is clipped at `c`, so that w(x) <= 1."""
    g = np.minimum(g, c)
    return (1 - c) / c * g / (1 - g)


def _fit_label_model(
    sample: Sample, settings: ElkanNotoSettings, seed: int
) -> tuple[Model, Array, float]:
    """Return a model whose score is positive where g > c / 2, the out-of-fold g, and c."""
    is_labeled, rng = sample.labelled, np.random.default_rng(seed)
    fit = partial(_build_base_learner(sample, settings, rng), is_labeled)
    fold_models, scores = cross_fit(sample, fit, settings.folds, rng)
    slope, intercept = fit_platt_scaling(scores, is_labeled)
    if slope <= 0:
        raise NoSignalError("the out-of-fold scores of P are no higher than those of U")
    g = expit(slope * scores + intercept)
    c, model = float(g[is_labeled].mean()), average_models(fold_models)
    return replace(model, bias=model.bias - (logit(c / 2) - intercept) / slope), g, c


def _build_base_learner(sample: Sample, settings: ElkanNotoSettings, rng: Generator) -> Callable:
    """Return a function from soft targets and row weights to a model of the log-odds."""
    if settings.base == "trees":
        return partial(fit_boosted_trees, sample, rng=rng)
    solver = LogisticSolver(sample.vectors)
    return lambda y, weights: LinearModel(*solver.fit(y, settings.c * weights), sample.preprocessor)
