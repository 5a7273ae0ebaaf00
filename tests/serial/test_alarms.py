import numpy as np
from numpy.testing import assert_array_equal
from sklearn.metrics import precision_recall_curve

from pusift.serial.panel.alarms import (
    compute_daily_ranks,
    compute_precision_recall,
    evaluate_budgets,
)


def test_daily_ranks_break_ties_by_row_order():
    scores, days = np.array([-np.inf, 2, 5, 2, -np.inf]), np.array([0.0, 0, 1, 0, 0])
    assert_array_equal(compute_daily_ranks(scores, days), [2, 0, 0, 1, 3])


def test_evaluate_budgets_pools_precision_and_recall_over_days():
    days, scores = np.array([1, 0, 1, 0, 1]), np.array([9, 1, 8, 2, 7])
    precision, recall = evaluate_budgets(scores, np.array([0, 0, 1, 1, 0], bool), days, 3)
    assert_array_equal(precision, [1 / 2, 2 / 4, 2 / 5])
    assert_array_equal(recall, [0.5, 1, 1])


def test_precision_recall_curve_matches_scikit_learn():
    rng = np.random.default_rng(0)
    is_fraud, scores = rng.random(300) < 0.2, rng.integers(40, size=300)
    precision, recall, thresholds = precision_recall_curve(is_fraud, scores)
    indices = np.flatnonzero(np.isin(thresholds, scores[is_fraud]))[::-1]
    expected = [precision[indices], recall[indices]]
    assert_array_equal(compute_precision_recall(scores, is_fraud), expected)
