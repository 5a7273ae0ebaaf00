"""Term strength: Pr[a term occurs in a document | it occurs in a related document]."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from pusift.core.features import are_counts
from pusift.core.matrix import Array, Matrix, is_sparse
from pusift.select.scaling import scale_features
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import TermStrengthSettings

_BLOCK_SIZE = 500


def score_term_strength(training: TrainingSet, settings: TermStrengthSettings, seed: int) -> Array:
    """Return each feature's term strength. A numeric feature occurs where it exceeds its mean."""
    sample = training.subsample_rows(settings.max_rows, seed)
    vectors = scale_features(sample)
    occurs = sparse.csr_array(sample.X != 0 if are_counts(sample.column_kinds) else vectors > 0)
    pairs = _find_nearest_pairs(vectors, max(round(settings.related * len(sample.y) / 2), 1))
    cooccurrences, occurrences = np.zeros((2, vectors.shape[1]))
    for start in range(0, len(pairs), _BLOCK_SIZE):
        first, second = (occurs[rows] for rows in pairs[start : start + _BLOCK_SIZE].T)
        cooccurrences += 2 * (first * second).sum(axis=0)
        occurrences += first.sum(axis=0) + second.sum(axis=0)
    return cooccurrences / np.maximum(occurrences, 1)


def _find_nearest_pairs(vectors: Matrix, max_pairs: int) -> Array:
    """Return up to `max_pairs` pairs of row indices with the highest positive cosine similarity."""
    norms = np.sqrt((vectors * vectors).sum(axis=1))
    norms[norms == 0] = 1
    pairs, cosines, threshold = np.empty((0, 2), int), np.empty(0), 0.0
    for start in range(0, len(norms), _BLOCK_SIZE):
        rows = slice(start, start + _BLOCK_SIZE)
        block = vectors[rows] @ vectors[start:].T
        block = (block.toarray() if is_sparse(block) else block) / norms[rows, None] / norms[start:]
        is_near = np.triu(block > threshold, 1)
        pairs, cosines = np.r_[pairs, np.argwhere(is_near) + start], np.r_[cosines, block[is_near]]
        if len(cosines) > max_pairs:
            top = np.argpartition(cosines, -max_pairs)[-max_pairs:]
            pairs, cosines, threshold = pairs[top], cosines[top], cosines[top].min()
    return pairs
