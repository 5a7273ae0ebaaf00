"""Histogram-based gradient-boosted trees for numeric features, with soft targets and row weights.

Trees are complete and stored in heap order (the children of node i are 2i + 1 and 2i + 2), so a
model is three arrays. A node without a split has an infinite threshold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from pusift.core.features import are_counts
from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array, to_dense
from pusift.errors import CannotFit
from pusift.learn.sample import Rows, Sample

_BIN_COUNT = 64
_LEARNING_RATE = 0.15
_L2_PENALTY = 3.0
"""The penalty on a leaf's value, for row weights with a mean of 1."""
_MIN_LEAF_SIZE = 3
_BATCH_SIZE = 256


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    columns: Array
    thresholds: Array
    """Of shape (trees, internal nodes), like `columns`. Greater values go to the right child."""
    values: Array
    """The value that each node, internal or leaf, would add to the score."""
    bias: float
    details: Mapping[str, Any] = field(default_factory=dict)

    def decision(self, rows: Rows) -> Array:
        return _sum_leaf_values(*self._validate_arrays(rows)) + self.bias

    def compute_contributions(self, rows: Rows) -> Array:
        """Attribute the change in value at each split to the split's column (Saabas's method)."""
        return _compute_contributions(*self._validate_arrays(rows))

    def _validate_arrays(self, rows: Rows) -> tuple[Array, Array, Array, Array]:
        """Return the kernels' arguments. They check no bounds, and the model may be from a file."""
        (tree_count, split_count), columns = self.columns.shape, self.columns
        if (
            self.thresholds.shape != columns.shape
            or self.values.shape != (tree_count, 2 * split_count + 1)
            or np.any((columns < 0) | (columns >= rows.X.shape[1]))
        ):
            raise ValueError(f"the tree arrays are invalid for X with {rows.X.shape[1]} columns")
        return np.ascontiguousarray(to_dense(rows.X), float), columns, self.thresholds, self.values


def average_models(models: Sequence[Any]) -> Any:
    """Merge boosted trees, or linear models with equal preprocessing, into their mean model."""
    bias = float(np.mean([model.bias for model in models]))
    if not isinstance(models[0], BoostedTrees):
        return replace(models[0], weights=np.mean([m.weights for m in models], axis=0), bias=bias)
    arrays = zip(*((m.columns, m.thresholds, m.values) for m in models), strict=True)
    columns, thresholds, values = map(np.vstack, arrays)
    return BoostedTrees(columns, thresholds, values / len(models), bias)


