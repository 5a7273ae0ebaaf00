"""The summary section: the best level of each factor, its significance, and the baselines."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pusift.core.interval import Interval
from pusift.evaluate.statistics.intervals import SIGNIFICANCE_LEVEL, compute_nanmean
from pusift.evaluate.statistics.results import GridView, Results
from pusift.report.blocks import Block, Finding, Findings, Section, Table
from pusift.report.tables import format_value
from pusift.study.report.curves import build_curve_sections
from pusift.study.report.estimates import CRITERION_LABELS, select_best_cells
from pusift.study.report.factors import Factor, build_main_factors
from pusift.study.report.formatting import BASELINE_LABELS, format_count, format_p_value, to_title

_LOW_POWER_TASK_COUNT = 6
"""With fewer tasks than this, the summary warns of low statistical power."""


def build_summary_sections(result_sets: Sequence[Results]) -> Iterator[Section]:
    if not result_sets:
        yield Section("Summary", ["No cell has a score. The Data section gives the reasons."])
    for results in result_sets:
        yield Section(results.format_title("Summary"), list(_build_blocks(results)))
    for results in result_sets:
        yield from build_curve_sections(results)


def _build_blocks(results: Results) -> Iterator[Block]:
    if results.is_estimated:
        yield (
            "These tasks have no test set. Every score in a section marked “estimates” is "
            "estimated from held-out rows of P and U, assuming that P is selected completely at "
            "random (SCAR) from the positives. Estimates are never averaged with test scores."
        )
    if factors := build_main_factors(results):
        yield Findings(list(map(_build_finding, factors)))
    means = results.average_runs(results.f1).mean(axis=0)
    best_setting = np.unravel_index(means.argmax(), means.shape)
    yield _describe_best_setting(results, best_setting)
    yield _build_baseline_table(results, best_setting)
    yield _describe_uncertainty(results)
    if failure_count := int(results.is_failed.sum()):
        yield (
            f"Of {format_count(results.is_failed.size, 'cell')}, {failure_count:,} could not be "
            "fitted. A failed fit predicts no positives, so it counts as 0. The comparisons "
            "also give the mean of the successful fits, and the Data section gives the reasons."
        )


def _build_finding(factor: Factor) -> Finding:
    results, (best, second, *rest) = factor.results, factor.order
    text = (
        f"Mean {results.metric} {factor.means[best, 0]:.3f}. The difference from "
        f"{'size ' * (factor.noun == 'size')}{factor.labels[second]} is "
        f"{format_value(Interval(*factor.tests.difference[best, second]))}"
    )
    if results.task_count > 1:
        p_values = factor.tests.adjusted_p_value[best]
        text += (
            f", which is {factor.describe_significance(second)} "
            f"(adjusted {format_p_value(p_values[second])})."
        )
        if rest:
            count = (p_values < SIGNIFICANCE_LEVEL).sum()
            text += f" It significantly outperforms {count} of the other {len(rest) + 1}."
    else:
        if len(f1 := factor.view(results.f1)) > 1:
            text += f", and is positive in {(f1[:, best] > f1[:, second]).sum()} of {len(f1)} runs"
        text += ". One task allows no significance test."
    return Finding(f"Best {factor.noun}", factor.labels[best], text)


def _describe_best_setting(results: Results, setting: tuple[Any, ...]) -> str:
    """Return a paragraph on `setting`, the (selector, size, learner) index with the highest F1."""
    design, (selector, size, learner) = results.design, setting
    score = format_value(Interval(*results.score_cells(lambda grid: grid[:, *setting])))
    setting_count, size_label = results.f1[0].size, design.size_labels[size]
    actual_size = f"{np.nan_to_num(compute_nanmean(results.cells['size'][:, *setting])):,.0f}"
    if actual_size not in (size_label, "0"):
        size_label += f" ({actual_size} actual features{' on average' * (len(results.f1) > 1)})"
    description = (
        f"{design.learner_labels[learner]} with {design.selector_labels[selector]} at size "
        f"{size_label}: {results.metric} {score}."
    )
    if setting_count == 1:
        return f"The only setting is {description}"
    text = (
        f"The best of {setting_count:,} settings is {description} This score is optimistically "
        "biased, because the same scores were used to select the setting."
    )
    if results.is_estimated:
        return text
    if not (view := select_best_cells(results, "estimated_f1")):
        return f"{text} Set “estimates: true” to also evaluate model selection without test labels."
    score = format_value(Interval(*results.score_cells(view)))
    return f"{text} Model selection by estimated F1, which uses no test labels, gives F1 {score}."


def _build_baseline_table(results: Results, best_setting: tuple[Any, ...]) -> Table:
    views: dict[str, GridView | None] = {"Only setting": lambda grid: grid[:, *best_setting]}
    if results.f1[0].size > 1:
        best_per_run = select_best_cells(results, "f1") if len(results.f1) > 1 else None
        views = {
            "Best cell of each run (optimistic)": best_per_run,
            "Best setting (optimistic)": views["Only setting"],
            **{
                f"Selected by {label} (no test labels)": select_best_cells(results, name)
                for name, label in CRITERION_LABELS.items()
                if not results.is_estimated
            },
            "Mean of all cells": lambda grid: grid.mean(axis=(1, 2, 3)),
        }
    rows = [
        [label, Interval(*results.score_cells(view)), results.task_count]
        for label, view in views.items()
        if view
    ]
    for name, label in reversed(BASELINE_LABELS.items()):
        if task_count := int(np.isfinite(results.average_runs(results.runs[name])).sum()):
            rows.append([label, Interval(*results.score_baseline(name)), task_count])
    caption = f"Mean {results.metric} compared with the baselines."
    if not results.is_estimated:
        caption += (
            " The naive PN baseline and the supervised oracle are linear SVMs on all features."
        )
    header = ["Model", to_title(results.metric), "Tasks"]
    return Table(results.format_stem("answer"), caption, header, rows)


def _describe_uncertainty(results: Results) -> str:
    task_count, run_count = results.task_count, len(results.f1)
    if task_count > 1:
        text = f"The 95% confidence intervals and the paired tests are across {task_count} tasks."
        if run_count > task_count:
            text += (
                f" The {run_count:,} runs are first averaged within each task, because the seeds "
                "and splits of a task sample the same data."
            )
        if task_count < _LOW_POWER_TASK_COUNT:
            text += " With so few tasks, the tests can detect only large differences."
        return text
    text = (
        "These scores are from one task and may not generalize to others. Significance tests need "
        "several topics or data sets, because seeds are not independent tasks."
    )
    if results.is_estimated:
        return text
    return text + (
        " The 95% confidence intervals cover the sampling variation of the test set, but not that "
        "of P and U. They are conservative for a mean over cells."
    )
