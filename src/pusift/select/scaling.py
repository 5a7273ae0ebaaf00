"""Feature scaling for the methods that depend on distances or on the size of weights."""

import numpy as np

from pusift.core.features import are_counts
from pusift.core.matrix import Matrix
from pusift.learn.preprocessing import Preprocessor, Standardizer, TfIdf
from pusift.select.algebra import compute_moments
from pusift.select.training import TrainingSet


class IdentityScaler:
    def transform(self, X: Matrix) -> Matrix:
        return X


def fit_scaler(training: TrainingSet) -> Preprocessor:
    """Fit tf-idf to counts and z-scores to other features. Term weights are left unchanged."""
    X = training.X
    if not are_counts(training.column_kinds):
        return fit_z_scores(X)
    return TfIdf.fit(X) if np.array_equal(X.data, np.abs(np.rint(X.data))) else IdentityScaler()


def fit_z_scores(X: Matrix) -> Standardizer:
    """Fit a scaler to unit variance, which maps a constant column to 0."""
    mean, variance = compute_moments(X)
    return Standardizer(mean, np.where(variance > 0, np.sqrt(variance), np.inf))


def scale_features(training: TrainingSet) -> Matrix:
    return fit_scaler(training).transform(training.X)
