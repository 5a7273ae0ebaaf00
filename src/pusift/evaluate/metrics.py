"""Classification metrics of decision values."""

from typing import Any

import numpy as np

from pusift.core.matrix import Array


def compute_metrics(decision: Array, is_positive: Array) -> dict[str, Any]:
    """Return the confusion counts at threshold 0, the metrics that are defined, and a `note`."""
    tn, fp, fn, tp = np.bincount(2 * is_positive + (decision > 0), minlength=4).tolist()
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    if not tp + fn:
        return counts | {"note": "the test rows hold no positive"}
    return counts | {
        "precision": tp / (tp + fp) if tp else 0.0,
        "recall": tp / (tp + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "average_precision": compute_average_precision(decision, is_positive),
        "note": "" if tp + fp else "no test row was called positive",
    }


def compute_average_precision(decision: Array, is_positive: Array) -> float:
    """Return the mean precision at thresholds equal to each positive row's `decision` value."""
    scores, positive_scores = np.sort(decision), np.sort(decision[is_positive])
    tp = len(positive_scores) - np.searchsorted(positive_scores, positive_scores)
    return float(np.mean(tp / (len(scores) - np.searchsorted(scores, positive_scores))))
