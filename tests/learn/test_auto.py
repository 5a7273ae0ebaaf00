"""`auto` and its assessment, on synthetic data with known labels."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_circles
from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score
from threadpoolctl import threadpool_limits

from pusift.learn.auto import fit
from pusift.learn.auto.assess import assess_scores, compute_pu_auc
from pusift.learn.auto.tuning import TUNING
from pusift.learn.direct.settings import AutoSettings
from pusift.learn.sample import Rows, Sample

KINDS = ["counts", "numeric"]


def make_sample(kind, labeled_count=150, hidden_count=250, signal=1.0):
    """Return a sample of P, the hidden positives and 1,250 negatives, and the true labels of U."""
    rng = np.random.default_rng(0)
    y_true = np.arange(labeled_count + hidden_count + 1250) < labeled_count + hidden_count
    if kind == "counts":
        rates = 0.05 + 0.25 * signal * y_true[:, None] * (np.arange(400) < 50)
        X = sparse.csr_array(rng.poisson(rates).astype(np.float32))
    else:
        X = rng.normal(size=(len(y_true), 20)) + 2 * signal * y_true[:, None] * (np.arange(20) < 3)
    return Sample(X, np.arange(len(y_true)) < labeled_count), y_true[labeled_count:]


def fit_model(sample, seed=0):
    return fit.fit_auto(sample, AutoSettings(), seed)


@pytest.fixture(scope="module", params=KINDS)
def fitted(request):
    sample, y_true = make_sample(request.param)
    return sample, y_true, fit_model(sample)


def test_assessment_predicts_and_counts_the_positives_of_u(fitted):
    _, y_true, model = fitted
    assessment = model.assessment
    assert (assessment.verdict, assessment.warning) == ("ok", "")
    assert f1_score(y_true, assessment.positive) > 0.8
    assert assessment.positives.lower <= y_true.sum() <= assessment.positives.upper
    assert assessment.probability.sum() == pytest.approx(y_true.sum(), rel=0.2)
    np.testing.assert_array_equal(
        assessment.positive, assessment.probability > assessment.threshold
    )
    [selected] = [candidate for candidate in assessment.candidates if candidate.chosen]
    assert selected.name in assessment.reason


def test_hidden_and_labeled_positives_have_the_same_score_distribution(fitted):
    _, y_true, model = fitted
    p, u = model.assessment.positive_scores, model.assessment.unlabeled_scores
    assert compute_pu_auc(p, u[y_true]) == pytest.approx(0.5, abs=0.07)


def test_contributions_sum_to_the_score_and_rank_informative_features_first(fitted):
    sample, _, model = fitted
    contributions = model.compute_contributions(Rows(sample.X))
    assert type(contributions) is type(sample.X) and contributions.shape == sample.X.shape
    assert np.ptp(model.decision(sample) - contributions.sum(axis=1)) < 1e-4
    assert np.argsort(contributions[:150].sum(axis=0))[-3:].max() < (50 if sample.has_counts else 3)


def test_probability_is_independent_of_the_batch(fitted):
    sample, _, model = fitted
    per_row = [model.probability(Rows(sample.X[row : row + 1]))[0] for row in range(0, 1650, 50)]
    np.testing.assert_array_equal(per_row, model.probability(Rows(sample.X))[::50])
    assert model.probability(Rows(sample.X[:0])).shape == (0,)


def test_scores_depend_on_the_seed_but_not_on_the_thread_count(fitted):
    sample, _, model = fitted
    with threadpool_limits(2):
        same_seed, other_seed = (fit_model(sample, seed).decision(sample) for seed in (0, 1))
    np.testing.assert_array_equal(same_seed, model.decision(sample))
    assert not np.array_equal(same_seed, other_seed)


def test_rows_beyond_max_rows_per_class_are_scored(monkeypatch):
    monkeypatch.setattr(fit, "TUNING", replace(TUNING, max_rows_per_class=600))
    sample, y_true = make_sample("counts")
    assessment = fit_model(sample).assessment
    assert f1_score(y_true, assessment.positive) > 0.8
    assert assessment.positives.value == pytest.approx(y_true.sum(), rel=0.2)


def test_auto_learns_a_nonlinear_boundary():
    X, y_true = make_circles(1200, noise=0.08, factor=0.5, random_state=0)
    is_labeled = (y_true == 1) & (np.arange(1200) < 300)
    assessment = fit_model(Sample(X, is_labeled)).assessment
    assert f1_score(y_true[~is_labeled], assessment.positive) > 0.85


@pytest.mark.parametrize("kind", KINDS)
def test_u_without_positives_gives_verdict_none_found_and_a_usable_model(kind):
    model = fit_model(make_sample(kind, hidden_count=0)[0])
    assert model.assessment.verdict == "none_found"
    assert model.assessment.positive.sum() <= 3
    test_sample, y_true = make_sample(kind, labeled_count=1, hidden_count=500)
    assert f1_score(y_true, model.decision(test_sample)[1:] > 0) > 0.75


@pytest.mark.parametrize("kind", KINDS)
def test_uninformative_features_give_verdict_indistinct(kind):
    assessment = fit_model(make_sample(kind, signal=0)[0]).assessment
    assert assessment.verdict == "indistinct" and assessment.warning
    assert not assessment.positive.any()
    assert assessment.positives.lower < 150 and assessment.positives.upper > 1350


def test_small_p_gives_verdict_too_few():
    sample, y_true = make_sample("counts", labeled_count=8, signal=2)
    assessment = fit_model(sample).assessment
    assert assessment.verdict == "too_few" and assessment.warning.startswith("8 ")
    assert roc_auc_score(y_true, assessment.probability) > 0.9


def test_compute_pu_auc_matches_roc_auc_score():
    scores = np.random.default_rng(0).integers(5, size=100) + (np.arange(100) < 30)
    expected = roc_auc_score(np.arange(100) < 30, scores)
    assert compute_pu_auc(scores[:30], scores[30:]) == pytest.approx(expected)


def test_credible_intervals_have_nearly_nominal_coverage():
    rng, is_covered = np.random.default_rng(0), []
    for _ in range(40):
        shift, y_true = rng.uniform(2, 4), rng.random(4000) < rng.uniform(0.03, 0.3)
        # The scores of real negatives have a heavier upper tail than a normal distribution.
        p, u = rng.normal(shift, 1.3, 150), rng.normal(shift, 1.3, 4000)
        u[~y_true] = rng.gumbel(-0.4, 0.7, (~y_true).sum())
        assessment = assess_scores(None, p, u, [], "", 0.9, rng).assessment
        pairs = [
            (assessment.positives, y_true.sum()),
            (assessment.precision, precision_score(y_true, assessment.positive)),
            (assessment.recall, recall_score(y_true, assessment.positive)),
        ]
        is_covered.append([interval.lower <= value <= interval.upper for interval, value in pairs])
    assert np.mean(is_covered, axis=0).min() >= 0.8
