"""The input of the function that builds a data set's report section."""

from pathlib import Path
from typing import Any, NamedTuple


class DatasetResults(NamedTuple):
    name: str
    settings: Any
    """The data set's entry in the study file."""
    directory: Path
    """The reader's output directory."""
    folds: dict[Path, dict[str, Any]]
    """For each task, the directory of its main fold, and its keys as in the score table."""
