"""Compare the searches with reference implementations that refit scikit-learn's models."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pusift.errors import ConfigurationError
from pusift.estimators.selectors import FeatureSelector
from pusift.learn.build import build_learner
from pusift.learn.sample import Rows, Sample
from pusift.select.correlation import select_cfs_subset
from pusift.select.methods import check_searches
from pusift.select.search.subset_evaluator import assign_contiguous_folds
from pusift.select.training import TrainingSet

MULTINOMIAL = MultinomialNB(alpha=0.1)
GAUSSIAN = make_pipeline(StandardScaler(), GaussianNB(var_smoothing=0.1))


def score_auc(model, X, y):
    log_proba = model.predict_log_proba(X)
    return roc_auc_score(y, (log_proba[:, 1] - log_proba[:, 0]).round(8))


def score_lee_liu(model, X, y):
    predicted = model.predict(X)
    return predicted[y == 1].mean() ** 2 / predicted.mean() if predicted.any() else 0


def make_subset_scorer(model, X, y, scoring=None):
    scoring = scoring or (score_auc if y.max() == 1 else "accuracy")
    return lambda subset: round(
        cross_val_score(model, X[:, sorted(subset)].astype(float), y, scoring=scoring, cv=2).mean(),
        12,
    )


def fit_search(method, X, y, k="all", **settings):
    return FeatureSelector(method, k, settings={"folds": 2, "pool": 5} | settings).fit(X, y)


def select_pool(X, y, pool_size=5):
    return FeatureSelector("information_gain").fit(X, y).order_[:pool_size].tolist()


def search_forward(score_subset, pool):
    selected = []
    while remaining := [c for c in pool if c not in selected]:
        selected.append(max(remaining, key=lambda c: score_subset([*selected, c])))
    return selected


def search_backward(score_subset, pool):
    remaining, removed = pool[::-1], []
    while len(remaining) > 1:
        removed.insert(0, max(remaining, key=lambda c: score_subset(set(remaining) - {c})))
        remaining.remove(removed[0])
    return remaining + removed


def search_ranking(score_subset, pool):
    selected = pool[:1]
    for column in pool[1:]:
        if score_subset([*selected, column]) > score_subset(selected):
            selected.append(column)
    return selected


@pytest.mark.parametrize(
    ("method", "reference"),
    [
        ("forward", search_forward),
        ("backward", search_backward),
        ("hybrid_ranking", search_ranking),
    ],
)
def test_incremental_search_matches_refitting_at_each_step(
    method, reference, count_data, numeric_data
):
    for (X, y), model in (count_data, MULTINOMIAL), (numeric_data, GAUSSIAN):
        score_subset, selector = make_subset_scorer(model, X, y), fit_search(method, X, y)
        order = reference(score_subset, select_pool(X, y))
        scores = [score_subset(order[:size]) for size in range(1, len(order) + 1)]
        assert selector.order_.tolist() == order
        assert_allclose(selector.step_scores_, scores)
        assert set(selector.get_support(indices=True)) == set(order[: np.argmax(scores) + 1])


@pytest.mark.parametrize("class_count", [2])
def test_forward_with_lee_liu_criterion_matches_refitting(count_data):
    score_subset = make_subset_scorer(MULTINOMIAL, *count_data, score_lee_liu)
    expected = search_forward(score_subset, select_pool(*count_data))
    assert fit_search("forward", *count_data, criterion="lee_liu").order_.tolist() == expected


def test_backward_with_bernoulli_nb_matches_refitting(count_data):
    score_subset = make_subset_scorer(BernoulliNB(alpha=0.1), *count_data)
    expected = search_backward(score_subset, select_pool(*count_data))
    assert fit_search("backward", *count_data, learner="bernoulli_nb").order_.tolist() == expected


def test_hybrid_subset_runs_backward_elimination_on_cfs_subset(numeric_data):
    X, y = numeric_data
    pool = select_cfs_subset(TrainingSet(X, y, list(map(str, range(8)))), 5).tolist()
    assert len(pool) > 1
    expected = search_backward(make_subset_scorer(GAUSSIAN, X, y), pool)
    assert fit_search("hybrid_subset", X, y).order_.tolist() == expected


def test_exhaustive_selects_best_subset_of_each_size(count_data):
    X, y = count_data
    score_subset, pool = make_subset_scorer(BernoulliNB(alpha=0.1), X, y), select_pool(X, y)
    best = [max(combinations(pool, size), key=score_subset) for size in range(1, 6)]
    for size, subset in [*enumerate(best, 1), (6, max(best, key=score_subset))]:
        assert set(fit_search("exhaustive", X, y, size).get_support(indices=True)) == set(subset)
    assert_allclose(fit_search("exhaustive", X, y).step_scores_, list(map(score_subset, best)))


@pytest.mark.parametrize("model", [LinearDiscriminantAnalysis(), GaussianNB()])
def test_forward_with_estimator_matches_sequential_feature_selector(model, numeric_data):
    X, y = numeric_data
    scoring = "roc_auc" if y.max() == 1 else "accuracy"
    expected = SequentialFeatureSelector(model, n_features_to_select=2, scoring=scoring, cv=3)
    actual = FeatureSelector("forward", 2, settings={"folds": 3}, estimator=model)
    assert (actual.fit(X, y).get_support() == expected.fit(X, y).get_support()).all()


def test_multinomial_estimator_on_dense_counts_matches_refitting(count_data):
    X, y = count_data[0].toarray(), count_data[1]
    selector = FeatureSelector("forward", 6, settings={"folds": 2}, estimator=MultinomialNB())
    expected = make_subset_scorer(MultinomialNB(), X, y)(selector.fit(X, y).order_)
    assert_allclose(selector.step_scores_[-1], expected)


@pytest.mark.parametrize("class_count", [2])
def test_forward_with_pu_learner_matches_cross_validation(numeric_data):
    X, y = numeric_data
    selector = fit_search("forward", X, y, 2, learner="Roc-EM")
    X, scores = selector.transform(X), []
    for train, test in StratifiedKFold(2).split(X, y):
        model = build_learner("rocchio+em")(Sample(X[train], y[train]), 0)
        scores.append(roc_auc_score(y[test], model.decision(Rows(X[test]))))
    assert_allclose(selector.step_scores_[-1], np.mean(scores))


def test_search_above_max_subsets_is_rejected_by_fit(count_data):
    with pytest.raises(ConfigurationError, match="`pool`") as error:
        fit_search("exhaustive", *count_data, 10, pool=1000)
    assert (error.value.setting, error.value.value) == ("max_subsets", 30_045_015)


def test_search_above_max_subsets_is_rejected_by_study_validation():
    with pytest.raises(ConfigurationError, match=r"1.6e\+60") as error:
        check_searches(["df", "exhaustive"], [2, "all"], {"exhaustive": {"pool": 200}})
    assert error.value.setting == "settings.exhaustive.max_subsets"
    with pytest.raises(ConfigurationError, match="20,000") as error:
        check_searches(["backward"], [5], {"backward": {"pool": 500, "learner": "nb+em"}})
    assert error.value.value == 125_250
    check_searches(["exhaustive"], [2], {"exhaustive": {"pool": 200}})


@pytest.mark.parametrize("seed", range(20))
def test_folds_match_stratified_k_fold(seed):
    rng = np.random.default_rng(seed)
    class_sizes = rng.integers(2, 30, size=rng.integers(2, 5))
    y = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
    folds = assign_contiguous_folds(y, 5)
    for fold, (_, test) in enumerate(StratifiedKFold(min(5, class_sizes.min())).split(y, y)):
        assert np.flatnonzero(folds == fold).tolist() == test.tolist()


def test_balanced_subsample_keeps_all_minority_rows():
    y = (np.arange(1000) % 50 == 0).astype(int)
    training = TrainingSet(np.arange(1000.0)[:, None], y, ["row"])
    sample = training.subsample_rows(100, 0, balanced=True)
    assert np.bincount(sample.y).tolist() == [80, 20]
    assert (y[sample.X[:, 0].astype(int)] == sample.y).all()
