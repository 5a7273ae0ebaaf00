"""The declared `column_kinds`, not the storage format, determine how a method treats features."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from pusift.core.features import FeatureKind
from pusift.errors import CannotFit
from pusift.select.extract.cross_fitting import transform_out_of_fold
from pusift.select.methods import SELECTORS
from pusift.select.search.settings import SearchSettings
from pusift.select.training import TrainingSet, fit_selector

KIND_INDEPENDENT = ["cf", "df", "cf_idf", "tf_df", "variance", "random", "fisher", "correlation"]
KIND_DEPENDENT = [name for name in SELECTORS if name not in KIND_INDEPENDENT]
COUNTS, NUMERIC, EMBEDDING = (np.full(30, kind, np.int8) for kind in FeatureKind)
MIXED = np.r_[COUNTS[:15], NUMERIC[15:]]

pytestmark = pytest.mark.parametrize("class_count", [2])


def build_training_set(X, y, column_kinds):
    return TrainingSet(X, y, list(map(str, range(30))), [2], column_kinds=column_kinds)


def compute_result(name, X, y, column_kinds=None, **settings):
    """Return the scores of a selector, or the training components of an extractor."""
    method, training = SELECTORS[name], build_training_set(X, y, column_kinds)
    if issubclass(method.settings, SearchSettings):
        settings = {"pool": 4, "folds": 2} | settings
    elif name == "forest":
        settings = {"trees": 3}
    result = fit_selector(method, training, method.settings(**settings), 0)
    return result.transform(training.X, 2) if method.is_extractor else result.scores


@pytest.mark.parametrize("name", KIND_DEPENDENT)
def test_declared_kinds_override_storage_format(name, count_data):
    X, y = count_data
    X_dense = X.toarray().astype(float)
    as_counts, as_numeric = compute_result(name, X, y), compute_result(name, X_dense, y)
    assert_array_equal(compute_result(name, X.toarray(), y, COUNTS), as_counts)
    assert_array_equal(compute_result(name, X, y, NUMERIC), as_numeric)
    assert_array_equal(compute_result(name, X, y, EMBEDDING), as_numeric)
    if name != "forest":  # trees are invariant to the scaling of numeric features
        assert not np.array_equal(as_counts, as_numeric, equal_nan=True)


@pytest.mark.parametrize("name", KIND_DEPENDENT)
def test_kind_dependent_method_cannot_fit_mixed_kinds(name, count_data):
    with pytest.raises(CannotFit):
        compute_result(name, *count_data, MIXED)


@pytest.mark.parametrize("name", KIND_INDEPENDENT)
def test_kind_independent_method_accepts_mixed_kinds(name, count_data):
    assert_array_equal(compute_result(name, *count_data, MIXED), compute_result(name, *count_data))


@pytest.mark.parametrize("learner", ["naive_bayes", "rocchio+em"])
def test_search_uses_kinds_of_its_pool(learner, count_data):
    X, y = count_data
    X = sparse.csr_array(X * np.where(MIXED == FeatureKind.NUMERIC, 100, 1))
    settings = {"filter": "variance", "learner": learner}
    expected = compute_result("forward", X.toarray(), y, **settings)
    assert_array_equal(compute_result("forward", X, y, MIXED, **settings), expected)
    with pytest.raises(CannotFit):
        compute_result("forward", X, y, MIXED, pool=20, **settings)


def test_cross_fitting_passes_kinds_to_each_fold(count_data):
    training, method = build_training_set(*count_data, EMBEDDING), SELECTORS["lda"]

    def fit_fold(fold_training):
        assert_array_equal(fold_training.column_kinds, EMBEDDING)
        return fit_selector(method, fold_training, method.settings(), 0)

    assert transform_out_of_fold(fit_fold, fit_fold(training), training, 0).shape == (240, 1)
