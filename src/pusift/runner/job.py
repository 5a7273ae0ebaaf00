"""The argument of a job script's `main`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

P = TypeVar("P")


@dataclass(frozen=True)
class Job(Generic[P]):
    parameters: P
    """An instance of the script's `Parameters` class, or None if it has none."""
    user_files: list[str]
    """The keys of the job spec's `input_digests`."""
    wildcards: dict[str, str]
    inputs: dict[str, list[Path]]
    outputs: dict[str, Path]
    """Temporary paths of files or directories, which are renamed if `main` returns."""
    threads: int

    def get_input(self, name: str) -> Path:
        """Return the only file of the input `name`."""
        (path,) = self.inputs[name]
        return path
