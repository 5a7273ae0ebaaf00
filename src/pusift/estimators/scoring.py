"""The Lee-Liu criterion as a scikit-learn metric and scorer."""

from typing import Any

from sklearn.metrics import make_scorer
from sklearn.utils import check_consistent_length, column_or_1d

from pusift.errors import InsufficientDataError
from pusift.learn.lee_liu import score_lee_liu


def lee_liu_score(y: Any, predicted: Any, *, pos_label: Any = 1) -> float:
    """Compute recall² / Pr[predicted positive], with recall measured on the labeled positives.

    Under SCAR, the criterion is proportional to precision × recall. It requires no negatives.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        `pos_label` for the labeled positives, and any other value for unlabeled rows.
    predicted : array-like of shape (n_samples,)
        The predicted labels.
    pos_label : object, default=1
        The label of the positive class.

    Returns
    -------
    float
        The criterion. It is 1 if every row is predicted positive, and 0 if none is.

    Raises
    ------
    InsufficientDataError
        If `y` does not contain `pos_label`.

    References
    ----------
    Lee and Liu, ICML 2003.

    Examples
    --------
    >>> lee_liu_score([1, 0, 0, 0], [1, 1, 0, 0])
    2.0
    """
    check_consistent_length(y, predicted)
    is_labeled = column_or_1d(y) == pos_label
    if not is_labeled.any():
        raise InsufficientDataError(f"y must contain pos_label={pos_label!r}.", value=pos_label)
    return float(score_lee_liu(column_or_1d(predicted) == pos_label, is_labeled))


lee_liu_scorer = make_scorer(lee_liu_score)
"""`lee_liu_score` as a scorer, for the `scoring` parameter of scikit-learn's model selection."""
