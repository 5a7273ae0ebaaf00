"""The selectors and extractors as scikit-learn transformers."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pusift.core.matrix import Array, Matrix, to_count_matrix
from pusift.core.method import is_plugin
from pusift.core.settings import Settings
from pusift.errors import ConfigurationError
from pusift.estimators.inputs import to_seed
from pusift.select.algebra import convert_storage
from pusift.select.extract.projection import Axes
from pusift.select.methods import Selector, get_selector, normalize_selector_name
from pusift.select.search.settings import SearchSettings
from pusift.select.training import Ranking, TrainingSet, fit_selector

_VALIDATION_OPTIONS: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}


class _BaseTransformer(BaseEstimator):
    method: str
    settings: Mapping[str, Any] | None
    random_state: Any

    def _get_method(self) -> Selector:
        return get_selector(normalize_selector_name(self.method))

    def _build_settings(self) -> Settings:
        return self._get_method().settings.model_validate(self.settings or {})

    def _fit_method(self, X: Any, y: Any, size: int | None) -> Any:
        """Validate `X` and `y`, and return the method's `Ranking` or `Projection` for `size`."""
        method, settings = self._get_method(), self._build_settings()
        if method.is_supervised and not (y is None and is_plugin(self.method)):
            X, y = validate_data(self, X, y, **_VALIDATION_OPTIONS)
            check_classification_targets(y)
            y = np.unique(y, return_inverse=True)[1]
        else:
            X = validate_data(self, X, **_VALIDATION_OPTIONS)
            y = np.zeros(X.shape[0], int)
        names = getattr(self, "feature_names_in_", map(str, range(X.shape[1])))
        training = TrainingSet(_to_matrix(X), y, list(names), [size])
        self._column_kinds = training.column_kinds
        return fit_selector(method, training, settings, to_seed(self.random_state))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = self._get_method().is_supervised
        return tags


