"""Estimators of the class prior, the fraction of positives in U. All assume SCAR."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from pusift.core.features import FeatureKind
from pusift.core.matrix import Array
from pusift.learn.folds import compute_balanced_weights, cross_fit, subsample_per_class
from pusift.learn.logistic import LogisticSolver
from pusift.learn.mixture import Mixture
from pusift.learn.platt import fit_platt_scaling
from pusift.learn.preprocessing import apply_sublinear_tf
from pusift.learn.sample import LinearModel, Model, Sample
from pusift.learn.trees import fit_boosted_trees

_FOLD_COUNT = 5
_MAX_ROWS_PER_CLASS = 20_000
_COST_PER_CLASS = 1000


def levelling_curve(positive_scores: Array, unlabeled_scores: Array) -> float:
    """Estimate the class prior from the asymptote of the odds that a row is labeled.

    Parameters
    ----------
    positive_scores, unlabeled_scores : ndarray
        Out-of-fold scores of P and U.

    Returns
    -------
    float
        The posterior median of the class prior under `pusift.learn.mixture.Mixture`.
    """
    mixture = Mixture.fit(positive_scores, unlabeled_scores)
    return mixture.estimate_positive_count(unlabeled_scores) / len(unlabeled_scores)


def best_bin(positive_scores: Array, unlabeled_scores: Array, delta: float = 0.1) -> float:
    """Estimate the class prior by best bin estimation, which tends to overestimate it.

    Parameters
    ----------
    positive_scores, unlabeled_scores : ndarray
        Out-of-fold scores of P and U.
    delta : float, default=0.1
        The failure probability of the upper confidence bound that selects the threshold.

    Returns
    -------
    float
        The fraction of U above the selected threshold divided by that of P, at most 1.

    References
    ----------
    Garg et al., NeurIPS 2021.
    """
    p, u = np.sort(positive_scores), np.sort(unlabeled_scores)
    p_tail, u_tail = (1 - np.searchsorted(scores, p) / len(scores) for scores in (p, u))
    slack = sum(np.sqrt(np.log(4 / delta) / (2 * len(scores))) for scores in (p, u))
    best_index = np.argmin((u_tail + 1.01 * slack) / p_tail)
    return min(1.0, float(u_tail[best_index] / p_tail[best_index]))


def elkan_noto(positive_scores: Array, unlabeled_scores: Array) -> float:
    """Estimate the class prior from the label frequency c, the mean of Pr(labeled | x) over P.

    Parameters
    ----------
    positive_scores, unlabeled_scores : ndarray
        Out-of-fold scores of P and U.

    Returns
    -------
    float
        (1 - c) / c times the size of P divided by the size of U, at most 1.

    References
    ----------
    Elkan and Noto, KDD 2008, estimator e1.
    """
    scores = np.concatenate([positive_scores, unlabeled_scores])
    slope, intercept = fit_platt_scaling(scores, np.arange(len(scores)) < len(positive_scores))
    c = expit(slope * positive_scores + intercept).mean()
    return min(1.0, float(len(positive_scores) * (1 - c) / (c * len(unlabeled_scores))))


def estimate_share(
    sample: Sample, seed: int, estimator: Callable[[Array, Array], float] = levelling_curve
) -> float:
    """Estimate the class prior of U from five-fold out-of-fold scores.

    Parameters
    ----------
    sample : Sample
        P and U. At most 20,000 random rows of each are used.
    seed : int
        The seed of the subsample, the folds and the trees.
    estimator : callable, default=levelling_curve
        A function from the scores of P and U to the class prior, such as `best_bin`.

    Returns
    -------
    float
        The estimated fraction of positives in U.

    Raises
    ------
    CannotFit
        If P or U has fewer than 2 rows.
    """
    return estimator(*compute_out_of_fold_scores(sample, seed))


def compute_out_of_fold_scores(sample: Sample, seed: int) -> tuple[Array, Array]:
    """Return out-of-fold scores of P and U by logistic regression.

    If no column holds counts, the scores of boosted trees are added.
    """
    rng = np.random.default_rng(seed)
    sample, _ = subsample_per_class(sample, _MAX_ROWS_PER_CLASS, rng)
    is_labeled = sample.labelled
    if np.all(sample.column_kinds == FeatureKind.COUNTS):
        sample = Sample(apply_sublinear_tf(sample.X), is_labeled, sample.column_kinds)
    solver = LogisticSolver(sample.vectors, tolerance=0.05)

    def fit_linear(is_training: Array) -> Model:
        costs = _COST_PER_CLASS * compute_balanced_weights(is_labeled, is_training)
        return LinearModel(*solver.fit(is_labeled, costs), sample.preprocessor)

    def fit_trees(is_training: Array) -> Model:
        weights = compute_balanced_weights(is_labeled, is_training)
        return fit_boosted_trees(sample, is_labeled, weights, rng, tree_count=30)

    # Reseeding gives both models the same folds.
    fits = [fit_linear] if sample.has_counts else [fit_linear, fit_trees]
    results = [cross_fit(sample, fit, _FOLD_COUNT, np.random.default_rng(seed)) for fit in fits]
    scores = np.sum([model_scores for _, model_scores in results], axis=0)
    return scores[is_labeled], scores[~is_labeled]
