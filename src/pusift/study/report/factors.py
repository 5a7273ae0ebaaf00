"""The factors of a study (selector, size, learner), each averaged over the other factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from pusift.core.interval import Interval
from pusift.core.matrix import Array
from pusift.evaluate.statistics.intervals import SIGNIFICANCE_LEVEL, to_intervals
from pusift.evaluate.statistics.paired import PairedTests, run_paired_tests
from pusift.evaluate.statistics.results import GridView, Results
from pusift.report.blocks import PValue, Table
from pusift.study.report.formatting import to_title

PAIR_HEADER = ["First", "Second", "Difference", "Wins", "Tasks", "p", "Adjusted p"]


@dataclass(frozen=True)
class Factor:
    """An experimental factor, with one label per level."""

    results: Results
    stem: str
    """The file stem of the factor's tables and figures."""
    noun: str
    labels: Sequence[str]
    view: GridView
    """Reduces a grid to the shape (runs, levels)."""

    @cached_property
    def means(self) -> Array:
        """The mean F1 of each level, with its confidence interval."""
        return self.results.score_cells(self.view)

    @cached_property
    def order(self) -> list[int]:
        """The indices of the levels, by descending mean F1."""
        return np.argsort(-self.means[:, 0].round(12), kind="stable").tolist()

    @cached_property
    def task_scores(self) -> Array:
        """The mean F1, with the shape (tasks, levels)."""
        return self.results.average_runs(self.view(self.results.f1))

    @cached_property
    def tests(self) -> PairedTests:
        return run_paired_tests(self.task_scores)

    def describe_significance(self, level: int) -> str:
        """Return whether the best level differs significantly from `level`, as a phrase."""
        if np.isnan(p_value := self.tests.adjusted_p_value[self.order[0], level]):
            return "not tested"
        return "statistically significant" if p_value < SIGNIFICANCE_LEVEL else "not significant"

    def build_pair_rows(self) -> list[list[object]]:
        """Return a row with the columns `PAIR_HEADER` for each pair of levels, the better first."""
        tests = self.tests
        return [
            [
                *(self.labels[i], self.labels[j], Interval(*tests.difference[i, j])),
                *(int(tests.win_count[i, j]), self.results.task_count),
                *(PValue(tests.p_value[i, j]), PValue(tests.adjusted_p_value[i, j])),
            ]
            for i, j in combinations(self.order, 2)
        ]

    def build_tables(self, scope: str, max_page_rows: int | None = None) -> list[Table]:
        """Return the table of means and the export-only table of pairs, or none for one level.

        `scope` is the phrase in the captions that says what the means are taken over.
        """
        if len(self.labels) < 2:
            return []
        stem, columns = self.results.format_stem(self.stem), self._build_mean_columns()
        return [
            Table(
                stem,
                f"Mean {self.results.metric} by {self.noun}, {scope}.{self.results.failure_note}",
                list(columns),
                [[column[level] for column in columns.values()] for level in self.order],
                max_page_rows,
            ),
            Table(
                f"{stem}-pairs",
                f"Paired t tests between all {self.noun}s, {scope}.",
                PAIR_HEADER,
                self.build_pair_rows(),
                max_page_rows=0,
            ),
        ]

    def _build_mean_columns(self) -> dict[str, Sequence[object]]:
        results, best, levels = self.results, self.order[0], range(len(self.labels))
        columns: dict[str, Sequence[object]] = {
            to_title(self.noun): self.labels,
            to_title(results.metric): to_intervals(self.means),
            "Difference from best": to_intervals(self.tests.difference[best]),
        }
        if results.task_count > 1:
            columns["Adjusted p"] = list(map(PValue, self.tests.adjusted_p_value[best]))
            columns["Significance"] = list(map(self.describe_significance, levels))
        for header in list(columns)[2:]:  # the best level is not compared with itself
            columns[header] = [None if i == best else columns[header][i] for i in levels]
        if (failure_rate := self.view(results.is_failed).mean(axis=0)).any():
            columns["Failure rate"] = failure_rate.tolist()
            with np.errstate(invalid="ignore"):
                means = self.view(results.f1).mean(axis=0) / (1 - failure_rate)
            columns["Mean of successful fits"] = means.tolist()
        return columns


def build_selector_factor(
    results: Results, learners: list[int] | slice = slice(None), stem: str = "selectors"
) -> Factor:
    """Return the selectors, averaged over all sizes and over the learner indices `learners`."""
    noun, labels = results.design.selector_noun, results.design.selector_labels
    return Factor(results, stem, noun, labels, lambda grid: grid[..., learners].mean(axis=(2, 3)))


def build_learner_factor(
    results: Results, learners: list[int] | None = None, stem: str = "learners"
) -> Factor:
    """Return the learners at the indices `learners`, or all, averaged over selectors and sizes."""
    indices = learners or range(len(results.design.learners))
    labels = [results.design.learner_labels[index] for index in indices]
    return Factor(results, stem, "learner", labels, lambda grid: grid.mean(axis=(1, 2))[:, indices])


def build_main_factors(results: Results) -> list[Factor]:
    """Return those of the selector, size and learner factors that have at least two levels."""
    factors = (
        build_selector_factor(results),
        Factor(results, "sizes", "size", results.design.size_labels, lambda x: x.mean(axis=(1, 3))),
        build_learner_factor(results),
    )
    return [factor for factor in factors if len(factor.labels) > 1]
