"""Application of a stored selection to a task's matrices, at a requested size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from pusift.core.features import FeatureKind
from pusift.core.hashing import digest_buffers
from pusift.core.matrix import Array, Matrix
from pusift.core.sparse import take_columns
from pusift.errors import CannotFit
from pusift.select.stored import Components, load_selection
from pusift.select.training import Ranking


@dataclass(frozen=True)
class Reduction:
    """The features of a cell: a subset of the task's columns, or extracted components."""

    size: int
    """The effective feature count, which may be less than the requested size."""
    digest: str
    """Equal for two reductions of one task that produce the same features."""
    source: Array | Components
    """The indices of the selected columns, or the stored components."""

    def apply(self, train: Matrix, test: Matrix) -> tuple[Matrix, Matrix]:
        """Return the reduced `train` and `test` matrices of the task."""
        if isinstance(self.source, Components):
            return self.source.read_components(self.size)
        return take_columns(train, self.source), take_columns(test, self.source)

    def reduce_column_kinds(self, column_kinds: Array) -> Array:
        """Return the kinds of the reduced columns, given the `column_kinds` of the task."""
        if isinstance(self.source, Components):
            return np.full(self.size, FeatureKind.NUMERIC, np.int8)
        return column_kinds[self.source]


def load_reductions(path: Path) -> Callable[[int | None], Reduction]:
    """Return a function from a size to a `Reduction`, which raises `CannotFit` if there is none."""
    return partial(_build_reduction, load_selection(path))


def _build_reduction(selection: Ranking | Components | CannotFit, size: int | None) -> Reduction:
    if isinstance(selection, CannotFit):
        raise selection
    if isinstance(selection, Components):
        size = selection.get_effective_size(size)
        return Reduction(size, selection.digests[str(size)], selection)
    columns = selection.get_columns(size).astype(np.int64)
    if not len(columns):
        raise CannotFit("the selector excluded every feature")
    return Reduction(len(columns), digest_buffers([columns]), columns)
