"""Logistic regression with soft targets, by dual coordinate ascent (Shalev-Shwartz and Zhang 2013).

The objective is ½‖w‖² + Σ cost × cross-entropy. As in the SVM, the bias is the weight of a constant
feature, and the dual variables persist between fits, which warm-starts the next fold.
"""

import numpy as np
from scipy import sparse

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array, CsrArrays, Matrix, is_sparse
from pusift.learn.products import (
    add_row,
    add_values,
    multiply_row,
    multiply_rows,
    prefetch_rows,
    sum_rows,
)

_MAX_EPOCHS = 200
_Problem = tuple[CsrArrays, Array, Array, Array, Array]
"""The sparse block, the dense block, and each row's squared norm, target and cost."""


class LogisticSolver:
    """A solver for the columns of `X`, followed by the dense `extra_columns`.

    `sparse_block` may be replaced between fits by a matrix of the same shape.
    """

    def __init__(self, X: Matrix, extra_columns: Array | None = None, tolerance: float = 0.01):
        row_count, self._tolerance = X.shape[0], tolerance
        self.sparse_block = X if is_sparse(X) else sparse.csr_array((row_count, 0), dtype="f")
        blocks = [block for block in (X, extra_columns) if isinstance(block, np.ndarray)]
        self._dense = np.ascontiguousarray(np.hstack([*blocks, np.ones((row_count, 1))], dtype="f"))
        self._alpha = np.zeros(row_count)

    def fit(self, targets: Array, costs: Array) -> tuple[Array, float]:
        """Return the weights and the bias. Rows with a cost of 0 are excluded."""
        X, dense, rng = self.sparse_block, self._dense, np.random.default_rng(0)
        targets, costs = targets.astype(float), costs.astype(float)
        alpha = self._alpha = self._alpha.clip(costs * (targets - 1), costs * targets)
        rows, squared_norms = np.flatnonzero(costs), _compute_squared_norms(X.data, X.indptr, dense)
        sparse_weights = self._sparse_weights = sum_rows(X, rows, alpha[rows])
        dense_weights = self._dense_weights = np.einsum("i,ij->j", alpha.astype("f"), dense)
        problem = (X.data, X.indices, X.indptr), dense, squared_norms, targets, costs
        for _ in range(_MAX_EPOCHS):
            delta = _run_epoch(problem, alpha, sparse_weights, dense_weights, rng.permutation(rows))
            if delta <= self._tolerance * np.abs(alpha).sum():
                break
        return np.concatenate([sparse_weights, dense_weights[:-1]]), float(dense_weights[-1])

    def compute_scores(self) -> Array:
        """Return the log-odds of every row under the last fit."""
        dense_scores = np.einsum("ij,j->i", self._dense, self._dense_weights)
        return multiply_rows(self.sparse_block, self._sparse_weights) + dense_scores


@compile_kernel
def _compute_squared_norms(data: Array, indptr: Array, dense: Array) -> Array:
    squared_norms = np.empty(len(dense))
    for row in range(len(dense)):
        values = data[indptr[row] : indptr[row + 1]]
        squared_norms[row] = np.dot(values, values) + np.dot(dense[row], dense[row])
    return squared_norms


@compile_kernel
def _run_epoch(
    problem: _Problem, alpha: Array, sparse_weights: Array, dense_weights: Array, rows: Array
) -> float:
    """Update `alpha` and the weights in place, and return the L1 norm of the change in `alpha`."""
    X, dense, squared_norms, targets, costs = problem
    delta = 0.0
    for index, row in enumerate(rows):
        prefetch_rows(X, rows, index)
        values = dense[row]
        score = multiply_row(X, row, sparse_weights) + np.dot(values, dense_weights)
        offset, scale = score - alpha[row] * squared_norms[row], costs[row] * squared_norms[row]
        step = costs[row] * _solve_residual(offset, scale, targets[row]) - alpha[row]
        alpha[row] += step
        delta += abs(step)
        add_row(X, row, step, sparse_weights)
        add_values(np.float32(step), values, dense_weights)
    return delta


@compile_kernel
def _solve_residual(offset: float, scale: float, target: float) -> float:
    """Return target - σ(z) at the z that solves z = offset + scale × (target - σ(z))."""
    # Newton's method cannot overshoot from the feasible point nearest to the inflection of σ.
    z = min(max(0.0, offset + scale * (target - 1)), offset + scale * target)
    for _ in range(50):
        p = 1 / (1 + np.exp(-z))
        step = (offset + scale * (target - p) - z) / (1 + scale * p * (1 - p))
        z += step
        if abs(step) < 1e-3:
            break
    return target - p - step * p * (1 - p)
