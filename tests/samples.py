"""Synthetic PU samples for the tests of the learners."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from studies import generate_documents

from pusift.core.matrix import to_count_matrix
from pusift.learn.sample import Sample


def make_text_sample(labeled_count=60, seed=0):
    """Return the term counts of 300 documents, of which the first 150 are positive."""
    texts = [text for text, _ in generate_documents(count_per_topic=150, seed=seed)]
    X = to_count_matrix(CountVectorizer(max_features=150).fit_transform(texts))
    return Sample(X, np.arange(len(texts)) < labeled_count)


def make_scar_sample(kind, seed=0, row_count=1500):
    """Return a sample and its true labels, with 25% positives and a label frequency of 0.4."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(row_count) < 0.25
    if kind == "counts":
        rates = 0.08 + 0.5 * y_true[:, None] * (np.arange(200) < 30)
        X = sparse.csr_array(rng.poisson(rates).astype(np.float32))
    else:
        X = (rng.normal(size=(row_count, 8)) + 1.7 * y_true[:, None]) * np.geomspace(1e-3, 1e4, 8)
    return Sample(X, y_true & (rng.random(row_count) < 0.4)), y_true
