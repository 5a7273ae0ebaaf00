"""The in-memory representation of a series, and its alignment to a regular time grid."""

from dataclasses import dataclass

import numpy as np

from pusift.core.matrix import Array


@dataclass(frozen=True)
class Series:
    id: str
    channels: dict[str, Array]
    """By name, one value per time step, NaN if missing. A univariate series has the name ""."""
    labels: list[str]
    step_labels: Array | None = None
    """The label or None of each time step. Set only if the label changes within the series."""

    def slice_window(self, start: int, stop: int) -> "Series":
        channels = {name: values[start:stop] for name, values in self.channels.items()}
        by_step = self.step_labels
        labels = self.labels if by_step is None else list_distinct_labels(by_step[start:stop])
        return Series(f"{self.id}[{start}:{stop}]", channels, labels)


@dataclass(frozen=True)
class Example:
    """One row of the data set: a complete series, or a window of one."""

    series: Series
    role: str
    file: str
    parent: Series
    """The complete series."""
    relative_end: float = 1.0
    """The end of the window, as a fraction of the length of `parent`."""


def list_distinct_labels(labels: Array) -> list[str]:
    return sorted(set(labels) - {None})


def align_to_steps(values: Array, steps: Array, fill_value: float | None = np.nan) -> Array:
    """Return an array with `values` at the indices `steps`, and `fill_value` elsewhere."""
    aligned = np.full(steps[-1] + 1, fill_value, values.dtype)
    aligned[steps] = values
    return aligned
