"""The fifteen two-step learners as one classifier."""

from typing import Any

from pusift.estimators.base import PUEstimator
from pusift.estimators.inputs import Features


class TwoStep(PUEstimator):
    """Select reliable negatives from U with `step1`, then fit a classifier with `step2`.

    A setting applies to each step that has it. None selects the step's default, which is given
    in parentheses below.

    Parameters
    ----------
    step1 : {"spy", "cosine_rocchio", "1dnf", "nb", "rocchio"}, default="rocchio"
        The method that selects reliable negatives.
    step2 : {"em", "isvm", "svmis"}, default="svmis"
        The method that fits the classifier.
    smoothing : float, optional
        spy, nb, em: the additive smoothing of naive Bayes (0.1).
    share : float, optional
        spy: the fraction of P that is moved to U as spies (0.15).
    noise : float, optional
        The fraction of the spies (spy: 0.15) or of P (cosine_rocchio, and 1dnf on numeric
        features: 0.05) that may score below the threshold.
    alpha : float, optional
        rocchio, cosine_rocchio: the weight of a prototype's own class centroid (16).
    beta : float, optional
        rocchio, cosine_rocchio: the weight of the other class's centroid (4).
    bins : int, optional
        1dnf: the number of quantile bins per numeric feature (4).
    tolerance : float, optional
        The convergence tolerance (em: 0.001; isvm, svmis: 0.1).
    max_rounds : int, optional
        em: the maximum number of iterations (50).
    keep : str, optional
        em: return the "last" classifier (the default), or the one "selected" by S-EM's criterion.
    c : float, optional
        isvm, svmis: the cost of a margin violation (1).
    max_rejected : float, optional
        svmis: return the first SVM if the last one's error rate on P exceeds this (0.08).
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
    >>> TwoStep("spy", "em").fit(X, y).predict([[0, 0], [6, 6]])
    array([0, 1])
    """

    def __init__(
        self,
        step1: str = "rocchio",
        step2: str = "svmis",
        *,
        smoothing: float | None = None,
        share: float | None = None,
        noise: float | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        bins: int | None = None,
        tolerance: float | None = None,
        max_rounds: int | None = None,
        keep: str | None = None,
        c: float | None = None,
        max_rejected: float | None = None,
        features: Features = "auto",
        random_state: Any = 0,
    ) -> None:
        self.step1, self.step2, self.smoothing, self.tolerance = step1, step2, smoothing, tolerance
        self.share, self.noise, self.alpha, self.beta, self.bins = share, noise, alpha, beta, bins
        self.max_rounds, self.keep, self.c, self.max_rejected = max_rounds, keep, c, max_rejected
        self.features, self.random_state = features, random_state

    @property
    def _learner_name(self) -> str:
        return f"{self.step1}+{self.step2}"
