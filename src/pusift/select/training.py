"""The input and output types of a selector.

A selector is a function `select(training, settings, seed)`. A filter returns one score per feature,
where higher is better; a search returns a `Ranking`; an extractor returns a `Projection`. Each
raises `CannotFit` if the data are insufficient for the method.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np

from pusift.core.features import infer_column_kinds
from pusift.core.hashing import hash_name
from pusift.core.matrix import Array, Matrix
from pusift.core.method import Method
from pusift.errors import CannotFit, ConfigurationError
from pusift.select.algebra import convert_storage
from pusift.select.vocabulary import Vocabulary


class TrainingSet:
    """The training data that a selector or extractor receives.

    Parameters
    ----------
    X : ndarray or csr_array of shape (n_samples, n_features)
        The features. They are stored as CSR if any column holds counts, and dense otherwise.
    y : ndarray of shape (n_samples,)
        Class indices from 0. In a PU task, 1 is P and 0 is U.
    names : sequence of str
        The feature names.
    sizes : sequence of int or None, default=(None,)
        The requested feature counts, for methods that solve each size separately. None means all.
    column_kinds : ndarray of shape (n_features,), optional
        The `FeatureKind` of each column. By default counts if `X` is sparse, and numeric otherwise.
    """

    def __init__(
        self,
        X: Matrix,
        y: Array,
        names: Sequence[str],
        sizes: Sequence[int | None] = (None,),
        column_kinds: Array | None = None,
    ) -> None:
        self.column_kinds = infer_column_kinds(X) if column_kinds is None else column_kinds
        self.X: Any = convert_storage(X, self.column_kinds)
        self.y, self.names, self.sizes = y, names, sizes

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The frequency statistics of each feature."""
        return Vocabulary.count(self.X)

    @cached_property
    def tie_order(self) -> Array:
        """Column indices sorted by a hash of their names, since column order can leak labels."""
        return np.argsort(np.fromiter(map(hash_name, self.names), np.uint64), kind="stable")

    @cached_property
    def y_one_hot(self) -> Array:
        """Boolean class membership, of shape (rows, classes). Raises `CannotFit` for one class."""
        if len(classes := np.unique(self.y)) < 2:
            raise CannotFit("the method requires at least 2 classes, but y has one class")
        return self.y[:, None] == classes

    def take_rows(self, rows: Array) -> "TrainingSet":
        """Return the training set restricted to `rows`, an index array or a boolean mask."""
        return TrainingSet(self.X[rows], self.y[rows], self.names, self.sizes, self.column_kinds)

    def subsample_rows(self, max_rows: int, seed: int, balanced: bool = False) -> "TrainingSet":
        """Draw at most `max_rows` rows. If `balanced`, the largest classes are reduced first."""
        if len(self.y) <= max_rows:
            return self
        rows = np.random.default_rng(seed).permutation(len(self.y))
        if balanced:
            rank_in_class = self.y_one_hot[rows].cumsum(axis=0)[self.y_one_hot[rows]]
            rows = rows[np.argsort(rank_in_class, kind="stable")]
        return self.take_rows(np.sort(rows[:max_rows]))


@dataclass(frozen=True)
class Ranking:
    """The features in the order in which a selector prefers them.

    Parameters
    ----------
    order : ndarray of int
        Column indices, best first. A method may omit columns.
    scores : ndarray of float
        The score of each entry of `order`. For a search, `scores[k - 1]` is the score of its subset
        of k columns.
    subsets : dict of int to ndarray, optional
        The best subset of each size for which it is not a prefix of `order`.
    criterion : str, default=""
        The criterion by which a search scored its subsets. Empty for a filter.
    """

    order: Array
    scores: Array
    subsets: dict[int, Array] = field(default_factory=dict)
    criterion: str = ""

    @classmethod
    def from_scores(cls, scores: Array, training: TrainingSet) -> "Ranking":
        """Rank by descending `scores`, break ties by `training.tie_order`, and omit NaN scores."""
        columns = training.tie_order[~np.isnan(scores[training.tie_order])]
        order = columns[np.argsort(-scores[columns], kind="stable")]
        return cls(order, scores[order])

    def get_columns(self, size: int | None) -> Array:
        """Return the sorted indices of the best `size` columns. None means all.

        If `size` is None or exceeds `len(order)`, a search returns its best subset of any size.
        """
        if self.criterion and (size is None or size > len(self.order)):
            size = int(np.nanargmax(self.scores)) + 1
        return np.sort(self.subsets[size] if size in self.subsets else self.order[:size])


@runtime_checkable
class Projection(Protocol):
    """A fitted extractor."""

    def transform(self, X: Matrix, size: int | None) -> Array:
        """Return the components of each row.

        Parameters
        ----------
        X : ndarray or csr_array of shape (n_samples, n_features)
            The rows to project, in the same storage format as `TrainingSet.X`.
        size : int or None
            The maximum number of components. One of `TrainingSet.sizes`.

        Returns
        -------
        ndarray of shape (n_samples, n_components)
        """


def fit_selector(
    method: Method, training: TrainingSet, settings: Any, seed: int
) -> Ranking | Projection:
    """Call `method`, validate its result, and convert an array of scores to a `Ranking`."""
    if not (feature_count := len(training.names)):
        raise CannotFit("there are no features")
    result = method.load_function()(training, settings, seed)
    if isinstance(result, Projection):
        return result
    if isinstance(result, Ranking):
        order = np.asarray(result.order, np.int64)
        if len(np.intersect1d(order, np.arange(feature_count))) < len(order):
            message = f"'{method.target}' must rank unique columns from 0 to {feature_count - 1:,}"
            raise ConfigurationError(f"{message}, got {order}.", value=method.target)
        return replace(result, order=order)
    if np.shape(result) != (feature_count,):
        message = f"'{method.target}' must return one score for each of {feature_count:,} features"
        raise ConfigurationError(f"{message}, got shape {np.shape(result)}.", value=method.target)
    return Ranking.from_scores(np.asarray(result, float), training)
