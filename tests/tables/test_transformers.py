import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.preprocessing import KBinsDiscretizer, scale
from sklearn.utils.estimator_checks import check_estimator

from pusift.tables.estimators import BoxCox, Discretiser, RareCategoryMerger


@pytest.mark.parametrize(("gamma_scale", "offset"), [(1e6, 0), (1, -3)])
def test_box_cox_matches_scipy_and_stays_finite_out_of_range(gamma_scale, offset):
    x = np.random.default_rng(0).gamma(2, gamma_scale, 300) + offset
    expected, power = stats.boxcox(x if x.min() > 0 else x - x.min() + 1)
    transformer = BoxCox().fit(x[:, None])
    assert transformer.lambdas_ == pytest.approx([power], abs=1e-5)
    assert_allclose(scale(transformer.transform(x[:, None])[:, 0]), scale(expected), atol=1e-4)
    assert np.isfinite(transformer.transform([[-1e9], [1e300]])).all()


@pytest.mark.parametrize(("binning", "strategy"), [("quantile", "quantile"), ("width", "uniform")])
def test_discretiser_matches_scikit_learn(binning, strategy):
    train, test = np.random.default_rng(0).normal(size=(2, 200, 3))
    reference = KBinsDiscretizer(4, encode="ordinal", strategy=strategy, quantile_method="linear")
    actual = Discretiser(4, binning).fit(train).transform(test)
    assert_array_equal(actual, reference.fit(train).transform(test))


@pytest.mark.parametrize("mode", [0.0, 9.0])
def test_discretiser_gives_two_bins_for_near_constant_column(mode):
    X = np.array([[mode]] * 99 + [[5.0]])
    assert np.ptp(Discretiser().fit_transform(X)) == 1


def test_merger_replaces_rare_and_unseen_categories_and_preserves_missing_values():
    merger = RareCategoryMerger(rare_below=2).fit([["a"], ["a"], ["b"], [None]])
    merged = merger.transform([["a"], ["b"], ["c"], [None]])
    assert merged.ravel().tolist() == ["a", "(other)", "(other)", None]


@pytest.mark.parametrize("transformer", [BoxCox(), Discretiser()], ids=str)
def test_transformer_passes_scikit_learn_estimator_checks(transformer):
    results = check_estimator(transformer, on_skip=None, on_fail=None)
    assert not [result for result in results if result["status"] == "failed"]
