"""The base class of the PU classifiers."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pusift.core.matrix import Array
from pusift.errors import NoSignalError
from pusift.estimators.inputs import Features, check_pu_labels, infer_features, to_matrix, to_seed
from pusift.estimators.scoring import lee_liu_score
from pusift.learn.build import build_learner
from pusift.learn.methods import get_learner_methods, normalize_learner_name
from pusift.learn.sample import LinearModel, Rows, Sample


class NothingLearnedWarning(UserWarning):
    """The learner cannot distinguish P from U, or P is too small for a reliable result."""


class PUEstimator(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier whose parameters are the settings of a learner."""

    features: Features
    random_state: Any
    _learner_name: Any
    """The learner's name in a study file, as a class attribute or a property."""

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the classifier to labeled positives (P) and unlabeled rows (U).

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The features, without missing values.
        y : array-like of shape (n_samples,)
            1 for P, and 0 or -1 for U. Of any other two labels, the greater denotes P.

        Returns
        -------
        self

        Raises
        ------
        InvalidValueError
            If `y` does not have exactly two labels, or counts are negative.
        CannotFit
            If P or U is too small for the learner, or it does not support the feature kind.

        Warns
        -----
        NothingLearnedWarning
            If the learner cannot distinguish P from U. No row is then predicted positive.
        AmbiguousFeaturesWarning
            If `features` is "auto", and `X` could hold either counts or numeric features.
        """
        name = normalize_learner_name(self._learner_name)
        params = {key: value for key, value in self.get_params().items() if value is not None}
        settings = {
            step: {key: params[key] for key in method.settings.model_fields if key in params}
            for step, method in get_learner_methods(name).items()
        }
        learner = build_learner(name, settings)
        X, y = validate_data(self, X, y, accept_sparse="csr")
        self.classes_, self.features_ = check_pu_labels(y), infer_features(X, self.features)
        sample = Sample(to_matrix(X, self.features_), y == self.classes_[1])
        try:
            self.model_: Any = learner(sample, to_seed(self.random_state))
        except NoSignalError as error:
            # scikit-learn requires a model for any valid input. `auto` behaves the same way.
            self.model_ = LinearModel(np.zeros(X.shape[1]), -1.0)
            message = f"{error}. Nothing was learned, and no row will be predicted positive."
            warnings.warn(message, NothingLearnedWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Array:
        """Compute the score of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_samples,)
            Scores, greater than 0 for a predicted positive.
        """
        rows = self._validate_rows(X)
        return np.asarray(self.model_.decision(rows), np.float64)

    def predict(self, X: Any) -> Array:
        """Predict the class of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_samples,)
            The label of P for a predicted positive, and the label of U otherwise.
        """
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]

    def score(self, X: Any, y: Any) -> float:
        """Compute the Lee-Liu criterion. Accuracy would reward missing the positives in U.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The features.
        y : array-like of shape (n_samples,)
            The PU labels, as in `fit`.

        Returns
        -------
        float
            `lee_liu_score` of the predictions for `X`.
        """
        return lee_liu_score(y, self.predict(X), pos_label=self.classes_[1])

    def _validate_rows(self, X: Any) -> Rows:
        check_is_fitted(self, "model_")
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return Rows(to_matrix(X, self.features_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.positive_only = True, self.features == "counts"
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # scikit-learn's checks treat U as negative
        return tags
