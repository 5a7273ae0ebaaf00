"""Step 2 by iterative SVM: move predicted negatives from Q to RN and refit, until none remain."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pusift.core.matrix import Array
from pusift.learn.sample import LinearModel, Sample
from pusift.learn.svm import Svm

if TYPE_CHECKING:
    from pusift.learn.settings import SvmIsSettings, SvmSettings


def fit_isvm(sample: Sample, is_reliable: Array, settings: SvmSettings) -> LinearModel:
    """Return the last SVM."""
    return sample.compute_once(_iterate_svm, is_reliable, settings.c, settings.tolerance)[1]


def fit_svmis(sample: Sample, is_reliable: Array, settings: SvmIsSettings) -> LinearModel:
    """Return the last SVM, or the first if the last one's error rate on P is too high."""
    result = sample.compute_once(_iterate_svm, is_reliable, settings.c, settings.tolerance)
    first, last, error_rate = result
    kept, model = ("first", first) if error_rate > settings.max_rejected else ("last", last)
    return replace(model, details={**last.details, "kept": kept})


def _iterate_svm(
    sample: Sample, is_reliable: Array, cost: float, tolerance: float
) -> tuple[LinearModel, LinearModel, float]:
    """Return the first SVM, the last SVM, and the fraction of P that the last predicts negative."""
    svm = Svm(sample, sample.labelled.astype(int) - is_reliable, cost, tolerance)
    q_rows, round_count = np.flatnonzero(~sample.labelled & ~is_reliable), 1
    first = last = svm.solve()
    while (is_negative := svm.score_rows(last, q_rows) <= 0).any():
        svm.add_negatives(q_rows[is_negative])
        q_rows, last, round_count = q_rows[~is_negative], svm.solve(), round_count + 1
    error_rate = np.mean(svm.score_rows(last, np.flatnonzero(sample.labelled)) <= 0)
    return first, replace(last, details={"rounds": round_count}), float(error_rate)
