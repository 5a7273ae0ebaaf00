"""Cross-validated scores of subsets of a pool of candidate features."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from pusift.core.features import are_counts
from pusift.core.folds import assign_stratified_folds
from pusift.core.matrix import Array, Matrix
from pusift.errors import CannotFit, ConfigurationError
from pusift.learn.build import build_learner
from pusift.learn.sample import Rows, Sample
from pusift.select.algebra import convert_storage
from pusift.select.search.criteria import CRITERIA
from pusift.select.search.naive_bayes import BernoulliModel, GaussianModel, MultinomialModel
from pusift.select.training import Ranking, TrainingSet

if TYPE_CHECKING:
    from pusift.select.search.settings import SearchSettings

_INCREMENTAL_MODELS: dict[str, Any] = {
    "multinomial_nb": MultinomialModel,
    "bernoulli_nb": BernoulliModel,
    "gaussian_nb": GaussianModel,
}
_MAX_BLOCK_VALUES = 1 << 22
"""The maximum number of log-odds in memory at once."""


class FoldModel(Protocol):
    def compute_log_odds(self, subset: Array, candidates: Array, sign: int) -> Array:
        """Return held-out log-odds with each candidate added (`sign` 1) or removed (`sign` -1)."""


class SubsetEvaluator:
    """Scores subsets by cross-validation. A feature is identified by its index in `pool`."""

    def __init__(
        self, training: TrainingSet, pool: Array, settings: SearchSettings, seed: int
    ) -> None:
        settings.check_subset_count(len(pool), training.sizes)
        sample = training.subsample_rows(settings.max_rows, seed, balanced=True)
        y_one_hot, column_kinds = sample.y_one_hot, sample.column_kinds[pool]
        X, y = convert_storage(sample.X[:, pool], column_kinds), y_one_hot.argmax(axis=1)
        self.pool = pool
        self.criterion = settings.criterion or ("auc" if y.max() == 1 else "accuracy")
        if self.criterion != "accuracy":
            _require_two_classes(y, "criterion", self.criterion, "accuracy")
        folds = assign_contiguous_folds(y, settings.folds)
        fit_model = _choose_fold_model(X, y, column_kinds, settings, seed)
        self._folds = [
            (fit_model(X[~is_test], y_one_hot[~is_test], X[is_test]), y[is_test])
            for is_test in folds == np.unique(folds)[:, None]
        ]
        self._block_size = max(_MAX_BLOCK_VALUES * len(self._folds) // y_one_hot.size, 1)

    def score_candidates(
        self, subset: Sequence[int], candidates: Sequence[int], sign: int = 1
    ) -> Array:
        """Score `subset` with each of `candidates` added (`sign` 1) or removed (`sign` -1)."""
        subset_array, scores = np.array(subset, int), np.zeros(len(candidates))
        for start in range(0, len(candidates), self._block_size):
            block = slice(start, start + self._block_size)
            block_candidates = np.array(candidates[block])
            for model, y in self._folds:
                # Rounding keeps floating-point error from breaking ties between rows or subsets.
                log_odds = model.compute_log_odds(subset_array, block_candidates, sign).round(8)
                scores[block] += CRITERIA[self.criterion](log_odds, y)
        return (scores / len(self._folds)).round(12)

    def build_ranking(self, order: Sequence[int], scores: Any) -> Ranking:
        """Return a `Ranking` of the original columns, given `order` as indices into `pool`."""
        return Ranking(self.pool[order], np.array(scores), criterion=self.criterion)


def assign_contiguous_folds(y: Array, max_fold_count: int) -> Array:
    """Return the folds of scikit-learn's unshuffled `StratifiedKFold`, for class indices `y`.

    Adjacent rows of a class stay together. There are at most as many folds as the smallest class
    has rows.
    """
    _, first_rows, class_sizes = np.unique(y, return_index=True, return_counts=True)
    if class_sizes.min() < 2:
        raise CannotFit("cross-validation requires 2 samples per class, but a class has 1 sample")
    # scikit-learn orders the classes by first occurrence, and sorts the folds within each class.
    folds = assign_stratified_folds(first_rows[y], min(max_fold_count, class_sizes.min()))
    folds[np.argsort(y, kind="stable")] = folds[np.lexsort((folds, y))]
    return folds


def _require_two_classes(y: Array, setting: str, value: str, alternative: str) -> None:
    if y.max() > 1:
        message = f"The {setting} '{value}' requires 2 classes, but y has {y.max() + 1}."
        raise ConfigurationError(message, value=value, setting=setting, expected=alternative)


def _choose_fold_model(
    X: Matrix, y: Array, column_kinds: Array, settings: SearchSettings, seed: int
) -> Callable[[Matrix, Array, Matrix], FoldModel]:
    """Return the constructor `(X_train, y_one_hot, X_test)` of the model for `settings.learner`."""
    learner, has_counts, is_signed = settings.learner, are_counts(column_kinds), X.min() < 0
    if learner == "naive_bayes":
        learner = settings.default_count_learner if has_counts and not is_signed else "gaussian_nb"
    if learner == "multinomial_nb" and is_signed:
        raise CannotFit("multinomial naive Bayes requires non-negative features")
    if isinstance(learner, str):
        if learner in _INCREMENTAL_MODELS:
            return partial(_INCREMENTAL_MODELS[learner], smoothing=settings.smoothing)
        _require_two_classes(y, "learner", learner, "naive_bayes")
    return partial(_RefittedModel, learner, column_kinds, seed)


@dataclass
class _RefittedModel:
    """A `FoldModel` that refits `learner` on every subset."""

    learner: Any
    """The name of a PU learner, or a scikit-learn classifier."""
    column_kinds: Array
    seed: int
    X: Matrix
    y_one_hot: Array
    X_test: Matrix

    def compute_log_odds(self, subset: Array, candidates: Array, sign: int) -> Array:
        return np.array([self._fit_subset(np.setxor1d(subset, [c])) for c in candidates], float)

    def _fit_subset(self, columns: Array) -> Array:
        """Fit on `columns`, and return the held-out decision values as (classes − 1, rows)."""
        X, y, X_test = self.X[:, columns], self.y_one_hot.argmax(axis=1), self.X_test[:, columns]
        if isinstance(self.learner, str):
            fit = build_learner(self.learner)
            try:
                model = fit(Sample(X, y, self.column_kinds[columns]), self.seed)
            except CannotFit:  # equivalent to predicting no positives
                return np.zeros((1, X_test.shape[0]))
            return np.nan_to_num(model.decision(Rows(X_test)))[None]
        classifier = deepcopy(self.learner).fit(X, y)
        if y.max() > 1:  # accuracy requires only the predicted class
            return classifier.predict(X_test) == np.arange(1, y.max() + 1)[:, None]
        if hasattr(classifier, "decision_function"):
            return classifier.decision_function(X_test)[None]
        return classifier.predict_proba(X_test)[None, :, 1] - 0.5
