from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from pusift.core.matrix import to_dense
from pusift.errors import CannotFit, ConfigurationError
from pusift.estimators.selectors import FeatureExtractor, FeatureSelector
from pusift.select.methods import SELECTORS, get_selector
from pusift.select.search.settings import SearchSettings
from pusift.select.training import TrainingSet, fit_selector


def get_fast_settings(name):
    if issubclass(get_selector(name).settings, SearchSettings):
        return {"pool": 3, "folds": 2}
    return {"trees": 3} if name == "forest" else {}


def make_transformer(name):
    transformer_class = FeatureExtractor if get_selector(name).is_extractor else FeatureSelector
    return transformer_class(name, 2, settings=get_fast_settings(name))


@pytest.mark.parametrize("name", SELECTORS)
def test_transformer_passes_scikit_learn_estimator_checks(name):
    check_estimator(make_transformer(name), on_skip=None)


@pytest.mark.parametrize("class_count", [3])
@pytest.mark.parametrize("name", SELECTORS)
def test_result_is_invariant_to_sparse_format_and_label_type(name, count_data):
    X, y = count_data[0][:60], count_data[1][:60]
    expected = to_dense(make_transformer(name).fit_transform(X, y))
    # Store each count as duplicate entries 1 and count - 1, of which the second may be zero.
    csr_arrays = np.c_[np.ones(X.nnz), X.data - 1].ravel(), X.indices.repeat(2), X.indptr * 2
    noncanonical = sparse.csr_array(csr_arrays, X.shape)
    for X_variant in (
        noncanonical,
        sparse.csc_matrix(X, dtype=np.uint8),
        sparse.coo_array(X, dtype=int),
    ):
        model = make_transformer(name).fit(X_variant, np.array(["ant", "bee", "cow"])[y])
        assert_allclose(to_dense(model.transform(X)), expected, atol=1e-4)
    assert noncanonical.nnz == 2 * X.nnz


@pytest.mark.parametrize("name", ["df", "information_gain", "mutual_information", "chi2", "bns"])
def test_presence_filters_are_invariant_to_term_weights(name, count_data):
    X, y = count_data
    assert_allclose(
        make_transformer(name).fit(X * 0.37, y).scores_, make_transformer(name).fit(X, y).scores_
    )


def test_tf_idf_is_not_applied_to_term_weights(count_data):
    X = count_data[0] * 0.37
    unscaled = FeatureExtractor(settings={"scale": False})
    assert_allclose(FeatureExtractor().fit_transform(X), unscaled.fit_transform(X))


def test_extractor_fitted_on_sparse_input_transforms_dense_input(count_data):
    model = FeatureExtractor().fit(count_data[0])
    assert_allclose(model.transform(count_data[0].toarray()), model.transform(count_data[0]))


@pytest.mark.parametrize("class_count", [2])
@pytest.mark.parametrize("name", [name for name in SELECTORS if get_selector(name).uses_sizes])
def test_result_at_one_size_is_independent_of_other_sizes(name, count_data, monkeypatch):
    monkeypatch.setattr("pusift.select.extract.pca._MAX_EXACT_DIMENSION", 10)
    (X, y), method = count_data, get_selector(name)
    settings, results = method.settings(**get_fast_settings(name)), []
    for sizes in [2], [9, 1, 2, None]:
        result = fit_selector(
            method, TrainingSet(X, y, list(map(str, range(30))), sizes), settings, 0
        )
        results.append(result.transform(X, 2) if method.is_extractor else result.get_columns(2))
    assert_allclose(*results, atol=1e-12)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", SELECTORS)
def test_degenerate_data_give_finite_output_or_raise_cannot_fit(name):
    rng, success_count = np.random.default_rng(0), 0
    for row_count, column_count, rate in product([2, 4, 9], [1, 5], [0, 0.3, 3]):
        X, y = rng.poisson(rate, (row_count, column_count)), np.arange(row_count) % 2
        for X_variant in sparse.csr_array(X), X - 0.1:
            with suppress(CannotFit):
                assert np.isfinite(
                    to_dense(make_transformer(name).fit_transform(X_variant, y))
                ).all()
                success_count += 1
    assert success_count >= 12


def test_pandas_output_preserves_column_names(numeric_data):
    frame = pd.DataFrame(numeric_data[0], columns=list("abcdefgh"))
    selected = FeatureSelector("variance", 2).set_output(transform="pandas").fit_transform(frame)
    assert list(selected) == ["g", "h"]


@pytest.mark.parametrize("class_count", [3])
@pytest.mark.parametrize(
    ("model", "setting", "value", "suggestion"),
    [
        (FeatureSelector("chi"), None, "chi", "'chi2'"),
        (FeatureSelector("pca"), "method", "pca", "FeatureExtractor"),
        (FeatureExtractor("df"), "method", "df", "FeatureSelector"),
        (FeatureSelector(k=0), "k", 0, "'all'"),
        (FeatureSelector("forward", settings={"criterion": "auc"}), "criterion", "auc", "accuracy"),
        (
            FeatureSelector("forward", settings={"learner": "nb+em"}),
            "learner",
            "nb+em",
            "naive_bayes",
        ),
    ],
)
def test_invalid_parameter_raises_configuration_error(
    model, setting, value, suggestion, numeric_data
):
    with pytest.raises(ConfigurationError, match=suggestion) as error:
        model.fit(*numeric_data)
    assert (error.value.setting, error.value.value) == (setting, value)
