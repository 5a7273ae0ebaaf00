"""The class prior estimators, on mixtures with a known class prior."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from pusift.errors import CannotFit
from pusift.learn.prior import best_bin, elkan_noto, estimate_share, levelling_curve
from pusift.learn.sample import Sample


def make_scores(class_prior, shift):
    """Return normal scores of P and U, in which the positives have the mean `shift`."""
    rng = np.random.default_rng(0)
    return rng.normal(shift, size=2000), rng.normal(shift * (rng.random(20_000) < class_prior))


@pytest.mark.parametrize("class_prior", [0.02, 0.2, 0.6])
@pytest.mark.parametrize("estimator", [levelling_curve, best_bin])
def test_estimator_recovers_the_class_prior(estimator, class_prior):
    assert estimator(*make_scores(class_prior, shift=5)) == pytest.approx(class_prior, rel=0.15)


def test_best_bin_returns_the_tail_ratio_above_all_negatives():
    p, u = np.repeat([0.0, 1.0], [200, 800]), np.repeat([0.0, 1.0], [7600, 2400])
    assert best_bin(p, u) == pytest.approx(0.24 / 0.8)


def test_elkan_noto_is_exact_for_separable_scores():
    p, u = np.ones(1000), np.repeat([1.0, 0.0], [3000, 7000])
    assert elkan_noto(p, u) == pytest.approx(0.3, rel=0.01)


def test_levelling_curve_has_less_error_than_best_bin_under_class_overlap():
    p, u = make_scores(0.1, shift=2)
    assert abs(levelling_curve(p, u) - 0.1) < abs(best_bin(p, u) - 0.1)


@pytest.mark.parametrize("shift", [2, 5])
def test_levelling_curve_is_near_zero_if_u_has_no_positives(shift):
    assert levelling_curve(*make_scores(0, shift)) < 0.005


@pytest.mark.parametrize("convert", [np.asarray, lambda X: sparse.csr_array(X, dtype=np.float32)])
def test_estimate_share_recovers_the_class_prior_from_features(convert):
    rng, y_true = np.random.default_rng(0), np.arange(2300) < 700
    X = rng.poisson(0.1 + 0.5 * y_true[:, None] * (np.arange(100) < 20)).astype(float)
    sample = Sample(convert(X), np.arange(2300) < 300)
    assert estimate_share(sample, 0) == pytest.approx(0.2, rel=0.15)


def test_estimate_share_raises_cannot_fit_for_one_labeled_positive():
    with pytest.raises(CannotFit):
        estimate_share(Sample(np.eye(5), np.arange(5) < 1), 0)


@pytest.mark.slow
def test_prior_and_auto_import_no_heavy_module():
    code = "import sys, pusift.learn.prior, pusift.learn.auto.fit; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "pandas", "scipy.stats", "scipy.optimize"} & set(modules)
