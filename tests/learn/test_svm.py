"""The SVM solver, against LIBLINEAR."""

import numpy as np
import pytest
from samples import make_text_sample
from sklearn.datasets import make_classification
from sklearn.svm import LinearSVC

from pusift.core.matrix import to_count_matrix
from pusift.learn.sample import Sample
from pusift.learn.svm import Svm


@pytest.mark.parametrize("cost", [0.1, 1, 10])
@pytest.mark.parametrize("seed", range(3))
def test_svm_matches_liblinear_after_cold_and_warm_start(cost, seed):
    sample = make_text_sample(seed=seed)
    signs, added_rows = np.where(sample.labelled, 1, -1), np.arange(100, 300)
    expected = LinearSVC(loss="hinge", C=cost, tol=1e-6, max_iter=10**6).fit(sample.vectors, signs)
    warm_svm = Svm(sample, signs * ~np.isin(np.arange(len(signs)), added_rows), cost, 1e-3)
    warm_svm.solve()
    warm_svm.add_negatives(added_rows)
    for svm in Svm(sample, signs, cost, 1e-3), warm_svm:
        actual = svm.solve().decision(sample)
        np.testing.assert_allclose(actual, expected.decision_function(sample.vectors), atol=0.02)


def compute_suboptimality(sample, positive_cost=1):
    """Return the relative excess of the objective over LIBLINEAR's, at the default tolerance."""
    signs, costs = np.where(sample.labelled, 1, -1), np.where(sample.labelled, positive_cost, 1)
    reference = LinearSVC(loss="hinge", max_iter=10**6, random_state=0)
    reference.fit(sample.vectors, signs, sample_weight=costs)
    model = Svm(sample, signs, costs, 0.1).solve()

    def compute_objective(weights, bias):
        margins = signs * (sample.vectors @ weights + bias)
        return (weights @ weights + bias**2) / 2 + costs @ np.maximum(0, 1 - margins)

    optimum = compute_objective(reference.coef_[0], reference.intercept_[0])
    return compute_objective(model.weights, model.bias) / optimum - 1


def test_svm_converges_when_kkt_checks_are_batched():
    X, y = make_classification(20_000, 30, weights=[0.8], random_state=0)
    assert compute_suboptimality(Sample(X, y)) < 0.002


@pytest.mark.parametrize("row_count", [10, 30, 300])
def test_svm_converges_when_most_rows_are_empty(row_count):
    y = np.arange(row_count) % 5 == 0
    for seed in range(50):
        X = np.random.default_rng(seed).random((row_count, 5)) < np.where(y, 0.2, 0.05)[:, None]
        assert compute_suboptimality(Sample(to_count_matrix(X), y)) < 0.1


@pytest.mark.parametrize(
    ("shape", "positive_count", "distance", "seed"),
    [((2000, 3), 6, 3, 1), ((40_000, 1), 120, 5, 2)],
)
def test_svm_converges_with_few_high_cost_positives(shape, positive_count, distance, seed):
    y = np.arange(shape[0]) < positive_count
    X = np.random.default_rng(seed).normal(size=shape) + distance * y[:, None] / shape[1] ** 0.5
    assert compute_suboptimality(Sample(X, y), 50) < 0.1