class FeatureSelector(SelectorMixin, _BaseTransformer):
    """Select features with a filter, wrapper, embedded or hybrid method.

    A sparse matrix is treated as term counts or weights, and a dense one as numeric features.

    Parameters
    ----------
    method : str, default="df"
        A name from a study's `selectors`, such as "df", "chi2" or "forward", or a plug-in as
        "module:function".
    k : int or "all", default=10
        The number of features to select. If the method ranks fewer, or `k` is "all", a filter
        selects all that it ranks, and a search selects its best subset of any size.
    settings : mapping, optional
        The settings of the method, as in a study file.
    estimator : scikit-learn classifier, optional
        The classifier with which a search scores subsets. It overrides the setting `learner`.
    random_state : int, RandomState instance or None, default=0
        The seed of row subsampling and of the randomized methods.

    Attributes
    ----------
    order_ : ndarray of int
        The indices of the ranked columns, best first.
    scores_ : ndarray of shape (n_features_in_,)
        The score of each feature, or NaN if the method excluded it. Not set by a search.
    step_scores_ : ndarray of float
        The cross-validated score with 1, 2, … features. Set only by a search.
    support_ : ndarray of shape (n_features_in_,)
        The boolean mask of the selected features.
    n_features_in_ : int
        The number of features seen by `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names seen by `fit`. Set only if `X` has string column names.

    See Also
    --------
    FeatureExtractor : Construct new features instead of selecting existing ones.

    References
    ----------
    .. [1] Kaboutari, Bagherzadeh and Kheradmand, "An Evaluation of Feature Selection Methods for
       Positive-Unlabeled Learning in Text Classification".
    .. [2] Cheng Peng, "Feature Selection and Extraction", STA 551 lecture notes.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from pusift import FeatureSelector
    >>> X, y = load_iris(return_X_y=True)
    >>> FeatureSelector("fisher", k=2).fit(X, y).get_support(indices=True)
    array([2, 3])
    """

    def __init__(
        self,
        method: str = "df",
        k: int | str = 10,
        *,
        settings: Mapping[str, Any] | None = None,
        estimator: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.method = method
        self.k = k
        self.settings = settings
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Rank the features of `X` and select the best `k`.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,), optional
            1 for P and 0 for U, or class labels of any number of classes. Unsupervised methods
            ignore it.

        Returns
        -------
        FeatureSelector
            The fitted selector.

        Raises
        ------
        ConfigurationError
            If `method`, `k` or `estimator` is invalid, or a search would exceed `max_subsets`.
        CannotFit
            If the data are insufficient for the method.
        """
        if self._get_method().is_extractor:
            message = f"method='{self.method}' is an extractor. Use FeatureExtractor."
            raise ConfigurationError(message, value=self.method, setting="method")
        size = _validate_size(self.k, "k")
        ranking: Ranking = self._fit_method(X, y, size)
        self.order_ = ranking.order
        self.support_ = np.isin(np.arange(self.n_features_in_), ranking.get_columns(size))
        if ranking.criterion:
            self.step_scores_ = ranking.scores
        else:
            self.scores_ = np.full(self.n_features_in_, np.nan)
            self.scores_[ranking.order] = ranking.scores
        return self

    def _build_settings(self) -> Settings:
        settings, estimator = super()._build_settings(), self.estimator
        if estimator is None:
            return settings
        if not isinstance(settings, SearchSettings):
            message = f"estimator requires a search, got method='{self.method}'. Remove estimator."
            raise ConfigurationError(message, value=estimator, setting="estimator")
        update = {"learner": clone(estimator)}
        if _supports_incremental_update(estimator):
            update = {"learner": "multinomial_nb", "smoothing": estimator.alpha}
        return settings.model_copy(update=update)

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_


class FeatureExtractor(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _BaseTransformer):
    """Replace the features with components from PCA, LDA, their kernel forms or k-means.

    A sparse matrix is treated as term counts or weights, and a dense one as numeric features.

    Parameters
    ----------
    method : str, default="pca"
        A name from a study's `selectors`, such as "pca", "kernel_lda" or "clusters", or a plug-in
        as "module:function".
    n_components : int or "all", default=2
        The maximum number of components.
    settings : mapping, optional
        The settings of the method, as in a study file.
    random_state : int, RandomState instance or None, default=0
        The seed of row subsampling and of the randomized methods.

    Attributes
    ----------
    n_components_ : int
        The number of components, which may be less than `n_components`.
    components_ : ndarray of shape (n_components_, n_features_in_)
        For PCA and LDA, the weights of each component on the scaled features. Their kernel forms
        have one column per landmark instead, with the weight of its kernel value.
    explained_variance_ratio_ : ndarray of shape (n_components_,)
        Each component's fraction of the total variance for PCA, or of the between-class variance
        for LDA. Set together with `components_`.
    projection_ : Projection
        The fitted extractor.
    n_features_in_ : int
        The number of features seen by `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names seen by `fit`. Set only if `X` has string column names.

    See Also
    --------
    FeatureSelector : Select existing features instead of constructing new ones.

    References
    ----------
    .. [1] Cheng Peng, "Feature Selection and Extraction", STA 551 lecture notes.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from pusift import FeatureExtractor
    >>> X, y = load_iris(return_X_y=True)
    >>> FeatureExtractor("lda").fit(X, y).explained_variance_ratio_.round(4)
    array([0.9912, 0.0088])
    """

    def __init__(
        self,
        method: str = "pca",
        n_components: int | str = 2,
        *,
        settings: Mapping[str, Any] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.method = method
        self.n_components = n_components
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the components to `X`.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,), optional
            1 for P and 0 for U, or class labels of any number of classes. Unsupervised methods
            ignore it.

        Returns
        -------
        FeatureExtractor
            The fitted extractor.

        Raises
        ------
        ConfigurationError
            If `method` or `n_components` is invalid.
        CannotFit
            If the data are insufficient for the method.
        """
        if not self._get_method().is_extractor and not is_plugin(self.method):
            message = f"method='{self.method}' is not an extractor. Use FeatureSelector."
            raise ConfigurationError(message, value=self.method, setting="method")
        self._size = _validate_size(self.n_components, "n_components")
        self.projection_ = self._fit_method(X, y, self._size)
        zero_row = np.zeros((1, self.n_features_in_))
        self.n_components_ = self._n_features_out = self._project_rows(zero_row).shape[1]
        if isinstance(axes := getattr(self.projection_, "final_steps", {}).get(self._size), Axes):
            self.components_, self.explained_variance_ratio_ = axes.weights.T, axes.variance_ratios
        return self

    def transform(self, X: Any) -> Array:
        """Project `X` onto the components.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features_in_)
            The rows to project. Whether sparse or dense, they are treated as the same kind of
            feature as the training rows.

        Returns
        -------
        ndarray of shape (n_samples, n_components_)
            The components of each row.
        """
        check_is_fitted(self)
        return self._project_rows(validate_data(self, X, reset=False, **_VALIDATION_OPTIONS))

    def _project_rows(self, X: Any) -> Array:
        X = _to_matrix(convert_storage(X, self._column_kinds))
        return self.projection_.transform(X, self._size)


def _validate_size(size: Any, parameter: str) -> int | None:
    """Return `size` as an int, or None for "all". `parameter` names it in the error."""
    if size != "all" and not (isinstance(size, Integral) and int(size) >= 1):
        message = f"{parameter} must be an integer >= 1 or 'all', got {size!r}."
        raise ConfigurationError(message, value=size, setting=parameter)
    return None if size == "all" else int(size)


def _to_matrix(X: Any) -> Matrix:
    return to_count_matrix(X, X.dtype) if sparse.issparse(X) else np.asarray(X, float)


def _supports_incremental_update(estimator: Any) -> bool:
    """Return whether the learner `multinomial_nb` can replace `estimator`, to avoid refitting."""
    if type(estimator) is not MultinomialNB or np.ndim(estimator.alpha):
        return False
    return bool(estimator.alpha > 0 and estimator.fit_prior and estimator.class_prior is None)
