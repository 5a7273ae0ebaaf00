"""A linear SVM with the hinge loss, by dual coordinate descent (Hsieh et al., ICML 2008).

As in LIBLINEAR, the bias is the weight of a constant feature. The dual variables persist between
fits, so a refit after a few rows are added costs a few epochs over the rows near the margin.
"""

from typing import NamedTuple

import numpy as np

from pusift.core.jit import compile_inline, compile_kernel
from pusift.core.matrix import Array, CsrArrays, Matrix, to_csr
from pusift.learn.products import add_row, multiply_row, multiply_rows, prefetch_rows
from pusift.learn.sample import LinearModel, Sample

_MAX_VISITS_PER_ROW = 2000
"""The mean number of visits per row after which a fit stops, converged or not."""
_INITIAL_TOLERANCE = 0.8
"""The tolerance of the first descent, which makes most of the progress before the first check."""
_NEAR_SLACK = 0.3
"""Rows with more slack than this rarely violate the KKT conditions, so they are checked last."""
_OVER_RELAXATION = 1.2
"""The factor on each exact step, since updates of other rows soon cancel part of it."""
_BIAS_DAMPING = 0.1
"""The fraction of a step that is applied to the bias immediately.

Every row has the constant feature, so undamped steps would cancel each other. The remainder is
applied between epochs, as in the method of multipliers, and the optimum is unchanged.
"""
_VIOLATION_RATE = 0.05
"""Times the tolerance, the fraction of active rows that may violate it: 1 in 200 at 0.1.

Among a million rows some always do, long after the model has converged.
"""
_MAX_CLASS_RATIO = 4
"""Caps the active row count at this multiple of the minority class, or all of it could violate."""
_VIOLATIONS_PER_BATCH = 8
"""Smaller batches miss too many violations, and I-SVM then moves too many rows of Q to RN."""


class _Dual(NamedTuple):
    X: CsrArrays
    step_sizes: Array
    signs: Array
    costs: Array
    alpha: Array
    slack: Array
    """The slack of each row's KKT condition when it was last visited. Negative if violated."""
    weights: Array
    """The last element is the bias."""


class Svm:
    """A warm-starting solver for `sample.vectors`.

    `signs` is +1, -1, or 0 for an excluded row. `cost` is C, as a scalar or per row.
    """

    def __init__(self, sample: Sample, signs: Array, cost: float | Array, tolerance: float) -> None:
        self._preprocessor, self._tolerance = sample.preprocessor, tolerance
        self._X, step_sizes = sample.compute_once(_prepare_rows)
        self._dual = _Dual(
            X=(self._X.data, self._X.indices, self._X.indptr),
            step_sizes=step_sizes,
            signs=np.array(signs, dtype=np.float64),
            costs=np.full(len(signs), cost, dtype=np.float64),
            alpha=np.zeros(len(signs)),
            slack=np.full(len(signs), -1.0),
            weights=np.zeros(self._X.shape[1] + 1, np.float32),
        )

    def add_negatives(self, rows: Array) -> None:
        self._dual.signs[rows] = -1

    def solve(self) -> LinearModel:
        _solve_dual(self._dual, self._tolerance)
        weights = self._dual.weights.astype(float)
        return LinearModel(weights[:-1], float(weights[-1]), self._preprocessor)

    def score_rows(self, model: LinearModel, rows: Array) -> Array:
        """Return the scores of `model` for the sample's `rows`, in the solver's precision."""
        return multiply_rows(self._X, model.weights, rows) + model.bias


def _prepare_rows(sample: Sample) -> tuple[Matrix, Array]:
    """Return `sample.vectors` as CSR, and the step size of each row."""
    X = to_csr(sample.vectors)
    return X, _compute_step_sizes(X.data, X.indptr)


@compile_kernel
def _compute_step_sizes(data: Array, indptr: Array) -> Array:
    step_sizes = np.empty(len(indptr) - 1)
    for row in range(len(step_sizes)):
        squared_norm = _BIAS_DAMPING  # the term of the constant feature
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            squared_norm += data[k] * data[k]
        step_sizes[row] = _OVER_RELAXATION / squared_norm
    return step_sizes


