"""Unsupervised document features from P ∪ U: LSA topics, and cosine similarities to clusters.

A small P covers little of its class's vocabulary. The topics relate its terms to the others, and
the cluster similarities let a linear model fit a nonlinear boundary in the topic space.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from scipy import sparse

from pusift.core.matrix import Array
from pusift.core.sparse import take_columns
from pusift.learn.auto.dense_products import multiply_dense, multiply_row_pairs, multiply_sparse
from pusift.learn.auto.tuning import TUNING

_EPSILON = 1e-9


@dataclass(frozen=True, eq=False)
class LsaEmbedding:
    terms: Array
    """The column indices of the embedded terms."""
    embedding: Array
    """Of shape (terms, topics)."""
    centroids: Array = field(metadata={"stored_as": "centres"})
    """Of shape (topics, clusters)."""

    @classmethod
    def fit(cls, vectors: sparse.csr_array, rng: Generator) -> "LsaEmbedding":
        df = np.bincount(vectors.indices, minlength=vectors.shape[1])
        terms = np.flatnonzero(df > max(1, np.sort(np.append(df, 0))[-TUNING.max_lsa_terms :][0]))
        X = take_columns(vectors, terms)
        # In a small sample, only a few components exceed the noise.
        topic_count = min(TUNING.max_topics, X.shape[0] // 10 + 2, len(terms) // 4 + 2)
        # The first component is common to all documents, and is dropped.
        embedding = _compute_singular_vectors(X, topic_count + 10, rng)[:, 1 : topic_count + 1]
        # Partial normalization and whitening keep frequent terms and large topics from dominating.
        embedding = embedding / _compute_row_norms(embedding) ** 0.6
        variances, axes = _compute_principal_axes(_normalize_rows(multiply_sparse(X, embedding)))
        embedding = np.ascontiguousarray(embedding @ (axes / variances**0.25))
        centroids = _fit_kmeans(_normalize_rows(multiply_sparse(X, embedding)), rng)
        return cls(terms, embedding, centroids)

    def transform(self, vectors: sparse.csr_array) -> Array:
        topics = _normalize_rows(multiply_sparse(take_columns(vectors, self.terms), self.embedding))
        return np.hstack([topics, _normalize_rows(self._compute_similarities(topics) ** 2)])

    def compute_contributions(self, vectors: sparse.csr_array, weights: Array) -> sparse.csr_array:
        """Return the contribution of each term to `transform(vectors) @ weights`.

        With a row's norms and similarities held constant, that score is linear in its terms.
        """
        X = take_columns(vectors, self.terms)
        topics = multiply_sparse(X, self.embedding)
        similarities = self._compute_similarities(_normalize_rows(topics))
        topic_weights, cluster_weights = np.split(weights, [len(self.centroids)])
        cluster_slopes = cluster_weights * similarities / _compute_row_norms(similarities**2)
        slopes = topic_weights + multiply_dense(cluster_slopes, self.centroids.T.copy())
        rows = np.repeat(np.arange(len(topics)), np.diff(X.indptr))
        slopes = slopes / _compute_row_norms(topics)
        values = X.data * multiply_row_pairs(slopes, rows, self.embedding, X.indices)
        return sparse.csr_array((values, self.terms[X.indices], X.indptr), vectors.shape)

    def _compute_similarities(self, topics: Array) -> Array:
        return np.maximum(multiply_dense(topics, self.centroids), 0)


def _compute_singular_vectors(X: sparse.csr_array, count: int, rng: Generator) -> Array:
    """Return `count` leading right singular vectors, by subspace iteration (Halko et al. 2011)."""
    left = rng.standard_normal((X.shape[0], count), np.float32)
    for _ in range(TUNING.iteration_count):
        left = _whiten_columns(multiply_sparse(X, multiply_sparse(X, left, transpose=True)))
    return _whiten_columns(multiply_sparse(X, left, transpose=True))


def _whiten_columns(A: Array) -> Array:
    """Return an orthonormal basis of the column space of `A`."""
    variances, axes = _compute_principal_axes(A)
    return A @ (axes / np.sqrt(variances))


def _compute_principal_axes(A: Array) -> tuple[Array, Array]:
    """Return the non-negligible eigenvalues of `A.T @ A`, descending, and their eigenvectors."""
    variances, axes = np.linalg.eigh(np.matmul(A.T, A, dtype=float))
    indices = np.flatnonzero(variances > 1e-10 * variances.max(initial=_EPSILON))[::-1]
    return variances[indices].astype("f"), axes[:, indices].astype("f")


def _fit_kmeans(points: Array, rng: Generator) -> Array:
    """Return the centroids of spherical k-means, one per column."""
    row_count, cluster_count = len(points), min(TUNING.max_clusters, len(points) // 10 + 1)
    centroids = points[rng.choice(row_count, cluster_count, replace=False)]
    for _ in range(TUNING.iteration_count):
        indices = (points @ centroids.T).argmax(axis=1), np.arange(row_count)
        members = sparse.csr_array((np.ones(row_count, "f"), indices), (cluster_count, row_count))
        centroids = _normalize_rows(members @ points)
    return centroids.T.copy()


def _compute_row_norms(A: Array) -> Array:
    return np.sqrt(np.square(A).sum(axis=1, keepdims=True)) + _EPSILON


def _normalize_rows(A: Array) -> Array:
    return A / _compute_row_norms(A)
