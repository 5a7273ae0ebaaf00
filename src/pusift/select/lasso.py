"""Ranking by the penalty at which each feature enters the LASSO path.

The path is computed exactly, by least angle regression (Efron et al. 2004). scikit-learn's
`lars_path` does not accept sparse matrices.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import cho_solve, qr_delete, solve_triangular

from pusift.core.matrix import Array
from pusift.select.algebra import CenteredMatrix
from pusift.select.scaling import scale_features
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import LassoSettings

_TOLERANCE = 1e-9
_MAX_STEPS_PER_ENTRY = 10


def score_lasso(training: TrainingSet, settings: LassoSettings, seed: int) -> Array:
    """Return each feature's entry penalty: the one-vs-rest maximum if there are over 2 classes."""
    sample = training.subsample_rows(settings.max_rows, seed, balanced=True)
    A = CenteredMatrix(scale_features(sample)[:, training.tie_order])
    targets = sample.y_one_hot.T[1:] if sample.y_one_hot.shape[1] == 2 else sample.y_one_hot.T
    penalties = [_compute_entry_penalties(A, target, settings.entries) for target in targets]
    return np.max(penalties, axis=0)[np.argsort(training.tie_order)] / A.row_count


def _compute_entry_penalties(A: CenteredMatrix, target: Array, max_entries: int) -> Array:
    """Return the entry penalties of the first `max_entries` features on the path.

    Each other feature gets its absolute covariance with the final residual, which measures how
    close it is to entering.
    """
    covariance = A.multiply_transposed(target)
    penalty = max_penalty = np.abs(covariance).max()
    entry_penalties, is_eligible = np.zeros(A.column_count), A.variance > 0
    active = _ActiveSet(A)
    for _ in range(_MAX_STEPS_PER_ENTRY * max_entries):
        if penalty <= _TOLERANCE * max_penalty or np.count_nonzero(entry_penalties) == max_entries:
            break
        direction, slope = active.compute_direction(np.sign(covariance))
        # A feature enters when its covariance reaches +penalty or -penalty.
        gaps = np.maximum([penalty - covariance, penalty + covariance], 0)
        rates = np.array([1 - slope, 1 + slope])
        entry_steps = _compute_steps(gaps, rates, is_eligible & (rates > _TOLERANCE)).min(axis=0)
        exit_steps = _compute_steps(-active.weights, direction, active.weights * direction < 0)
        step = min(entry_steps.min(), exit_steps.min(initial=np.inf), penalty)
        active.weights += step * direction
        covariance -= step * slope
        penalty -= step
        if step == entry_steps.min():
            column = int(entry_steps.argmin())
            is_eligible[column] = False
            if active.add_column(column):
                entry_penalties[column] = max(entry_penalties[column], penalty)
        elif penalty > 0:
            is_eligible[active.pop_column(int(exit_steps.argmin()))] = True
    return np.where(entry_penalties > 0, entry_penalties, np.minimum(np.abs(covariance), penalty))


def _compute_steps(gaps: Array, rates: Array, is_reachable: Array) -> Array:
    """Return the step lengths `gaps / rates` where `is_reachable`, and infinity elsewhere."""
    return np.divide(gaps, rates, out=np.full(gaps.shape, np.inf), where=is_reachable)


class _ActiveSet:
    """The columns of `A` in the model, with the Cholesky factor of their scatter matrix."""

    def __init__(self, A: CenteredMatrix) -> None:
        self.A, self.weights, self.factor = A, np.empty(0), np.empty((0, 0))
        self.columns: list[int] = []

    def compute_direction(self, signs: Array) -> tuple[Array, Array]:
        """Return the increase in weights and decrease in covariances per unit penalty decrease."""
        direction = cho_solve((self.factor, False), signs[self.columns], check_finite=False)
        return direction, self._multiply_scatter(self.columns, direction)

    def add_column(self, column: int) -> bool:
        """Add `column` and return True, unless it is linearly dependent on the active columns."""
        scatter = self._multiply_scatter([column], np.ones(1))
        projection = solve_triangular(self.factor, scatter[self.columns], "T", check_finite=False)
        residual = scatter[column] - projection @ projection
        if residual <= _TOLERANCE * scatter[column]:
            return False
        self.factor = np.pad(self.factor, (0, 1))
        self.factor[:, -1] = *projection, np.sqrt(residual)
        self.weights = np.append(self.weights, 0.0)
        self.columns.append(column)
        return True

    def pop_column(self, index: int) -> int:
        """Remove and return `columns[index]`."""
        self.factor = qr_delete(np.eye(len(self.factor)), self.factor, index, which="col")[1][:-1]
        self.weights = np.delete(self.weights, index)
        return self.columns.pop(index)

    def _multiply_scatter(self, columns: list[int], values: Array) -> Array:
        """Return Aᵀ @ A[:, `columns`] @ `values`."""
        weights = np.zeros(self.A.column_count)
        weights[columns] = values
        return self.A.multiply_transposed(self.A.multiply_by(weights))
