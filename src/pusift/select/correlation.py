"""Selection of features that correlate with the class and not with each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pusift.core.features import are_counts
from pusift.core.matrix import Array, with_values
from pusift.select.algebra import CenteredMatrix
from pusift.select.training import Ranking, TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import CorrelationSettings

_BLOCK_SIZE = 500
_MIN_DF = 5


def rank_by_correlation(training: TrainingSet, settings: CorrelationSettings, seed: int) -> Ranking:
    """Rank by correlation with a class, and drop redundant features if `max_correlation` is set."""
    relevance = CenteredMatrix(training.X).compute_relevance(training.y_one_hot)
    ranking = Ranking.from_scores(relevance, training)
    if settings.max_correlation is None:
        return ranking
    pool = ranking.order[: settings.pool]
    A, is_kept = CenteredMatrix(training.X[:, pool]), np.ones(len(pool), bool)
    for start in range(0, len(pool), _BLOCK_SIZE):
        block = A.compute_correlations(slice(start, start + _BLOCK_SIZE))
        for index, is_redundant in enumerate(np.abs(block.T) > settings.max_correlation, start):
            if is_kept[index]:
                is_kept[index + 1 :] &= ~is_redundant[index + 1 :]
    return Ranking(pool[is_kept], relevance[pool[is_kept]])


def select_cfs_subset(training: TrainingSet, max_size: int) -> Array:
    """Return up to `max_size` columns by Hall's correlation-based feature selection (CFS).

    A subset's merit is Σ|r(feature, class)| / √ΣΣ|r(feature, feature)|. Features are added greedily
    while it increases. Counts are binarized.
    """
    X = training.X[:, training.tie_order]
    if are_counts(training.column_kinds):
        # Rare terms never co-occur, so each one would appear to increase the merit.
        is_frequent = X.count_nonzero(axis=0) >= _MIN_DF
        X = with_values(X, is_frequent[X.indices].astype(float))
    A = CenteredMatrix(X)
    relevance, redundancy = A.compute_relevance(training.y_one_hot), np.zeros(A.column_count)
    selected: list[int] = []
    merit = total_relevance = total_redundancy = 0.0
    while len(selected) < max_size:
        merits = (total_relevance + relevance) / np.sqrt(total_redundancy + 1 + 2 * redundancy)
        merits[selected] = 0
        best = int(merits.argmax())
        # A duplicate column changes the merit only by rounding error.
        if selected and merits[best] <= merit * (1 + 1e-9):
            break
        selected.append(best)
        merit = merits[best]
        total_relevance += relevance[best]
        total_redundancy += 1 + 2 * redundancy[best]
        redundancy += np.abs(A.compute_correlations([best])[:, 0])
    return training.tie_order[selected]
