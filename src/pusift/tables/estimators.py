"""The column transforms and the table encoder as scikit-learn transformers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pusift.core.matrix import Array
from pusift.errors import InsufficientDataError
from pusift.tables import transforms
from pusift.tables.encode import OTHER, Encoder
from pusift.tables.settings import Encoding


class _ColumnwiseTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """Fits and transforms each column independently, and preserves missing values."""

    _dtype: Any = np.float64

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the transform of each column to its non-missing values.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training data.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.

        Raises
        ------
        InsufficientDataError
            If a column has only missing values.
        """
        X = validate_data(self, X, dtype=self._dtype, ensure_all_finite="allow-nan")
        if empty := np.flatnonzero(pd.isna(X).all(axis=0)).tolist():
            raise InsufficientDataError(f"Columns {empty} of X are entirely missing. Remove them.")
        self.column_parameters_ = [self._fit_column(x[pd.notna(x)]) for x in X.T]
        return self

    def transform(self, X: Any) -> Array:
        """Transform each column.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The data to transform.

        Returns
        -------
        ndarray of shape (n_samples, n_features)
            A transformed copy of `X`, in which missing values are unchanged.
        """
        check_is_fitted(self)
        X = validate_data(
            self, X, dtype=self._dtype, ensure_all_finite="allow-nan", reset=False, copy=True
        )
        for x, parameters in zip(X.T, self.column_parameters_, strict=True):
            x[pd.notna(x)] = self._transform_column(x[pd.notna(x)], parameters)
        return X

    @abstractmethod
    def _fit_column(self, x: Array) -> Any: ...

    @abstractmethod
    def _transform_column(self, x: Array, parameters: Any) -> Any: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class BoxCox(_ColumnwiseTransformer):
    """Apply the Box-Cox transform with the maximum-likelihood λ in [−5, 5].

    The transform is ((x/g)^λ − 1)/λ, where g is the geometric mean of the column. A column that is
    not positive is first shifted so that its minimum is 1.

    Attributes
    ----------
    lambdas_ : ndarray of shape (n_features,)
        The fitted λ of each column.

    Examples
    --------
    >>> BoxCox().fit_transform([[1.0], [10.0], [100.0]]).round(1).tolist()[2]
    [2.3]
    """

    @property
    def lambdas_(self) -> Array:
        return np.array([power for power, *_ in self.column_parameters_])

    def _fit_column(self, x: Array) -> Any:
        return transforms.fit_box_cox(x)

    def _transform_column(self, x: Array, parameters: Any) -> Array:
        return transforms.apply_box_cox(x, *parameters)


class Discretiser(_ColumnwiseTransformer):
    """Replace each value with the index of its bin, from 0. A bin includes its upper edge.

    Parameters
    ----------
    bins : int, default=5
        The number of bins per column, from 2 to 1000. Tied values can reduce it.
    binning : {"quantile", "width"}, default="quantile"
        Equal-frequency or equal-width bins.

    Examples
    --------
    >>> Discretiser(bins=2).fit_transform([[1], [2], [3], [40]]).ravel().tolist()
    [0.0, 0.0, 1.0, 1.0]
    """

    def __init__(self, bins: int = 5, binning: str = "quantile") -> None:
        self.bins, self.binning = bins, binning

    def _fit_column(self, x: Array) -> Array:
        encoding = Encoding(**self.get_params())  # validates the parameters
        return transforms.compute_bin_edges(x, encoding.bins, encoding.binning)

    def _transform_column(self, x: Array, parameters: Array) -> Array:
        return np.searchsorted(parameters, x)


class RareCategoryMerger(_ColumnwiseTransformer):
    """Replace rare and unseen categories with "(other)".

    Parameters
    ----------
    rare_below : int, default=5
        The minimum number of training rows for a category to be kept.
    most_categories : int, default=50
        The maximum number of categories per column. The most frequent ones are kept.

    Examples
    --------
    >>> RareCategoryMerger(rare_below=2).fit_transform([["a"], ["a"], ["b"]]).ravel().tolist()
    ['a', 'a', '(other)']
    """

    _dtype = object

    def __init__(self, rare_below: int = 5, most_categories: int = 50) -> None:
        self.rare_below, self.most_categories = rare_below, most_categories

    def _fit_column(self, x: Array) -> set[str]:
        limits = self.rare_below, self.most_categories
        return set(transforms.select_frequent_categories(Counter(map(str, x)), *limits))

    def _transform_column(self, x: Array, parameters: set[str]) -> list[Any]:
        return [value if str(value) in parameters else OTHER for value in x]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags


class TableEncoder(TransformerMixin, BaseEstimator):
    """Encode a table as the numeric matrix that a study would use.

    Numeric columns are imputed with the median, and categorical columns are one-hot encoded.
    Identifiers, row numbers, timestamps and label columns are excluded.

    Parameters
    ----------
    encoding : dict, optional
        The keys of `encoding` in a study file, such as `box_cox`, `discretise` and `scale`.

    Attributes
    ----------
    encoder_ : Encoder
        The fitted encoding.

    Examples
    --------
    >>> frame = pd.DataFrame({"income": [21.0, None, 180.0]})
    >>> TableEncoder().fit(frame).get_feature_names_out().tolist()
    ['income', 'income=(missing)']
    """

    def __init__(self, encoding: dict[str, Any] | None = None) -> None:
        self.encoding = encoding

    def fit(self, X: Any, y: Any = None) -> Self:
        """Infer the column types, and fit the encoding.

        Parameters
        ----------
        X : pandas.DataFrame or pyarrow.Table
            The training rows.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.

        Raises
        ------
        InsufficientDataError
            If no column yields a feature.
        InvalidValueError
            If a numeric column has a non-numeric value.
        """
        self.encoder_ = Encoder.fit(_convert_to_arrow(X), Encoding(**self.encoding or {}))
        return self

    def transform(self, X: Any) -> Array:
        """Encode the rows of a table.

        Parameters
        ----------
        X : pandas.DataFrame or pyarrow.Table
            Columns are matched by name, in any case and order. Extra columns are ignored.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The feature matrix.

        Raises
        ------
        ColumnError
            If a column that the encoding uses is missing.
        LimitExceededError
            If the matrix would exceed 2 GiB.
        """
        check_is_fitted(self)
        return self.encoder_.transform(_convert_to_arrow(X))

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """Return the name of each output column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        ndarray of shape (n_features_out,)
            Names such as "income", "income=(missing)" and "town=aix".
        """
        check_is_fitted(self)
        return np.array(self.encoder_.feature_names, object)


def _convert_to_arrow(X: Any) -> pa.Table:
    """Convert `X`, casting object columns to strings because they can mix types."""
    if isinstance(X, pa.Table):
        return X
    frame = pd.DataFrame(X)
    casts = {name: "str" for name, dtype in frame.dtypes.items() if dtype == np.dtype(object)}
    return pa.Table.from_pandas(frame.astype(casts).rename(columns=str), preserve_index=False)
