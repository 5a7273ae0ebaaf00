"""The two-step learners, against scikit-learn and the reference implementation built on it."""

import numpy as np
import plain_study
import pytest
from samples import make_text_sample
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.preprocessing import normalize

from pusift.core.matrix import to_count_matrix
from pusift.errors import ConfigurationError, NoSignalError
from pusift.learn.build import build_learner
from pusift.learn.methods import COMBINATIONS, normalize_learner_name
from pusift.learn.naive_bayes import NaiveBayes
from pusift.learn.sample import Rows, Sample


def select_reliable_negatives(step_1, sample):
    return build_learner(f"{step_1}+em")(sample, 0).details["reliable_negatives"]


def test_vectors_of_counts_are_normalized_tf_idf():
    sample = make_text_sample()
    counts = sample.X.toarray()
    expected = normalize(counts * np.log(len(counts) / (counts > 0).sum(axis=0)))
    np.testing.assert_allclose(sample.vectors.toarray(), expected, atol=1e-6)


def test_naive_bayes_is_multinomial_on_counts():
    sample = make_text_sample()
    bayes, X = NaiveBayes(sample), sample.X.astype(float)
    expected = MultinomialNB(alpha=0.1).fit(X, sample.labelled).predict_joint_log_proba(X)
    actual = bayes.fit(0.1, bayes.labeled).decision(sample)
    np.testing.assert_allclose(actual, expected[:, 1] - expected[:, 0], atol=1e-9)


def test_naive_bayes_is_gaussian_on_numeric_features():
    X, y = make_classification(200, 6, n_redundant=0, random_state=0)
    bayes = NaiveBayes(Sample(X, y))
    expected = GaussianNB(var_smoothing=0).fit(X, y).predict_joint_log_proba(X)
    actual = bayes.fit(1e-12, bayes.labeled).decision(Rows(X))
    np.testing.assert_allclose(actual, expected[:, 1] - expected[:, 0], atol=1e-6)


@pytest.mark.parametrize("name", ["cosine_rocchio", "nb", "rocchio"])
@pytest.mark.parametrize("seed", range(3))
def test_step_1_and_em_match_the_reference_implementation(name, seed):
    sample = make_text_sample(seed=seed)
    X, p = sample.X.astype(float), sample.labelled
    expected = plain_study.find_reliable_negatives(X, sample.vectors, p)[name]
    np.testing.assert_array_equal(select_reliable_negatives(name, sample), expected)
    log_odds = np.diff(plain_study.fit_em(X, p, expected).predict_joint_log_proba(X)).ravel()
    actual = build_learner(f"{name}+em")(sample, 0).decision(sample)
    np.testing.assert_allclose(actual, log_odds, atol=0.05)


def test_1dnf_selects_the_rows_without_a_positive_feature():
    # Only the first term is more frequent in P (2/2) than in U (1/4). The second is tied.
    X = to_count_matrix([[1, 1, 0], [3, 0, 0], [1, 0, 1], [0, 5, 1], [0, 1, 0], [0, 0, 2]])
    is_reliable = select_reliable_negatives("1dnf", Sample(X, np.arange(6) < 2))
    assert is_reliable.tolist() == [0, 0, 0, 1, 1, 1]


def test_spy_excludes_most_hidden_positives_from_rn():
    is_reliable = select_reliable_negatives("spy", make_text_sample())
    assert not is_reliable[:60].any()
    assert is_reliable[60:150].mean() < 0.3
    assert is_reliable[150:].mean() > 0.95


def test_svmis_returns_the_first_model_if_the_last_exceeds_max_rejected():
    sample = make_text_sample(labeled_count=30)
    last, selected = (build_learner(name)(sample, 0) for name in ("nb+isvm", "nb+svmis"))
    assert np.mean(last.decision(sample)[:30] <= 0) > 0.08
    assert selected.details["kept"] == "first"
    assert np.sum(selected.decision(sample) > 0) > np.sum(last.decision(sample) > 0)
    assert build_learner("nb+svmis")(make_text_sample(140), 0).details["kept"] == "last"


def test_empty_rn_raises_no_signal_error_with_the_released_note():
    sample = Sample(to_count_matrix([[1, 1], [1, 0], [0, 1]]), [True, False, False])
    with pytest.raises(NoSignalError) as raised:
        build_learner("1dnf+em")(sample, 0)
    assert str(raised.value) == "RN is empty: step 1 found no reliable negative"


@pytest.mark.parametrize("name", COMBINATIONS)
def test_combination_separates_numeric_features_with_negative_values(name):
    rng, y_true = np.random.default_rng(0), np.arange(600) < 200
    X = (rng.normal(size=(600, 8)) + 2.5 * y_true[:, None] - 40) * rng.uniform(0.1, 100, 8)
    model = build_learner(name)(Sample(X, np.arange(600) < 150), 0)
    assert np.mean((model.decision(Rows(X)) > 0) == y_true) > 0.9


@pytest.mark.parametrize("name", ["Roc-SVM", "ROCCHIO+svmis", "Rocchio + SVM-IS"])
def test_normalize_learner_name_accepts_paper_names_and_labels(name):
    assert normalize_learner_name(name) == "rocchio+svmis"


@pytest.mark.parametrize(("name", "expected"), [("svm", "svm"), ("mine:select+spy", "spy")])
def test_normalize_learner_name_rejects_unknown_methods(name, expected):
    with pytest.raises(ConfigurationError) as raised:
        normalize_learner_name(name)
    assert raised.value.value == expected
