"""Logistic regression, boosted trees and Platt scaling, against scikit-learn."""

import numpy as np
import pytest
from samples import make_scar_sample
from scipy import sparse
from scipy.special import expit
from sklearn.calibration import _sigmoid_calibration
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeRegressor

from pusift.learn.logistic import LogisticSolver
from pusift.learn.platt import fit_platt_scaling
from pusift.learn.sample import Rows, Sample
from pusift.learn.trees import BoostedTrees, fit_boosted_trees


@pytest.mark.parametrize("kind", ["counts", "numeric"])
def test_soft_target_equals_one_weighted_row_per_class(kind):
    X, rng = make_scar_sample(kind, row_count=300)[0].vectors, np.random.default_rng(0)
    targets, costs = rng.random(300), rng.choice([0, 1, 20], 300)
    solver = LogisticSolver(X, tolerance=1e-5)
    solver.fit(1 - targets, costs[::-1])  # the warm start must not affect the solution
    weights, bias = solver.fit(targets, costs)
    duplicated = sparse.vstack([sparse.csr_array(X, dtype=float)] * 2)
    reference = LogisticRegression(solver="liblinear", tol=1e-9).fit(
        duplicated, np.repeat([1, 0], 300), np.r_[costs * targets, costs * (1 - targets)]
    )
    np.testing.assert_allclose(weights, reference.coef_[0], atol=2e-3)
    np.testing.assert_allclose(solver.compute_scores(), X @ weights + bias, atol=1e-4)


def test_first_tree_has_the_splits_of_a_regression_tree():
    rng = np.random.default_rng(0)
    X = rng.integers(20, size=(4000, 3)).astype(float)
    y = rng.random(4000) < 0.1 + 0.5 * (X[:, 1] > 12) + 0.3 * (X[:, 2] > 4)
    actual = fit_boosted_trees(Sample(X, y), y, np.ones(4000), rng, tree_count=1, depth=2)
    expected = DecisionTreeRegressor(max_depth=2).fit(X, y).tree_
    np.testing.assert_array_equal(actual.columns[0], expected.feature[[0, 1, 4]])
    np.testing.assert_array_equal(actual.thresholds[0], expected.threshold[[0, 1, 4]])


def test_boosted_trees_approximate_true_probabilities_with_additive_contributions():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 4))
    p = expit(3 * np.sign(X[:, 0] * X[:, 1]) + X[:, 0])
    y, test_rows = rng.random(6000) < p, Rows(X[4000:])
    trees = fit_boosted_trees(Sample(X, y), y, np.arange(6000) < 4000, rng)
    scores, contributions = trees.decision(test_rows), trees.compute_contributions(test_rows)
    assert log_loss(y[4000:], expit(scores)) < log_loss(y[4000:], p[4000:]) + 0.05
    assert np.ptp(scores - contributions.sum(axis=1)) < 1e-9
    assert set(np.argsort(np.abs(contributions).mean(axis=0))[2:]) == {0, 1}


def test_boosted_trees_reject_an_out_of_bounds_column_index():
    trees = BoostedTrees(np.array([[7]]), np.zeros((1, 1)), np.zeros((1, 3)), 0.0)
    with pytest.raises(ValueError, match="2 columns"):
        trees.decision(Rows(np.zeros((1, 2))))


def test_platt_scaling_matches_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.random(500) < 0.1
    for scores in rng.normal(2 * y), 50.0 * y:
        expected = -np.array(_sigmoid_calibration(scores, y))
        np.testing.assert_allclose(fit_platt_scaling(scores, y), expected, rtol=1e-3)