@compile_kernel
def _solve_dual(dual: _Dual, tolerance: float) -> None:
    """Alternate between descent on the active set and KKT checks of the other rows."""
    rows: Array = np.flatnonzero(dual.signs * dual.costs).astype(np.uint32)
    buffer, rng_state = np.empty_like(rows), np.uint64(1)
    minority_count: int = min((dual.signs > 0).sum(), (dual.signs < 0).sum())
    undamped_bias = np.sum(dual.alpha * dual.signs)
    target = max(tolerance, _INITIAL_TOLERANCE)  # the tolerance of the current descent
    epoch, remaining_visits = 0, _MAX_VISITS_PER_ROW * len(rows)
    while remaining_visits > 0:
        active_count = _select_rows(dual, rows, -np.inf, tolerance / 2, buffer)
        checked_bias = dual.weights[-1]
        remaining_visits -= len(rows)
        while True:
            epoch += 1
            remaining_visits -= 1 + active_count
            rng_state = _shuffle_rows(buffer[:active_count], rng_state)
            active_count, violations, step_sum = _run_epoch(
                dual, buffer[:active_count], tolerance, target
            )
            limit = int(
                min(active_count, _MAX_CLASS_RATIO * minority_count) * tolerance * _VIOLATION_RATE
            )
            undamped_bias += step_sum
            lag = undamped_bias - dual.weights[-1]
            dual.weights[-1] += _BIAS_DAMPING * lag
            # Inactive rows are not updated, so bound the change in bias between checks.
            is_lagging = abs(lag) > target and abs(dual.weights[-1] - checked_bias) < tolerance / 2
            if remaining_visits <= 0 or not (violations > limit or is_lagging):
                break

        is_unconverged = target > tolerance or abs(lag) > target
        near_rows = buffer[: _select_rows(dual, rows, tolerance / 2, _NEAR_SLACK, buffer)]
        if _check_kkt(dual, near_rows, tolerance, limit, epoch) or is_unconverged:
            far_rows = buffer[: _select_rows(dual, rows, _NEAR_SLACK, np.inf, buffer)]
            if _check_kkt(dual, far_rows, tolerance, limit, epoch) and not is_unconverged:
                break
        target = tolerance


@compile_inline
def _run_epoch(dual: _Dual, rows: Array, tolerance: float, target: float) -> tuple[int, int, float]:
    """Update each of `rows` once, and move those that remain active to the front of `rows`.

    Return their count, the number of rows that violated `target`, and the sum of the steps.
    """
    alpha, slack = dual.alpha, dual.slack
    active_count, violations, step_sum = 0, 0, 0.0
    for index, row in enumerate(rows):
        prefetch_rows(dual.X, rows, index)
        gradient = _update_slack(dual, row)
        rows[np.uint64(active_count)] = row
        active_count += slack[row] < tolerance / 2
        if slack[row] < -tolerance / 5:
            violations += slack[row] < -target / 2
            new_alpha = min(max(alpha[row] - gradient * dual.step_sizes[row], 0.0), dual.costs[row])
            step = (new_alpha - alpha[row]) * dual.signs[row]
            alpha[row], slack[row] = new_alpha, 0
            add_row(dual.X, row, np.float32(step), dual.weights)
            dual.weights[-1] += _BIAS_DAMPING * step
            step_sum += step
    return active_count, violations, step_sum


@compile_inline
def _check_kkt(dual: _Dual, rows: Array, tolerance: float, limit: int, epoch: int) -> bool:
    """Update the slack of `rows`, and return whether at most `limit` of them violate `tolerance`.

    Rows are checked in strided batches, starting at one that depends on `epoch`. The check passes
    as soon as the batches so far are within their proportion of `limit`.
    """
    violations, batch_count = 0, 1 + limit // _VIOLATIONS_PER_BATCH
    for checked_count in range(1, batch_count + 1):
        batch = rows[(epoch + checked_count) % batch_count :: batch_count]
        for index, row in enumerate(batch):
            prefetch_rows(dual.X, batch, index)
            _update_slack(dual, row)
            violations += dual.slack[row] < -tolerance / 2
        if violations * batch_count <= limit * checked_count:
            return True
    return False


# The next two functions are branch-free, because their branches would be unpredictable.
@compile_inline
def _update_slack(dual: _Dual, row: int) -> float:
    """Store the slack of `row`, and return its gradient."""
    gradient = dual.signs[row] * (multiply_row(dual.X, row, dual.weights) + dual.weights[-1]) - 1
    # The slack is the gradient at alpha = 0, its negation at alpha = C, and -|gradient| between.
    at_upper_bound = 1e9 * (dual.alpha[row] == dual.costs[row])
    at_lower_bound = 1e9 * (dual.alpha[row] == 0)
    dual.slack[row] = min(at_upper_bound + gradient, at_lower_bound - gradient)
    return gradient


@compile_inline
def _select_rows(dual: _Dual, rows: Array, lower: float, upper: float, buffer: Array) -> int:
    """Copy the `rows` with a slack in [`lower`, `upper`) to `buffer`, and return their count."""
    count = 0
    for row in rows:
        buffer[np.uint64(count)] = row
        count += (lower <= dual.slack[row]) & (dual.slack[row] < upper)
    return count


@compile_inline
def _shuffle_rows(rows: Array, state: np.uint64) -> np.uint64:
    """Shuffle `rows` by Fisher-Yates with Knuth's MMIX generator, and return its next `state`."""
    for i in range(len(rows) - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((state >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        rows[i], rows[j] = rows[j], rows[i]
    return state
