"""Step 2 by EM: naive Bayes with fixed labels for P and RN, and soft labels for Q = U - RN."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array
from pusift.learn.naive_bayes import NaiveBayes
from pusift.learn.products import multiply_rows
from pusift.learn.sample import LinearModel, Sample

if TYPE_CHECKING:
    from pusift.learn.settings import EmSettings


def fit_em(sample: Sample, is_reliable: Array, settings: EmSettings) -> LinearModel:
    bayes, q_rows = sample.compute_once(NaiveBayes), np.flatnonzero(~sample.labelled & ~is_reliable)
    positive, negative = bayes.labeled, bayes.compute_statistics(np.flatnonzero(is_reliable))
    model = bayes.fit(settings.smoothing, positive, negative)
    posteriors, round_count = np.zeros(len(q_rows)), 1
    while len(q_rows) and round_count < settings.max_rounds:
        log_odds = multiply_rows(bayes.X, model.weights, q_rows) + model.bias
        changes = _update_posteriors(posteriors, log_odds, settings.tolerance / 100)
        if round_count > 1 and np.abs(changes).max() < settings.tolerance:
            break
        positive += bayes.compute_statistics(q_rows, changes)
        next_model = bayes.fit(settings.smoothing, positive)
        if settings.keep == "selected" and _estimate_error_change(sample, model, next_model) > 0:
            break
        model, round_count = next_model, round_count + 1
    return replace(model, details={"rounds": round_count})


@compile_kernel
def _update_posteriors(posteriors: Array, log_odds: Array, min_change: float) -> Array:
    """Update `posteriors` in place and return the changes, ignoring those up to `min_change`.

    Most posteriors are saturated at 0 or 1, and the M-step skips unchanged rows.
    """
    changes = np.zeros(len(posteriors))
    for row, score in enumerate(log_odds):
        posterior = 1 / (1 + np.exp(-score)) if abs(score) < 20 else 1.0 * (score > 0)
        if abs(posterior - posteriors[row]) > min_change:
            changes[row], posteriors[row] = posterior - posteriors[row], posterior
    return changes


def _estimate_error_change(sample: Sample, model: LinearModel, next_model: LinearModel) -> float:
    """Return S-EM's estimate of the change in error rate (Liu et al. 2002)."""
    before, after = model.decision(sample) > 0, next_model.decision(sample) > 0
    p, u = sample.labelled, ~sample.labelled
    recall_loss = before[p].mean() - after[p].mean()
    return after[u].mean() - before[u].mean() + 2 * recall_loss * before[u].mean()
