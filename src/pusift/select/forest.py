"""Random-forest feature importance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sklearn.ensemble import RandomForestClassifier

from pusift.core.features import are_counts
from pusift.core.matrix import Array
from pusift.select.algebra import with_int32_indices
from pusift.select.scaling import scale_features
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import ForestSettings


def score_importance(training: TrainingSet, settings: ForestSettings, seed: int) -> Array:
    """Return each feature's mean decrease in Gini impurity."""
    sample = training.subsample_rows(settings.max_rows, seed, balanced=True)
    # The trees use float32, in which a numeric column with a large offset would lose precision.
    X = with_int32_indices(sample.X) if are_counts(sample.column_kinds) else scale_features(sample)
    model = RandomForestClassifier(settings.trees, random_state=seed)
    return model.fit(X, sample.y_one_hot.argmax(axis=1)).feature_importances_
