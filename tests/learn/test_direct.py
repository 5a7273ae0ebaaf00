"""The direct learners, against scikit-learn and the formulas of their papers."""

import numpy as np
import pytest
from samples import make_scar_sample
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.datasets import make_circles
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from pusift.errors import CannotFit
from pusift.learn.build import build_learner
from pusift.learn.direct.elkan_noto import compute_positive_weights
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.direct.nnpu import compute_risk_gradient
from pusift.learn.lee_liu import score_lee_liu
from pusift.learn.sample import Rows, Sample


def fit_learner(name, sample, **settings):
    return build_learner(name, {name: settings})(sample, 0)


@pytest.mark.parametrize("kind", ["counts", "numeric"])
@pytest.mark.parametrize("name", DIRECT_LEARNERS)
def test_learner_recovers_the_positive_class_deterministically(name, kind):
    test, y_true = make_scar_sample(kind, seed=1)
    first, second = (fit_learner(name, make_scar_sample(kind)[0]).decision(test) for _ in range(2))
    assert f1_score(y_true, first > 0) > 0.8
    np.testing.assert_array_equal(first, second)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", DIRECT_LEARNERS)
def test_degenerate_sample_gives_finite_scores_or_cannot_fit(name):
    rng, fit_count = np.random.default_rng(0), 0
    sizes = [(2, 1, 3), (4, 2, 1), (5, 3, 4), (30, 2, 2), (30, 27, 6)]
    for row_count, labeled_count, column_count in sizes:
        counts = rng.poisson(0.7, (row_count, column_count)).astype(np.float32)
        identity = np.eye(row_count, dtype="f")
        for values in counts, np.zeros_like(counts), np.ones_like(counts), identity:
            for X in sparse.csr_array(values), values.astype(float):
                try:
                    model = fit_learner(name, Sample(X, np.arange(row_count) < labeled_count))
                except CannotFit:
                    continue
                assert np.isfinite(model.decision(Rows(X))).all()
                fit_count += 1
    assert fit_count


@pytest.mark.parametrize("name", ["elkan_noto", "elkan_noto_weighted", "bagging"])
def test_tree_base_learner_fits_a_nonlinear_boundary_and_rejects_counts(name):
    X, y_true = make_circles(2000, noise=0.08, factor=0.5, random_state=0)
    sample = Sample(X[:1000], (y_true[:1000] == 1) & (np.arange(1000) < 400))
    predicted = fit_learner(name, sample, base="trees").decision(Rows(X[1000:])) > 0
    assert f1_score(y_true[1000:], predicted) > 0.85
    with pytest.raises(CannotFit, match="base: trees"):
        fit_learner(name, make_scar_sample("counts")[0], base="trees")


def test_biased_svm_with_one_cost_pair_matches_class_weighted_linear_svc():
    sample, _ = make_scar_sample("counts")
    actual = fit_learner("biased_svm", sample, costs=[0.1], ratios=[10]).decision(sample)
    svm = LinearSVC(loss="hinge", C=0.1, class_weight={True: 10}, max_iter=100_000)
    expected = svm.fit(sample.vectors, sample.labelled).decision_function(sample.vectors)
    assert np.abs(actual - expected).mean() < 0.03


def test_lee_liu_criterion_equals_precision_times_recall_over_class_prior():
    # Of 20 rows, 8 are positive and 4 are labeled. There are 6 true and 2 false positives.
    is_labeled = np.repeat([True, False], [4, 16])
    is_predicted = np.repeat([True, False, True, False, True, False], [3, 1, 3, 1, 2, 10])
    assert score_lee_liu(is_predicted, is_labeled) == pytest.approx(6 / 8 * 6 / 8 / 0.4)
    assert score_lee_liu(np.zeros(20, bool), is_labeled) == 0


def test_elkan_noto_weight_is_the_probability_that_an_unlabeled_row_is_positive():
    # Of 100 identical rows, 60 are positive and 15 are labeled, so 45 of 85 in U are positive.
    weights = compute_positive_weights(np.array([0, 0.15, 0.25, 0.9]), c=0.25)
    np.testing.assert_allclose(weights, [0, 45 / 85, 1, 1])


@pytest.mark.parametrize("is_overfitted", [False, True])
def test_nnpu_gradient_matches_finite_differences(is_overfitted):
    is_labeled = np.arange(40) < 10
    scores = np.random.default_rng(0).normal(5 * is_overfitted * is_labeled - 1)

    def compute_negative_risk(f):
        return np.logaddexp(0, f[~is_labeled]).mean() - 0.3 * np.logaddexp(0, f[is_labeled]).mean()

    def compute_objective(f):
        if is_overfitted:
            return -compute_negative_risk(f)
        return 0.3 * np.logaddexp(0, -f[is_labeled]).mean() + compute_negative_risk(f)

    assert (compute_negative_risk(scores) < 0) == is_overfitted
    expected = approx_fprime(scores, compute_objective)
    np.testing.assert_allclose(compute_risk_gradient(scores, is_labeled, 0.3), expected, atol=1e-6)


def test_nnpu_predicted_positive_rate_increases_with_the_class_prior():
    sample, _ = make_scar_sample("numeric")
    models = [fit_learner("nnpu", sample, share=class_prior) for class_prior in (0.05, 0.4)]
    low_rate, high_rate = (np.mean(model.decision(sample) > 0) for model in models)
    assert low_rate < 0.25 < high_rate
