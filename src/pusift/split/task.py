"""The rows of a task, and their true labels."""

from dataclasses import dataclass
from pathlib import Path

from pusift.core.matrix import Array
from pusift.core.storage import read_arrays


@dataclass(frozen=True)
class TaskIndices:
    """Row indices into the data set. It holds no label that is hidden from learners."""

    train: Array
    is_labeled: Array
    """For each of `train`, whether it is in P."""
    test: Array


@dataclass(frozen=True)
class GroundTruth:
    """The true labels, which only scoring and the supervised oracle may read."""

    test: Array
    train: Array | None = None
    """None in a real PU problem."""

    @classmethod
    def from_file(cls, path: Path) -> "GroundTruth":
        return cls(**read_arrays(path))
