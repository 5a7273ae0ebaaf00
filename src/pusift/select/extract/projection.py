"""Code common to the extractors: preprocessing, size limits and result types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pusift.core.matrix import Array, Matrix
from pusift.errors import CannotFit
from pusift.learn.preprocessing import Preprocessor
from pusift.select.algebra import compute_moments
from pusift.select.scaling import IdentityScaler, fit_scaler
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import ExtractorSettings

_MAX_OUTPUT_VALUES = 50_000_000
"""The limit on components × training rows."""
_MAX_WEIGHTS = 100_000_000
"""The limit on components × input features."""
_BLOCK_SIZE = 4096


@dataclass(frozen=True, eq=False)
class Axes:
    """The affine map X @ `weights` − `offset`."""

    weights: Array
    """Of shape (features, components)."""
    offset: Array
    """The mean of the training rows, multiplied by `weights`."""
    variance_ratios: Array
    """Each component's fraction of the total variance (PCA) or between-class variance (LDA)."""

    @classmethod
    def from_weights(cls, weights: Array, mean: Array, variance_ratios: Array) -> Axes:
        """Center the axes on `mean`, and flip each so that its largest weight is positive."""
        weights = weights * np.where(weights.max(axis=0) < -weights.min(axis=0), -1, 1)
        return cls(weights, mean @ weights, variance_ratios)

    def take_components(self, count: int) -> Axes:
        """Return the first `count` axes."""
        weights = np.ascontiguousarray(self.weights[:, :count])
        return Axes(weights, self.offset[:count], self.variance_ratios[:count])

    def transform(self, X: Matrix) -> Array:
        return X @ self.weights - self.offset


class Extraction:
    """A `Projection` that applies `common_steps`, then a final step that depends on the size.

    `sizes` maps each requested size to a component count. `build_step` is called once per distinct
    count, and returns the final step.
    """

    def __init__(
        self,
        common_steps: Sequence[Preprocessor],
        sizes: Mapping[int | None, int],
        build_step: Callable[[int], Preprocessor],
    ) -> None:
        steps = {count: build_step(count) for count in set(sizes.values())}
        self.common_steps = common_steps
        self.final_steps = {size: steps[count] for size, count in sizes.items()}

    def transform(self, X: Matrix, size: int | None) -> Array:
        blocks = []
        for start in range(0, max(X.shape[0], 1), _BLOCK_SIZE):
            block = X[start : start + _BLOCK_SIZE]
            for step in (*self.common_steps, self.final_steps[size]):
                block = step.transform(block)
            blocks.append(block)
        return np.vstack(blocks)


def draw_scaled_sample(
    training: TrainingSet, settings: ExtractorSettings, seed: int, balanced: bool = False
) -> tuple[Preprocessor, TrainingSet]:
    """Return a scaler fitted on all rows, and a scaled sample of at most `max_rows` of them."""
    scaler = fit_scaler(training) if settings.scale else IdentityScaler()
    sample = training.subsample_rows(settings.max_rows, seed, balanced)
    X = scaler.transform(sample.X)
    if not compute_moments(X)[1].any():
        raise CannotFit(f"every feature is constant over the {len(sample.y):,} sample(s)")
    return scaler, TrainingSet(X, sample.y, sample.names, sample.sizes, sample.column_kinds)


def limit_sizes(
    training: TrainingSet, input_count: int, max_components: int | None = None
) -> dict[int | None, int]:
    """Map each requested size to a component count within the memory limits.

    `max_components` defaults to `input_count`, the number of input features.
    """
    memory_limit = min(_MAX_OUTPUT_VALUES // len(training.y), _MAX_WEIGHTS // input_count)
    limit = max(min(max_components or input_count, memory_limit), 1)
    return {size: min(size or limit, limit) for size in training.sizes}
