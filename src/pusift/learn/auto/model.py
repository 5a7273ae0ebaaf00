"""The fitted model of `auto`, and its assessment of U."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

import numpy as np
from scipy.special import expit

from pusift.core.interval import Interval
from pusift.core.matrix import Array, Matrix
from pusift.learn.sample import Rows

Verdict: TypeAlias = Literal["ok", "too_few", "indistinct", "none_found"]


class Scorer(Protocol):
    """An uncalibrated model whose scores decompose into one contribution per feature."""

    def decision(self, rows: Rows) -> Array: ...

    def compute_contributions(self, rows: Rows) -> Matrix: ...


Trainer: TypeAlias = Callable[[Array, int], tuple[Scorer, Array]]
"""Fits P against U, given row weights that sum to 1 per class and the index of the pass (0 or 1).

It returns the model and its score for every row of the sample.
"""


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The estimated performance on U as a function of the probability threshold.

    Attributes
    ----------
    threshold : ndarray
        The probability thresholds, from 0.05 to 0.95.
    predicted_count : ndarray
        The number of predicted positives at each threshold.
    precision, recall, f1 : ndarray
        The estimates at each threshold.
    """

    threshold: Array
    predicted_count: Array = field(metadata={"stored_as": "found"})
    precision: Array
    recall: Array
    f1: Array


@dataclass(frozen=True)
class Candidate:
    """A model that took part in model selection.

    Attributes
    ----------
    name : str
        A description of the model.
    pu_auc : float
        The out-of-fold ROC AUC of P against U.
    chosen : bool
        Whether the model was selected.
    """

    name: str
    pu_auc: float = field(metadata={"stored_as": "separation"})
    chosen: bool


@dataclass(frozen=True, eq=False)
class Assessment:
    """Predictions and performance estimates for U, from out-of-fold scores. Assumes SCAR.

    Attributes
    ----------
    probability : ndarray
        The probability that each row of U is positive, in the order of the sample.
    positive : ndarray of bool
        Whether each row of U is predicted positive.
    threshold : float
        The probability above which a row of U is predicted positive.
    positives : Interval
        The number of positives in U, whether predicted positive or not.
    precision, recall, f1 : Interval
        The performance of `positive`.
    confidence : float
        The level of the credible intervals.
    threshold_curve : ThresholdCurve
        The estimated performance at other thresholds.
    positive_scores, unlabeled_scores : ndarray
        The out-of-fold scores of P and U, shifted so that the threshold is 0.
    candidates : list of Candidate
        The models that were compared.
    reason : str
        An explanation of the model selection.
    verdict : {"ok", "too_few", "indistinct", "none_found"}
        Whether the result is reliable, and if not, why.
    warning : str
        An explanation of `verdict`. Empty if it is "ok".
    """

    probability: Array
    positive: Array
    threshold: float
    positives: Interval
    precision: Interval
    recall: Interval
    f1: Interval
    confidence: float
    threshold_curve: ThresholdCurve = field(metadata={"stored_as": "trade_off"})
    positive_scores: Array
    unlabeled_scores: Array
    candidates: list[Candidate]
    reason: str
    verdict: Verdict
    warning: str


@dataclass(frozen=True, eq=False)
class Calibration:
    """The log-odds as an increasing, piecewise linear function of the score."""

    scores: Array
    log_odds: Array

    def predict_probability(self, scores: Array) -> Array:
        return expit(np.interp(scores, self.scores, self.log_odds))


@dataclass(frozen=True, eq=False)
class Classifier:
    """A calibrated classifier. The results for a row do not depend on the other rows.

    Attributes
    ----------
    scorer : Scorer
        The uncalibrated model.
    calibration : Calibration
        The map from its scores to probabilities.
    score_threshold : float
        The score above which a new row is predicted positive.
    """

    scorer: Scorer
    calibration: Calibration
    score_threshold: float = field(metadata={"stored_as": "cut"})

    @property
    def threshold(self) -> float:
        """The probability above which a new row is predicted positive. At most that for U."""
        return float(self.calibration.predict_probability(np.array(self.score_threshold)))

    def decision(self, rows: Rows) -> Array:
        """Return one score per row, greater than 0 for a predicted positive."""
        return rows.compute_once(self.scorer.decision) - self.score_threshold

    def probability(self, rows: Rows) -> Array:
        """Return the probability that each row is positive, if it is distributed like U."""
        return self.calibration.predict_probability(rows.compute_once(self.scorer.decision))

    def compute_contributions(self, rows: Rows) -> Matrix:
        """Return a matrix like `rows.X` whose row sums equal `decision(rows)` up to a constant."""
        return self.scorer.compute_contributions(rows)


@dataclass(frozen=True, eq=False)
class AutoModel(Classifier):
    """A `Classifier` with its assessment of U.

    Attributes
    ----------
    assessment : Assessment
        The predictions and performance estimates for U.
    """

    assessment: Assessment

    @property
    def classifier(self) -> Classifier:
        """The model without `assessment`, whose size is proportional to that of U."""
        return Classifier(self.scorer, self.calibration, self.score_threshold)
