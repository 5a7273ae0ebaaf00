"""The workflow's tokenization, stemming and counting as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pusift.core.matrix import Array
from pusift.errors import InsufficientDataError
from pusift.ingest.documents import iter_batches
from pusift.ingest.in_memory import to_documents
from pusift.text.counts import Counter, Counts
from pusift.text.settings import TextSettings, Tokens
from pusift.text.terms import Analyzer


class TextVectorizer(TransformerMixin, BaseEstimator):
    """Convert texts to a sparse matrix of stem counts, with one column per term in sorted order.

    Parameters
    ----------
    stopwords : str, list of str or None, default="auto"
        A language or its ISO code, a stop word file, a list of words, or None to keep all words.
        "auto" is the language of `stemmer` if it names one, and otherwise "english".
    stemmer : str or None, default="auto"
        "porter", a language, or None for no stemming. "auto" is the language of
        `stopwords` if it names one other than English, and otherwise "porter".
    tokens : {"alphanumeric", "letters"}, default="alphanumeric"
        Whether a token may contain digits, as in BRCA1. A number alone is never a token.

    Attributes
    ----------
    terms_ : list of str
        The vocabulary, in column order.

    Examples
    --------
    >>> TextVectorizer().fit(["The patients were treated"]).terms_
    ['patient', 'treat']
    """

    def __init__(
        self,
        *,
        stopwords: str | list[str] | None = "auto",
        stemmer: str | None = "auto",
        tokens: Tokens = "alphanumeric",
    ) -> None:
        self.stopwords, self.stemmer, self.tokens = stopwords, stemmer, tokens

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the vocabulary of the texts `X`, as `fit_transform` does, and return `self`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_array:
        """Learn the vocabulary and count its terms.

        Parameters
        ----------
        X : iterable of str, or a data frame with one column
            The texts. A missing value is an empty text.
        y : None
            Ignored.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_samples, n_terms)
            The term counts.

        Raises
        ------
        InsufficientDataError
            If the vocabulary is empty.
        """
        is_list = not isinstance(self.stopwords, str | None)
        options = {"stopwords": None if is_list else self.stopwords, "stemmer": self.stemmer}
        settings = TextSettings.model_validate({k: v for k, v in options.items() if v != "auto"})
        stop_list = sorted(self.stopwords or ()) if is_list else settings.stop_list()
        analyzer = Analyzer(stop_list, settings.stemmer, self.tokens)
        counts = _count_terms(Counter(analyzer), X)
        if not counts.terms:
            raise InsufficientDataError("Empty vocabulary: X has no tokens other than stop words.")
        self.terms_, self._analyzer = counts.terms, analyzer
        return counts.matrix

    def transform(self, X: Any) -> sparse.csr_array:
        """Count the terms of the fitted vocabulary.

        Parameters
        ----------
        X : iterable of str, or a data frame with one column
            The texts. Terms outside the vocabulary are ignored.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_samples, n_terms)
            The term counts.
        """
        check_is_fitted(self)
        return _count_terms(Counter(self._analyzer, self.terms_), X).matrix

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return `terms_` as an array. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array(self.terms_, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _count_terms(counter: Counter, X: Any) -> Counts:
    batches = iter_batches(to_documents(X))
    return counter.count_batches(([document.text for document in b], False) for b in batches)
