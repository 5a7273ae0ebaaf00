import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import lars_path
from sklearn.preprocessing import normalize, scale

from pusift.estimators.selectors import FeatureSelector


def compute_entry_penalties(X, target):
    """Return each feature's entry penalty, and whether any feature exits the path."""
    penalties, _, weights = lars_path(X - X.mean(axis=0), target - target.mean(), method="lasso")
    is_active = np.abs(weights) > 1e-14
    return penalties[is_active.argmax(axis=1) - 1], (is_active[:, :-1] & ~is_active[:, 1:]).any()


def test_lasso_matches_lars_path_when_features_exit_and_reenter():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(60, 25)) + rng.normal(size=(60, 4)) @ rng.normal(size=(4, 25))
    y = (X[:, :6] @ rng.normal(size=6) > 0).astype(int)
    expected, has_exit = compute_entry_penalties(scale(X), y)
    assert has_exit
    assert_allclose(FeatureSelector("lasso").fit(X, y).scores_, expected, rtol=1e-6)


def test_lasso_on_counts_matches_lars_path_on_tf_idf(count_data):
    X, y = count_data
    vectors = normalize(X.toarray() * np.log(240 / (X > 0).sum(axis=0)))
    expected = np.max([compute_entry_penalties(vectors, y == c)[0] for c in set(y)], axis=0)
    assert_allclose(FeatureSelector("lasso").fit(X, y).scores_, expected, atol=1e-7)


@pytest.mark.parametrize("class_count", [2])
def test_truncated_lasso_path_preserves_prefix_and_ranks_remaining_features(count_data):
    complete = FeatureSelector("lasso").fit(*count_data)
    truncated = FeatureSelector("lasso", settings={"entries": 5}).fit(*count_data)
    assert truncated.order_[:5].tolist() == complete.order_[:5].tolist()
    assert len(set(truncated.scores_)) == 30


def test_lasso_is_invariant_to_duplicate_columns_with_more_columns_than_rows():
    X = sparse.random_array((30, 100), density=0.1, rng=0).toarray()
    y = np.arange(30) % 2
    expected = FeatureSelector("lasso").fit(sparse.csr_array(X), y).scores_
    duplicated_scores = FeatureSelector("lasso").fit(sparse.csr_array(np.c_[X, X]), y).scores_
    assert_allclose(duplicated_scores.reshape(2, 100).max(axis=0), expected, atol=1e-9)


def test_forest_importance_matches_scikit_learn(count_data):
    X, y = count_data
    actual = FeatureSelector("forest", settings={"trees": 20}, random_state=4).fit(X, y)
    expected = RandomForestClassifier(20, random_state=4).fit(X, y)
    assert_allclose(actual.scores_, expected.feature_importances_)


def test_forest_selects_relevant_madelon_columns_despite_large_offset():
    options = {"n_informative": 3, "n_redundant": 5, "n_clusters_per_class": 4}
    X, y = make_classification(500, 40, **options, class_sep=2, shuffle=False, random_state=0)
    selector = FeatureSelector("forest", 8, settings={"trees": 50}).fit(X + 1e9, y)
    assert selector.get_support(indices=True).tolist() == list(range(8))
