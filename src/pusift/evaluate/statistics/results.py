"""The scores of a study, as grids of shape (runs, selectors, sizes, learners).

A run is one split and seed of a task. The runs of a task sample the same documents, so they are
averaged first, and only tasks count as independent samples.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.evaluate.statistics.intervals import (
    compute_f1_interval,
    compute_mean_interval,
    compute_nanmean,
)

GridView: TypeAlias = Callable[[Array], Array]
"""A function that selects or averages the cells of a grid, and keeps the runs as axis 0."""

_RUN_KEYS = ("dataset", "task", "split", "seed")
_RUN_COLUMNS = (
    *("unlabeled", "hidden", "estimated_share"),
    *("everything_positive", "u_as_negative", "all_labels"),
)
_CELL_COLUMNS = (
    *("f1", "precision", "recall", "tp", "fp", "fn", "size", "rn_size", "rn_purity"),
    *("estimated", "estimated_f1", "estimated_precision", "estimated_recall", "lee_liu"),
)


@dataclass(frozen=True)
class StudyDesign:
    """The levels of each factor that a study compares, and their display labels."""

    selectors: Sequence[str]
    selector_labels: Sequence[str]
    selector_noun: str
    sizes: Sequence[str]
    """The requested numbers of features, in ascending order."""
    learners: Sequence[str]
    learner_labels: Sequence[str]
    step_labels: Sequence[Sequence[str]]
    """For each learner, the labels of its step 1 and step 2 techniques, or one label if direct."""
    figure_numbers: Mapping[str, int]
    """The figure number in Kaboutari et al. of each learner that they evaluated."""
    source_digests: Mapping[str, str]
    """The source digest of each data set. Equal topics of one source count as one task."""

    @property
    def size_labels(self) -> list[str]:
        return [size if size == "all" else f"{int(size):,}" for size in self.sizes]


@dataclass(frozen=True)
class Results:
    """The scores of a set of runs, which either all have a test set or all lack one."""

    design: StudyDesign
    is_estimated: bool
    """Whether the scores are estimated from held-out P and U, because there is no test set."""
    runs: Mapping[str, Array]
    """The columns of the task table, and `task_id`, which identifies the independent task."""
    cells: Mapping[str, Array]
    """A grid for each numeric column of the score table, with NaN for missing values."""

    @property
    def metric(self) -> str:
        return "estimated F1" if self.is_estimated else "F1"

    @property
    def failure_note(self) -> str:
        """A sentence to append to captions if any fit failed, else an empty string."""
        return " Failed fits count as 0." if self.is_failed.any() else ""

    def format_stem(self, stem: str) -> str:
        """Return the file `stem` of a figure or table, with a prefix if scores are estimated."""
        return f"estimated-{stem}" if self.is_estimated else stem

    def format_title(self, title: str) -> str:
        return f"{title} (estimates)" if self.is_estimated else title

    @cached_property
    def is_failed(self) -> Array:
        return np.isnan(self.cells["f1"])

    @cached_property
    def f1(self) -> Array:
        """The F1 grid. A failed fit predicts no positives, so it counts as 0."""
        return np.nan_to_num(self.cells["f1"])

    @cached_property
    def task_count(self) -> int:
        return len(set(self.runs["task_id"]))

    @cached_property
    def all_positive_f1(self) -> float:
        """The mean F1 of predicting every row positive."""
        return float(self.score_baseline("everything_positive")[0])

    def score_baseline(self, name: str) -> Array:
        """Return the mean F1 of the baseline `name`, with its confidence interval."""
        return self.average_tasks(self.runs[name]).clip(0, 1)

    def filter_runs(self, mask: Array) -> "Results":
        return replace(
            self,
            runs={name: values[mask] for name, values in self.runs.items()},
            cells={name: grid[mask] for name, grid in self.cells.items()},
        )

    def group_runs(self, key: str) -> dict[str, "Results"]:
        """Return the results for each value of the column `key`, in order of first occurrence."""
        return {x: self.filter_runs(self.runs[key] == x) for x in dict.fromkeys(self.runs[key])}

    def average_runs(self, values: Array) -> Array:
        """Reduce `values` from one row per run to one row per task."""
        task_ids = self.runs["task_id"]
        return np.stack([compute_nanmean(values[task_ids == i]) for i in sorted(set(task_ids))])

    def average_tasks(self, values: Array) -> Array:
        """Return the mean of per-run `values` across tasks, with its confidence interval."""
        return compute_mean_interval(self.average_runs(values))

    def score_cells(self, view: GridView = np.asarray) -> Array:
        """Return the mean F1 of `view`, by default of each setting, with its confidence interval.

        The interval is across tasks or, for a single task, from the sampling of its test set.
        """
        if self.task_count > 1 or self.is_estimated:
            return self.average_tasks(view(self.f1)).clip(0, 1)
        # Cells share a test set, and the error of a mean is at most the mean of the errors.
        bounds = np.nan_to_num(compute_f1_interval(*(self.cells[k] for k in ("tp", "fp", "fn"))))
        grids = self.f1, bounds[..., 1], bounds[..., 2]
        return np.stack([view(grid).mean(axis=0) for grid in grids], axis=-1)


def build_results(scores: pa.Table, tasks: pa.Table, design: StudyDesign) -> list[Results]:
    """Return the runs with a test set, then those without. Runs with no score are excluded."""
    runs = {key: np.array(tasks[key].to_pylist(), object) for key in _RUN_KEYS}
    runs |= {name: _to_floats(tasks, name) for name in _RUN_COLUMNS}
    topics = [
        (design.source_digests[d], t) for d, t in zip(runs["dataset"], runs["task"], strict=True)
    ]
    runs["task_id"] = _get_indices(topics, topics)

    # A fit that is shared by several requested sizes fills the cell of each.
    requested = [sizes.split() for sizes in scores["requested_sizes"].to_pylist()]
    rows = np.repeat(np.arange(len(scores)), list(map(len, requested)))
    grid_indices = (
        _get_indices(_get_run_keys(scores), _get_run_keys(tasks))[rows],
        _get_indices(scores["selector"].to_pylist(), design.selectors)[rows],
        _get_indices([size for sizes in requested for size in sizes], design.sizes),
        _get_indices(scores["learner"].to_pylist(), design.learners)[rows],
    )
    shape = len(tasks), len(design.selectors), len(design.sizes), len(design.learners)
    cells = {name: np.full(shape, np.nan) for name in _CELL_COLUMNS}
    for name, grid in cells.items():
        grid[grid_indices] = _to_floats(scores, name)[rows]

    is_estimated = (cells.pop("estimated") == 1).any(axis=(1, 2, 3))
    class_prior = runs["estimated_share"][is_estimated]
    runs["everything_positive"][is_estimated] = 2 * class_prior / (1 + class_prior)
    has_score = ~np.isnan(cells["f1"]).all(axis=(1, 2, 3))
    return [
        Results(design, flag, runs, cells).filter_runs(mask)
        for flag in (False, True)
        if (mask := has_score & (is_estimated == flag)).any()
    ]


def _to_floats(table: pa.Table, name: str) -> Array:
    """Return the column `name` of `table` as floats, or all NaN if the column is missing."""
    # Convert through a list, because Arrow's `to_numpy` imports pandas.
    values = table[name].to_pylist() if name in table.column_names else [None] * len(table)
    return np.array(values, float)


def _get_run_keys(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*(table[key].to_pylist() for key in _RUN_KEYS), strict=True))


def _get_indices(values: Sequence[Any], levels: Sequence[Any]) -> Array:
    """Return the index in `levels` of each of `values`."""
    indices = {level: index for index, level in enumerate(levels)}
    return np.array([indices[value] for value in values], int)
