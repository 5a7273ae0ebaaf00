"""Evaluation of a ranking under a daily alarm budget."""

import numpy as np
import pandas as pd

from pusift.core.matrix import Array

_DEFAULT_ROWS_PER_ALARM = 200


def compute_daily_ranks(scores: Array, days: Array) -> Array:
    """Rank the rows of each day from 0, by descending score. Ties keep the row order."""
    return pd.Series(-scores).groupby(days).rank("first", na_option="bottom").to_numpy(int) - 1


def evaluate_budgets(
    scores: Array, is_fraud: Array, days: Array, max_budget: int
) -> tuple[Array, Array]:
    """Return precision and recall, pooled over `days`, for 1 to `max_budget` alarms per day."""
    ranks = compute_daily_ranks(scores, days)
    alarm_counts = np.bincount(ranks, minlength=max_budget)[:max_budget].cumsum()
    true_positives = np.bincount(ranks[is_fraud], minlength=max_budget)[:max_budget].cumsum()
    return true_positives / alarm_counts, true_positives / is_fraud.sum()


def compute_default_budget(days: Array) -> int:
    return max(round(len(days) / len(np.unique(days)) / _DEFAULT_ROWS_PER_ALARM), 1)


def compute_alarm_threshold(cpmk: Array, days: Array, budget: int) -> float:
    """Return the threshold that `cpmk` falls below in `budget` rows per day, on average."""
    defined, alarm_count = np.sort(cpmk[~np.isnan(cpmk)]), budget * len(np.unique(days))
    return float(defined[min(alarm_count, len(defined) - 1)]) if len(defined) else np.nan


def compute_precision_recall(scores: Array, is_fraud: Array) -> tuple[Array, Array]:
    """Return precision and recall at each distinct score of a fraud, in descending order."""
    fraud_scores = np.sort(scores[is_fraud])
    thresholds = np.unique(fraud_scores)[::-1]
    true_positives = len(fraud_scores) - np.searchsorted(fraud_scores, thresholds)
    alarm_counts = len(scores) - np.searchsorted(np.sort(scores), thresholds)
    return true_positives / alarm_counts, true_positives / len(fraud_scores)
