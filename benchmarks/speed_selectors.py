"""Compare information gain and forward selection with scikit-learn and mlxtend.

The baselines take minutes, so their times are extrapolated linearly from part of the workload: a
fiftieth of the columns, and the first steps of the search, which are its cheapest.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import Comparison, Cost, measure_function
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from scipy import sparse
from sklearn.feature_selection import SequentialFeatureSelector, mutual_info_classif
from sklearn.naive_bayes import MultinomialNB

from pusift import FeatureSelector

_BASELINE_COLUMN_COUNT = 2000
_BASELINE_STEP_COUNT = 3


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    yield _compare_information_gain()
    yield from _compare_forward_selection()


def _compare_information_gain() -> Comparison:
    rng = np.random.default_rng(0)
    X = sparse.random_array((10_000, 100_000), density=0.0018, format="csr", rng=rng).ceil()
    y = rng.integers(2, size=10_000)
    X_subset = X[:, :_BASELINE_COLUMN_COUNT].tocsc()  # scikit-learn would convert it to CSC.

    def run_pusift() -> np.ndarray:
        return FeatureSelector("information_gain", 1000).fit(X, y).scores_

    expected_scores = mutual_info_classif(X_subset[:, :50], y)
    np.testing.assert_allclose(run_pusift()[:50], expected_scores, atol=1e-12)
    baseline_cost = measure_function(
        lambda: mutual_info_classif(X_subset, y, discrete_features=True), 1
    )
    return Comparison(
        "Information gain, 10,000 × 100,000 sparse",
        f"scikit-learn, extrapolated from {_BASELINE_COLUMN_COUNT:,} columns",
        measure_function(run_pusift),
        _scale_time(baseline_cost, X.shape[1] / _BASELINE_COLUMN_COUNT),
        goal=500,
    )


def _compare_forward_selection() -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=2000)
    X = rng.poisson(rng.lognormal(0, 0.15, (2, 200))[y]).astype(float)
    model, step_count = MultinomialNB(), _BASELINE_STEP_COUNT
    selector = FeatureSelector("forward", 20, settings={"criterion": "accuracy"}, estimator=model)
    cost = measure_function(partial(selector.fit, X, y))
    baselines = {
        "scikit-learn": SequentialFeatureSelector(model, n_features_to_select=step_count, cv=5),
        "mlxtend": MlxtendSelector(model, k_features=step_count, cv=5),
    }
    cumulative_subset_counts = np.cumsum(200 - np.arange(20))
    factor = cumulative_subset_counts[-1] / cumulative_subset_counts[step_count - 1]
    for name, baseline in baselines.items():
        yield Comparison(
            "Forward selection with naive Bayes, 20 of 200",
            f"{name}, extrapolated from {step_count} steps",
            cost,
            _scale_time(measure_function(partial(baseline.fit, X, y), 1), factor),
            goal=100,
        )


def _scale_time(cost: Cost, factor: float) -> Cost:
    return replace(cost, seconds=cost.seconds * factor)
