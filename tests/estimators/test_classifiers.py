"""The PU classifiers: scikit-learn's contract, input conversion and parity with the workflow."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import f1_score, precision_score, recall_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from studies import generate_documents

from pusift import (
    AmbiguousFeaturesWarning,
    AutoPU,
    FeatureSelector,
    NothingLearnedWarning,
    TextVectorizer,
    TwoStep,
    lee_liu_score,
    lee_liu_scorer,
)
from pusift.errors import ConfigurationError, InvalidValueError
from pusift.estimators import direct
from pusift.learn.build import build_learner
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.methods import COMBINATIONS
from pusift.learn.sample import Sample

CLASSES = {cls._learner_name: cls for cls in vars(direct).values() if hasattr(cls, "_learner_name")}
TEXTS, TOPICS = zip(*generate_documents(), strict=True)
Y_TRUE = np.array(TOPICS) == "heart"
Y = (np.arange(len(TEXTS)) < 50).astype(int)
COUNTS = TextVectorizer(stemmer=None).fit_transform(TEXTS)


def create_classifier(name, **parameters):
    return TwoStep(*name.split("+"), **parameters) if "+" in name else CLASSES[name](**parameters)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*COMBINATIONS, *DIRECT_LEARNERS])
def test_classifier_passes_check_estimator(name):
    # scikit-learn exempts its own threshold classifiers from this check.
    exempt = {"check_classifiers_train": "the threshold is not 0.5"} if name == "auto" else {}
    results = check_estimator(create_classifier(name), expected_failed_checks=exempt)
    assert sum(result["status"] == "passed" for result in results) >= 50


def test_fit_without_signal_emits_nothing_learned_warning():
    X, y = sparse.csr_array([[1, 1]] * 10 + [[1, 0], [0, 1]] * 15), np.arange(40) < 10
    with pytest.warns(NothingLearnedWarning):
        assert not TwoStep("1dnf", "em").fit(X, y).predict(X).any()
    with pytest.warns(NothingLearnedWarning):
        assert AutoPU().fit(X, y).assessment_.verdict == "too_few"


@pytest.mark.parametrize("name", [*COMBINATIONS, *DIRECT_LEARNERS])
def test_classifier_matches_the_workflow_learner(name):
    # Terms that occur in both classes would leave 1DNF without reliable negatives.
    X = COUNTS[:, COUNTS[Y_TRUE].sum(axis=0) * COUNTS[~Y_TRUE].sum(axis=0) == 0]
    sample = Sample(X, Y)
    expected = build_learner(name)(sample, 3).decision(sample)
    classifier = create_classifier(name, random_state=3).fit(X, 2 * Y - 1)
    np.testing.assert_array_equal(classifier.decision_function(X), expected)
    np.testing.assert_array_equal(classifier.predict(X), np.where(expected > 0, 1, -1))


def to_noncanonical_csr(X):
    """Return `X` with duplicate entries, explicit zeros and unsorted indices."""
    coo = X.tocoo()
    rows, order = np.tile(coo.row, 2), np.argsort(np.tile(coo.row, 2), kind="stable")
    data, indices = np.r_[coo.data - 1, np.ones(X.nnz)][order], np.tile(coo.col, 2)[order]
    indptr = np.searchsorted(rows[order], np.arange(X.shape[0] + 1))
    return sparse.csr_array((data.astype(np.float32), indices, indptr), X.shape)


@pytest.mark.parametrize(
    "convert",
    [
        *(sparse.csc_matrix, sparse.coo_array, sparse.lil_array, sparse.dok_array),
        *(sparse.bsr_array, to_noncanonical_csr),
        lambda X: X.astype(np.uint8),
        lambda X: sparse.csr_matrix(X, dtype=np.int64),
        lambda X: X.toarray(),
        lambda X: X.toarray().astype(np.float16),
        lambda X: X.toarray().astype(int).tolist(),
        lambda X: pd.DataFrame(X.toarray()),
    ],
)
def test_scores_of_counts_are_independent_of_the_container(convert):
    expected = TwoStep().fit(COUNTS, Y).decision_function(COUNTS)
    X = convert(COUNTS)
    entry_count = getattr(X, "nnz", None)
    with warnings.catch_warnings(action="error"):
        np.testing.assert_array_equal(TwoStep().fit(X, Y).decision_function(X), expected)
    assert getattr(X, "nnz", None) == entry_count


def test_prediction_uses_the_feature_kind_of_the_training_data():
    classifier = TwoStep().fit(COUNTS, Y)
    expected = classifier.decision_function(COUNTS)[:1]
    np.testing.assert_array_equal(classifier.decision_function(COUNTS[:1].toarray()), expected)
    with pytest.raises(InvalidValueError) as raised:
        classifier.predict(-COUNTS)
    assert (raised.value.setting, raised.value.value) == ("features", -COUNTS.max())


def test_dense_integers_emit_ambiguous_features_warning():
    X = np.random.default_rng(0).poisson(np.where(Y_TRUE[:, None], [9, 3, 3], [3, 9, 3]))
    with pytest.warns(AmbiguousFeaturesWarning):
        assert TwoStep().fit(X, Y).features_ == "measurements"
    declared = TwoStep("nb", "em", features="counts").fit(X, Y)
    inferred = TwoStep("nb", "em").fit(sparse.csr_array(X), Y)
    np.testing.assert_array_equal(declared.decision_function(X), inferred.decision_function(X))


def test_sparse_matrix_with_negative_values_is_numeric():
    X = np.random.default_rng(0).normal(3 * Y_TRUE[:, None], size=(len(Y), 4))
    expected, actual = (TwoStep().fit(M, Y).decision_function(M) for M in (X, sparse.csr_array(X)))
    np.testing.assert_array_equal(actual, expected)


def test_fit_rejects_an_unknown_feature_kind():
    with pytest.raises(ConfigurationError) as raised:
        TwoStep(features="words").fit(COUNTS, Y)
    assert raised.value.value == "words"


def test_fit_rejects_three_labels():
    with pytest.raises(InvalidValueError) as raised:
        TwoStep().fit(COUNTS, np.r_[Y[:-5], [-1] * 5])
    assert raised.value.value == [-1, 0, 1]


@pytest.mark.parametrize(("p", "u"), [("P", "U"), ("positive", "rest"), ("spam", "unlabeled")])
def test_fit_rejects_labels_whose_order_would_swap_p_and_u(p, u):
    with pytest.raises(InvalidValueError) as raised:
        TwoStep().fit(COUNTS, np.where(Y == 1, p, u))
    assert raised.value.value == p


def test_two_step_passes_each_setting_to_its_step():
    sample, settings = Sample(COUNTS, Y), {"spy": {"share": 0.3}, "isvm": {"c": 0.5}}
    expected = build_learner("spy+isvm", settings)(sample, 0).decision(sample)
    classifier = TwoStep("spy", "isvm", share=0.3, c=0.5).fit(COUNTS, Y)
    np.testing.assert_array_equal(classifier.decision_function(COUNTS), expected)


def test_lee_liu_score_approximates_precision_times_recall_over_class_prior():
    rng = np.random.default_rng(0)
    y_true = rng.random(400_000) < 0.3
    predicted = np.where(rng.random(len(y_true)) < 0.8, y_true, ~y_true).astype(int)
    y = np.where(y_true & (rng.random(len(y_true)) < 0.4), 1, -1)
    expected = precision_score(y_true, predicted) * recall_score(y_true, predicted) / 0.3
    assert lee_liu_score(y, predicted) == pytest.approx(expected, rel=0.02)
    assert lee_liu_score([1, 0], [0, 0]) == 0


def test_grid_search_over_a_pipeline_recovers_the_hidden_positives():
    pipeline = make_pipeline(TextVectorizer(stemmer=None), FeatureSelector("df", 300), TwoStep())
    grid = {"twostep__step1": ["rocchio", "spy"], "twostep__c": [1e-4, 1]}
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, grid, scoring=lee_liu_scorer, cv=folds).fit(TEXTS, Y)
    assert search.best_params_["twostep__c"] == 1
    assert f1_score(Y_TRUE[Y == 0], search.predict(TEXTS)[Y == 0]) > 0.85