def fit_boosted_trees(
    sample: Sample, y: Array, weights: Array, rng: Generator, tree_count: int = 60, depth: int = 4
) -> BoostedTrees:
    """Minimize the cross-entropy with the soft targets `y` by Newton boosting.

    Each tree uses a random half of the columns, or at least 8. Rows of weight 0 are excluded.
    """
    if are_counts(sample.column_kinds):
        raise CannotFit("base: trees does not support counts. Use base: linear, or an extractor")
    X, y, weights = (array[weights > 0] for array in (sample.X, y, weights))
    edges, weights = _compute_bin_edges(X), weights / weights.mean()
    bins = np.array([np.searchsorted(*pair) for pair in zip(edges, X.T, strict=True)], np.uint8)
    bias = float(logit((np.sum(weights * y) + 0.5) / (len(X) + 1)))
    scores = np.full(len(X), bias)
    columns, split_bins = np.zeros((2, tree_count, 2**depth - 1), np.int32)
    values = np.zeros((tree_count, 2 ** (depth + 1) - 1))
    for i, tree in enumerate(zip(columns, split_bins, values, strict=True)):
        p = expit(scores)
        candidates = rng.permutation(X.shape[1])[: max(X.shape[1] // 2, 8)]
        leaves = _grow_tree(bins, candidates, weights * (y - p), weights * p * (1 - p), tree)
        scores += _LEARNING_RATE * values[i, leaves]
    return BoostedTrees(columns, edges[columns, split_bins], _LEARNING_RATE * values, bias)


def _compute_bin_edges(X: Array) -> Array:
    """Return each column's upper bin edges, which are midpoints of adjacent distinct values."""
    edges = np.full((X.shape[1], _BIN_COUNT), np.inf)
    for column_edges, column in zip(edges, np.sort(X.T), strict=True):
        distinct = np.unique(column)
        quantiles = column[len(X) * np.arange(1, _BIN_COUNT) // _BIN_COUNT]
        maxima = distinct if len(distinct) <= _BIN_COUNT else quantiles
        indices = np.unique(np.searchsorted(distinct, maxima[maxima < distinct[-1]]))
        column_edges[: len(indices)] = distinct[indices] / 2 + distinct[indices + 1] / 2
    return edges


@compile_kernel
def _grow_tree(
    bins: Array, candidates: Array, residuals: Array, hessians: Array, tree: tuple[Array, ...]
) -> Array:
    """Fill `tree` level by level, splitting on the `candidates` columns. Return each row's leaf."""
    columns, split_bins, values = tree
    nodes = np.zeros(len(residuals), np.uint32)
    split_bins[:] = _BIN_COUNT - 1
    values[0] = residuals.sum() / (hessians.sum() + _L2_PENALTY)
    start = 0  # the first node of the current level
    while start < len(columns):
        gains = np.full(2 * start + 1, 1e-9)
        for parent in range(start, 2 * start + 1):
            values[2 * parent + 1 : 2 * parent + 3] = values[parent]
        for column in candidates:
            histograms = np.zeros((2 * start + 1, _BIN_COUNT, 3))
            for row, bin_index in enumerate(bins[column]):
                histograms[nodes[row], bin_index, 0] += residuals[row]
                histograms[nodes[row], bin_index, 1] += hessians[row]
                histograms[nodes[row], bin_index, 2] += 1
            for parent in range(start, 2 * start + 1):
                gain, split_bin, left, right = _find_best_split(histograms[parent])
                if gain > gains[parent]:
                    gains[parent], columns[parent], split_bins[parent] = gain, column, split_bin
                    values[2 * parent + 1], values[2 * parent + 2] = left, right
        for row, node in enumerate(nodes):
            nodes[row] = 2 * node + 1 + (bins[columns[node], row] > split_bins[node])
        start = 2 * start + 1
    return nodes


@compile_kernel
def _find_best_split(histogram: Array) -> tuple[float, int, float, float]:
    """Return the gain, the last bin of the left child, and the values of both children.

    The columns of `histogram` are the residual sum g, the Hessian sum h and the row count n.
    """
    total_g, total_h, total_n = histogram[:, 0].sum(), histogram[:, 1].sum(), histogram[:, 2].sum()
    g = h = n = 0.0
    best_split = (0.0, 0, 0.0, 0.0)
    for i in range(_BIN_COUNT - 1):
        g, h, n = g + histogram[i, 0], h + histogram[i, 1], n + histogram[i, 2]
        if histogram[i, 2] and min(n, total_n - n) >= _MIN_LEAF_SIZE:
            left, right = g / (h + _L2_PENALTY), (total_g - g) / (total_h - h + _L2_PENALTY)
            gain = g * left + (total_g - g) * right - total_g**2 / (total_h + _L2_PENALTY)
            if gain > best_split[0]:
                best_split = (gain, i, left, right)
    return best_split


@compile_kernel
def _sum_leaf_values(X: Array, columns: Array, thresholds: Array, values: Array) -> Array:
    scores, depth = np.zeros(len(X)), int(np.log2(columns.shape[1] + 1))
    # A batch of rows descends one level at a time, so consecutive steps are independent.
    for start in range(0, len(X), _BATCH_SIZE):
        batch, totals = X[start : start + _BATCH_SIZE], scores[start : start + _BATCH_SIZE]
        nodes = np.zeros(len(batch), np.uint32)
        for tree in range(len(columns)):
            column, threshold = columns[tree], thresholds[tree]
            for _ in range(depth):
                for i, node in enumerate(nodes):
                    nodes[i] = 2 * node + 1 + (batch[i, np.uint32(column[node])] > threshold[node])
            for i, node in enumerate(nodes):
                totals[i] += values[tree, node]
                nodes[i] = 0
    return scores


@compile_kernel
def _compute_contributions(X: Array, columns: Array, thresholds: Array, values: Array) -> Array:
    contributions = np.zeros(X.shape)
    for row in range(len(X)):
        for tree in range(len(columns)):
            node = 0
            while node < columns.shape[1]:
                column = columns[tree, node]
                child = 2 * node + 1 + (X[row, column] > thresholds[tree, node])
                contributions[row, column] += values[tree, child] - values[tree, node]
                node = child
    return contributions
