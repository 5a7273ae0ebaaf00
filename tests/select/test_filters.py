from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn.datasets import load_iris
from sklearn.feature_selection import VarianceThreshold, f_classif, mutual_info_classif
from sklearn.metrics import mutual_info_score
from sklearn.metrics.pairwise import cosine_similarity

from pusift.estimators.selectors import FeatureSelector
from pusift.select import correlation, term_strength
from pusift.select.training import TrainingSet


def compute_scores(method, X, y=None, **settings):
    return FeatureSelector(method, settings=settings).fit(X, y).scores_


def compute_presence(X):
    return (X.toarray() > 0).T


def compute_deciles(X):
    return ((stats.rankdata(X, axis=0) - 1) * 10 // len(X)).T


def test_information_gain_on_counts_matches_mutual_info_classif(count_data):
    X, y = count_data
    assert_allclose(
        compute_scores("information_gain", X, y), mutual_info_classif(X > 0, y), atol=1e-14
    )


def test_information_gain_on_numeric_features_uses_deciles(numeric_data):
    X, y = numeric_data
    assert_allclose(
        compute_scores("information_gain", X, y),
        [mutual_info_score(x, y) for x in compute_deciles(X)],
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_discretization_puts_majority_value_in_separate_bin(sign):
    x = sign * np.r_[np.zeros(380), np.arange(1, 21)]
    assert_allclose(
        compute_scores("information_gain", x[:, None], x != 0), stats.entropy([380, 20])
    )


def test_mutual_information_is_maximum_pointwise_value(count_data):
    X, y = count_data
    expected = [max(x[y == c].mean() / x.mean() for c in set(y)) for x in compute_presence(X)]
    assert_allclose(compute_scores("mutual_information", X, y), np.log(expected))


def test_smoothing_ranks_frequent_term_above_rare_term():
    X, y = sparse.csr_array([[1, 1], [0, 1], [0, 1], [0, 0], [0, 0]]), [1, 1, 1, 0, 0]
    assert_allclose(compute_scores("mutual_information", X, y), np.log([5 / 3, 5 / 3]))
    expected = np.log([1.6 / 2 / 0.6, 3.6 / 4 / 0.6])
    assert_allclose(compute_scores("mutual_information", X, y, smoothing=1), expected)


def test_chi2_is_pearson_statistic():
    x, y = np.repeat([1, 0, 1, 0], [90, 10, 70, 30]), np.repeat([0, 1], 100)
    for X in x[:, None], sparse.csr_array(x[:, None]):
        assert_allclose(compute_scores("chi2", X, y), [12.5])


def test_uncorrected_chi2_matches_scipy(count_data, numeric_data):
    for (X, y), discretize in (count_data, compute_presence), (numeric_data, compute_deciles):
        tables = [stats.contingency.crosstab(x, y).count for x in discretize(X)]
        expected = [stats.chi2_contingency(t, correction=False).statistic for t in tables]
        assert_allclose(compute_scores("chi2", X, y, min_expected=0), expected)


@pytest.mark.parametrize("class_count", [2])
def test_chi2_corrects_or_drops_features_with_small_expected_counts(count_data):
    X, y = count_data
    tables = [stats.contingency.crosstab(x, y).count for x in compute_presence(X)]
    is_small = [stats.contingency.expected_freq(t).min() < 5 for t in tables]
    assert 0 < sum(is_small) < len(is_small)
    results = map(stats.chi2_contingency, tables, is_small)
    expected = [result.statistic for result in results]
    assert_allclose(compute_scores("chi2", X, y), expected)
    assert_allclose(
        compute_scores("chi2", X, y, small="drop"), np.where(is_small, np.nan, expected)
    )


def test_bns_matches_definition(count_data, numeric_data):
    def compute_bns(x, y):
        rates = [[x[y == c].mean(), x[y != c].mean()] for c in set(y)]
        return np.ptp(stats.norm.ppf(np.clip(rates, 0.0005, 0.9995)), axis=1).max()

    X, y = count_data
    assert_allclose(
        compute_scores("bns", X, y), [compute_bns(x, y) for x in compute_presence(X)], atol=1e-12
    )
    X, y = numeric_data
    expected = [
        max(compute_bns(x > threshold, y) for threshold in range(9)) for x in compute_deciles(X)
    ]
    assert_allclose(compute_scores("bns", X, y), expected)


def test_fisher_score_on_iris_matches_reference_values():
    expected = [1.622646, 0.668844, 16.056615, 13.061322]
    assert_allclose(compute_scores("fisher", *load_iris(return_X_y=True)), expected, atol=1e-6)


def test_fisher_score_is_proportional_to_anova_f(count_data, class_count):
    X, y = count_data
    expected = f_classif(X.astype(float), y)[0] * (class_count - 1) / (len(y) - class_count)
    assert_allclose(compute_scores("fisher", X, y), expected)


def test_correlation_is_maximum_absolute_pearson_r(count_data, numeric_data):
    for X, y in count_data, numeric_data:
        columns = sparse.csr_array(X).toarray().astype(float).T
        expected = [max(abs(stats.pearsonr(x, y == c)[0]) for c in set(y)) for x in columns]
        assert_allclose(compute_scores("correlation", X, y), expected)


def test_max_correlation_excludes_redundant_features(count_data, monkeypatch):
    monkeypatch.setattr(correlation, "_BLOCK_SIZE", 7)
    X, y = count_data
    r, expected = np.abs(np.corrcoef(X.toarray().T)), []
    for column in FeatureSelector("correlation").fit(X, y).order_:
        if (r[column, expected] <= 0.12).all():
            expected.append(column)
    selector = FeatureSelector("correlation", settings={"max_correlation": 0.12}).fit(X, y)
    assert selector.order_.tolist() == expected
    assert 1 < len(expected) < 25


def test_cfs_subset_greedily_maximizes_hall_merit(numeric_data):
    X, y = numeric_data
    relevance, r = compute_scores("correlation", X, y), np.abs(np.corrcoef(X.T))

    def compute_merit(subset):
        k = len(subset)
        mean_correlation = np.mean([r[pair] for pair in combinations(subset, 2)] or 0)
        return k * relevance[subset].mean() / np.sqrt(k + k * (k - 1) * mean_correlation)

    selected = correlation.select_cfs_subset(TrainingSet(X, y, list("abcdefgh")), 8).tolist()
    for size in range(len(selected) + 1):
        best = max(
            ([*selected[:size], c] for c in range(8) if c not in selected[:size]), key=compute_merit
        )
        assert (
            best == selected[: size + 1]
            if size < len(selected)
            else compute_merit(best) <= compute_merit(selected)
        )


def test_variance_matches_variance_threshold(count_data, numeric_data):
    for X, _ in count_data, numeric_data:
        expected = VarianceThreshold(0.5).fit(X.astype(float))
        actual = FeatureSelector("variance", "all", settings={"threshold": 0.5}).fit(X)
        assert_allclose(
            actual.scores_, np.where(expected.get_support(), expected.variances_, np.nan)
        )
        assert (actual.get_support() == expected.get_support()).all()


def test_term_strength_matches_definition(count_data, monkeypatch):
    monkeypatch.setattr(term_strength, "_BLOCK_SIZE", 50)
    X, _ = count_data
    occurs = compute_presence(X)
    cosines = cosine_similarity(X.toarray() * np.log(1 / occurs.mean(axis=1)))
    np.fill_diagonal(cosines, 0)
    threshold = np.sort(cosines, axis=None)[-4 * 240 - 1 :][:2].mean()
    first, second = np.nonzero(cosines > threshold)
    expected = [x[second][x[first]].mean() for x in occurs]
    assert_allclose(compute_scores("term_strength", X, related=4), expected)


def test_random_ranking_depends_on_seed_and_not_on_rows(count_data):
    X, y = count_data
    order = FeatureSelector("random").fit(X, y).order_.tolist()
    assert sorted(order) == list(range(30))
    assert order == FeatureSelector("random").fit(X[:5]).order_.tolist()
    assert order != FeatureSelector("random", random_state=1).fit(X).order_.tolist()


@pytest.mark.parametrize(
    "method", ["information_gain", "chi2", "bns", "fisher", "correlation", "lasso", "forest"]
)
def test_constant_scores_zero_and_label_copy_ranks_first(method):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=90)
    X = np.c_[np.full(90, 0.1), y * 0.3, y + rng.normal(size=90)]
    selector = FeatureSelector(method).fit(X, y)
    assert selector.order_[0] == 1
    assert selector.scores_[0] == 0
