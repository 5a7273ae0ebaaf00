"""Search strategies. Each breaks ties in favor of the features earlier in its pool."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from pusift.core.progress import track_progress
from pusift.errors import CannotFit
from pusift.select import contingency, univariate
from pusift.select.correlation import select_cfs_subset
from pusift.select.search.settings import FilteredSettings, SearchSettings, list_search_sizes
from pusift.select.search.subset_evaluator import SubsetEvaluator
from pusift.select.settings import BinnedSettings, Chi2Settings, VarianceSettings
from pusift.select.training import Ranking, TrainingSet

# Imported directly, not through the registry, so that a search's code digest covers its filters.
_FILTERS: dict[str, Any] = {
    "information_gain": (contingency.score_information_gain, BinnedSettings()),
    "chi2": (contingency.score_chi2, Chi2Settings()),
    "bns": (contingency.score_bns, BinnedSettings()),
    "fisher": (univariate.score_fisher, None),
    "variance": (univariate.score_variance, VarianceSettings()),
    "df": (univariate.score_df, None),
}


def search_forward(training: TrainingSet, settings: FilteredSettings, seed: int) -> Ranking:
    """Run sequential forward selection up to the largest requested size."""
    evaluator = _build_evaluator(training, settings, seed)
    step_count = max(list_search_sizes(len(evaluator.pool), training.sizes))
    remaining, step_scores = list(range(len(evaluator.pool))), []
    selected: list[int] = []
    for _ in track_progress(range(step_count), "features added", step_count):
        scores = evaluator.score_candidates(selected, remaining)
        selected.append(remaining.pop(scores.argmax()))
        step_scores.append(scores.max())
    return evaluator.build_ranking(selected, step_scores)


def search_backward(training: TrainingSet, settings: FilteredSettings, seed: int) -> Ranking:
    return _run_backward_elimination(_build_evaluator(training, settings, seed))


def search_all_subsets(training: TrainingSet, settings: FilteredSettings, seed: int) -> Ranking:
    """Score every subset of each requested size. The other sizes have a score of NaN."""
    evaluator = _build_evaluator(training, settings, seed)
    pool_size = len(evaluator.pool)
    step_scores, subsets = np.full(pool_size, np.nan), {}
    for size in list_search_sizes(pool_size, training.sizes):
        best_score, prefixes = -np.inf, combinations(range(pool_size - 1), size - 1)
        for prefix in track_progress(prefixes, f"batches of size {size}"):
            candidates = range(max(prefix, default=-1) + 1, pool_size)
            scores = evaluator.score_candidates(prefix, candidates)
            if scores.max() > best_score:
                best_score = scores.max()
                subsets[size] = evaluator.pool[[*prefix, candidates[scores.argmax()]]]
        step_scores[size - 1] = best_score
    return replace(evaluator.build_ranking(range(pool_size), step_scores), subsets=subsets)


def search_ranking(training: TrainingSet, settings: FilteredSettings, seed: int) -> Ranking:
    """Scan the filter's ranking once, and keep each feature that increases the score."""
    evaluator = _build_evaluator(training, settings, seed)
    kept: dict[int, float] = {}  # the score after each kept feature was added
    for index in track_progress(range(len(evaluator.pool)), "features tested", len(evaluator.pool)):
        (score,) = evaluator.score_candidates(list(kept), [index])
        if not kept or score > max(kept.values()):
            kept[index] = score
    return evaluator.build_ranking(list(kept), list(kept.values()))


def search_cfs_subset(training: TrainingSet, settings: SearchSettings, seed: int) -> Ranking:
    """Run backward elimination on the result of correlation-based feature selection."""
    sample = training.subsample_rows(settings.max_rows, seed, balanced=True)
    pool = select_cfs_subset(sample, settings.pool_size)
    return _run_backward_elimination(SubsetEvaluator(sample, pool, settings, seed))


def _run_backward_elimination(evaluator: SubsetEvaluator) -> Ranking:
    """Rank the pool in reverse order of removal."""
    remaining = list(reversed(range(len(evaluator.pool))))
    removed, step_scores = [], [evaluator.score_candidates(remaining[1:], remaining[:1])[0]]
    for _ in track_progress(range(len(remaining) - 1), "features removed", len(remaining) - 1):
        scores = evaluator.score_candidates(remaining, remaining, sign=-1)
        removed.append(remaining.pop(scores.argmax()))
        step_scores.append(scores.max())
    return evaluator.build_ranking(remaining + removed[::-1], step_scores[::-1])


def _build_evaluator(
    training: TrainingSet, settings: FilteredSettings, seed: int
) -> SubsetEvaluator:
    """Return an evaluator whose pool is the top features by `settings.filter`."""
    score_features, filter_settings = _FILTERS[settings.filter]
    order = Ranking.from_scores(score_features(training, filter_settings, seed), training).order
    if not len(order):
        raise CannotFit(f"the filter {settings.filter} excluded every feature")
    return SubsetEvaluator(training, order[: settings.pool_size], settings, seed)
