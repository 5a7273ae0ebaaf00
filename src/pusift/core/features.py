"""The kind of feature that each column of a matrix holds.

A featurizer declares its columns as blocks. Methods receive them as `column_kinds`, an array with
one `FeatureKind` per column, which is sliced together with the columns. A matrix is stored as CSR
if any block holds counts, and dense otherwise.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pusift.core.matrix import Array, Matrix, is_sparse
from pusift.errors import CannotFit


class FeatureKind(IntEnum):
    """Determines the preprocessing of a column, and its distribution in naive Bayes."""

    COUNTS = 0
    NUMERIC = 1
    EMBEDDING = 2


class FeatureBlock(NamedTuple):
    """Adjacent columns of one kind."""

    kind: FeatureKind
    column_count: int


def expand_blocks(blocks: Sequence[FeatureBlock]) -> Array:
    """Return the `column_kinds` of a matrix that consists of `blocks`."""
    kinds, column_counts = zip(*blocks, strict=True)
    return np.repeat(np.array(kinds, np.int8), column_counts)


def infer_column_kinds(X: Matrix) -> Array:
    """Guess the `column_kinds` of a bare array: counts if it is sparse, else numeric."""
    return np.full(X.shape[1], FeatureKind.COUNTS if is_sparse(X) else FeatureKind.NUMERIC, np.int8)


def are_counts(column_kinds: Array) -> bool:
    """Return whether all columns are counts. Raises `CannotFit` if only some are."""
    is_count = column_kinds == FeatureKind.COUNTS
    if is_count.any() != is_count.all() and len(is_count):
        raise CannotFit("the method does not support counts mixed with other kinds of feature")
    return bool(is_count.all())
