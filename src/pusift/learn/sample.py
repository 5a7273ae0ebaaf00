"""The input and output types of learners.

A learner is a function `fit(sample, settings, seed) -> Model`. It raises `CannotFit` if it cannot
be fitted to the sample.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from pusift.core.features import FeatureKind, infer_column_kinds
from pusift.core.matrix import Array, Matrix, is_sparse, to_dense
from pusift.errors import CannotFit
from pusift.learn.preprocessing import Preprocessor, fit_preprocessor
from pusift.learn.products import multiply_rows

T = TypeVar("T")


class Rows:
    """A feature matrix to be scored, with a cache of results that several models share.

    Parameters
    ----------
    X : ndarray or scipy.sparse.csr_array of shape (rows, columns)
        The features, with the columns and the storage format of the training sample.
    """

    def __init__(self, X: Matrix) -> None:
        self.X = X
        self._cache: dict[object, Any] = {}

    def compute_once(self, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(self, *arguments)`, cached by `function` and `arguments`.

        Arrays among `arguments` are compared by content.
        """
        key = function, *(a.tobytes() if isinstance(a, np.ndarray) else a for a in arguments)
        if key not in self._cache:
            self._cache[key] = function(self, *arguments)
        return self._cache[key]

    def preprocess_with(self, preprocessor: Preprocessor | None) -> Matrix:
        """Return the cached `preprocessor.transform(X)`, or `X` if `preprocessor` is None."""
        if preprocessor and preprocessor not in self._cache:
            self._cache[preprocessor] = preprocessor.transform(self.X)
        return self._cache.get(preprocessor, self.X)


class Sample(Rows):
    """The training rows of a learner: the labeled positives P and the unlabeled set U.

    Parameters
    ----------
    X : ndarray or scipy.sparse.csr_array of shape (rows, columns)
        The features. Must be CSR if any column holds counts, and is otherwise made dense.
    labelled : array-like of bool of shape (rows,)
        True for the rows of P.
    column_kinds : ndarray of shape (columns,), optional
        The `FeatureKind` of each column. By default, counts if `X` is sparse and else numeric.

    Attributes
    ----------
    X, labelled, column_kinds
        As above.
    has_counts : bool
        Whether any column holds counts.

    Raises
    ------
    CannotFit
        If P or U is empty, or `X` has no columns.
    ValueError
        If `X` is dense and `column_kinds` declares counts.
    """

    def __init__(self, X: Matrix, labelled: Array, column_kinds: Array | None = None) -> None:
        self.column_kinds = infer_column_kinds(X) if column_kinds is None else column_kinds
        self.has_counts = bool(np.any(self.column_kinds == FeatureKind.COUNTS))
        if self.has_counts and not is_sparse(X):
            raise ValueError("X must be a CSR matrix if column_kinds declares counts.")
        super().__init__(X if self.has_counts else to_dense(X))
        self.labelled = np.asarray(labelled, dtype=bool)
        if self.labelled.all() or not self.labelled.any():
            raise CannotFit("U is empty" if self.labelled.any() else "P is empty")
        if X.shape[1] == 0:
            raise CannotFit("there are no features")

    def take_rows(self, rows: Array) -> "Sample":
        """Return the sample of `rows`, a mask or indices, with the same `column_kinds`."""
        return Sample(self.X[rows], self.labelled[rows], self.column_kinds)

    @cached_property
    def preprocessor(self) -> Preprocessor:
        """The preprocessor for `column_kinds`, fitted to `X`."""
        return fit_preprocessor(self.X, self.column_kinds)

    @property
    def vectors(self) -> Matrix:
        """`X` with L2-normalized tf-idf for counts, and the other columns standardized."""
        return self.preprocess_with(self.preprocessor)


class Model(Protocol):
    """A fitted learner. An optional mapping `details` supplies columns of the score table."""

    def decision(self, rows: Rows) -> Array:
        """Return one score per row, greater than 0 for a predicted positive."""


@dataclass(frozen=True)
class LinearModel:
    """A linear decision function.

    Attributes
    ----------
    weights : ndarray
        One weight per preprocessed column.
    bias : float
        The intercept.
    preprocessor : Preprocessor or None
        The transform that precedes `weights`. If None, they apply to the raw features.
    details : mapping
        Diagnostics of the fit. The score table reports those that it has a column for.
    """

    weights: Array
    bias: float
    preprocessor: Preprocessor | None = field(default=None, metadata={"stored_as": "space"})
    details: Mapping[str, Any] = field(default_factory=dict)

    def decision(self, rows: Rows) -> Array:
        """Return one score per row, greater than 0 for a predicted positive."""
        return multiply_rows(rows.preprocess_with(self.preprocessor), self.weights) + self.bias


Learner: TypeAlias = Callable[[Sample, int], Model]
"""A learner with its settings bound. Its arguments are the sample and a seed."""
