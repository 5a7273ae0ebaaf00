"""The direct learners as classifiers. Their parameters equal their settings in a study file."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from pusift.core.matrix import Array
from pusift.estimators.base import NothingLearnedWarning, PUEstimator
from pusift.estimators.inputs import Features
from pusift.learn.auto.model import Assessment


class BiasedSVM(PUEstimator):
    """A linear SVM of P against U, with class costs selected by the Lee-Liu criterion.

    Parameters
    ----------
    costs : sequence of float, default=(0.01, 0.03, 0.1, 0.3)
        The grid of costs of an error on U.
    ratios : sequence of float, default=(1, 3, 10, 20, 50, 100, 200)
        The grid of costs of an error on P, as multiples of the cost on U.
    holdout : float, default=0.3
        The fraction of P and of U that is held out to select the costs.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    References
    ----------
    Liu, Dai, Li, Lee and Yu, ICDM 2003.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> BiasedSVM().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "biased_svm"

    def __init__(
        self,
        *,
        costs: Sequence[float] = (0.01, 0.03, 0.1, 0.3),
        ratios: Sequence[float] = (1, 3, 10, 20, 50, 100, 200),
        holdout: float = 0.3,
        features: Features = "auto",
        random_state: Any = 0,
    ) -> None:
        self.costs, self.ratios, self.holdout = costs, ratios, holdout
        self.features, self.random_state = features, random_state


class ElkanNoto(PUEstimator):
    """A model of Pr(labeled | x), divided by the estimated label frequency. Assumes SCAR.

    Parameters
    ----------
    base : {"linear", "trees"}, default="linear"
        The base learner: logistic regression or boosted trees. Trees do not support counts.
    c : float, default=10
        The inverse regularization strength of the linear base learner.
    folds : int, default=5
        The number of folds for the out-of-fold scores.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    References
    ----------
    Elkan and Noto, KDD 2008.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> ElkanNoto().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "elkan_noto"

    def __init__(
        self,
        *,
        base: str = "linear",
        c: float = 10,
        folds: int = 5,
        features: Features = "auto",
        random_state: Any = 0,
    ) -> None:
        self.base, self.c, self.folds = base, c, folds
        self.features, self.random_state = features, random_state


class WeightedElkanNoto(ElkanNoto):
    """`ElkanNoto` with a refit, in which each row of U is a weighted positive and negative.

    Parameters
    ----------
    base : {"linear", "trees"}, default="linear"
        The base learner: logistic regression or boosted trees. Trees do not support counts.
    c : float, default=10
        The inverse regularization strength of the linear base learner.
    folds : int, default=5
        The number of folds for the out-of-fold scores.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    References
    ----------
    Elkan and Noto, KDD 2008.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> WeightedElkanNoto().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "elkan_noto_weighted"


class NNPU(PUEstimator):
    """A linear model that minimizes the non-negative PU risk with the logistic loss.

    Parameters
    ----------
    share : float or None, default=None
        The class prior: the fraction of positives in U. If None, it is estimated.
    penalty : float, default=0.0003
        The coefficient of the L2 penalty ½‖w‖².
    steps : int, default=100
        The number of gradient descent steps.
    rate : float, default=0.5
        The initial learning rate, which decays linearly to 0.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    References
    ----------
    Kiryo et al., NeurIPS 2017.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> NNPU().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "nnpu"

    def __init__(
        self,
        *,
        share: float | None = None,
        penalty: float = 3e-4,
        steps: int = 100,
        rate: float = 0.5,
        features: Features = "auto",
        random_state: Any = 0,
    ) -> None:
        self.share, self.penalty, self.steps, self.rate = share, penalty, steps, rate
        self.features, self.random_state = features, random_state


class BaggingPU(PUEstimator):
    """The mean of models that are each fitted to P against a bootstrap sample of U.

    Parameters
    ----------
    base : {"linear", "trees"}, default="linear"
        The base learner: a linear SVM or boosted trees. Trees do not support counts.
    c : float, default=0.3
        The cost of an error on U, for the linear base learner.
    bags : int, default=20
        The number of models in the ensemble.
    draws : float, default=5
        The number of rows drawn from U per bag, as a multiple of the size of P.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    References
    ----------
    Mordelet and Vert, 2014.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> BaggingPU().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "bagging"

    def __init__(
        self,
        *,
        base: str = "linear",
        c: float = 0.3,
        bags: int = 20,
        draws: float = 5,
        features: Features = "auto",
        random_state: Any = 0,
    ) -> None:
        self.base, self.c, self.bags, self.draws = base, c, bags, draws
        self.features, self.random_state = features, random_state


class AutoPU(PUEstimator):
    """The default learner of `pusift find`, with calibrated probabilities. Assumes SCAR.

    `predict` applies `threshold_`, which is chosen for F1, instead of 0.5.

    Parameters
    ----------
    confidence : float, default=0.9
        The level of the credible intervals in `assessment_`.
    features : {"auto", "counts", "measurements"}, default="auto"
        Whether X holds counts or numeric features. "auto" infers it from the training data.
    random_state : int, RandomState or None, default=0
        The seed of all random draws.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The label of U and the label of P.
    features_ : {"counts", "measurements"}
        The feature kind of the training data.
    model_ : object
        The fitted model.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(400, centers=[[0, 0], [6, 6]], random_state=0)
    >>> y[200:] = 0  # half of the positives are unlabeled
    >>> AutoPU().fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    _learner_name = "auto"

    def __init__(
        self, *, confidence: float = 0.9, features: Features = "auto", random_state: Any = 0
    ) -> None:
        self.confidence, self.features, self.random_state = confidence, features, random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit as `PUEstimator.fit` does, and warn if the verdict is "too_few" or "indistinct"."""
        if super().fit(X, y).assessment_.verdict in ("too_few", "indistinct"):
            warnings.warn(self.assessment_.warning, NothingLearnedWarning, stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Compute class probabilities, for rows that are distributed like U.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            The probabilities of the negative and the positive class.
        """
        rows = self._validate_rows(X)
        probability = self.model_.probability(rows)
        return np.column_stack([1 - probability, probability])

    @property
    def assessment_(self) -> Assessment:
        """The out-of-fold probabilities of U, and estimates with credible intervals."""
        return self.model_.assessment

    @property
    def threshold_(self) -> float:
        """The probability above which `predict` returns the positive class."""
        return self.model_.threshold
