"""Table 1 and Figures 1 to 5 of Kaboutari et al., and their equivalents for other learners."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from pusift.evaluate.statistics.intervals import compute_nanmean, to_intervals
from pusift.evaluate.statistics.results import Results
from pusift.report.blocks import Block, Figure, Section, Table
from pusift.report.figures import COLORS
from pusift.study.report.charts import LineChart, Panel, build_heat_map
from pusift.study.report.factors import PAIR_HEADER, build_learner_factor, build_selector_factor
from pusift.study.report.formatting import format_count, to_title

_MAX_SELECTOR_COLUMNS = 6


def build_curve_sections(results: Results) -> Iterator[Section]:
    design = results.design
    numbers = design.figure_numbers
    paper = [design.learners.index(name) for name in sorted(numbers, key=numbers.__getitem__)]
    others = [learner for learner in range(len(design.learners)) if learner not in paper]
    if paper:
        blocks: list[Block] = [
            "Kaboutari, Bagherzadeh and Kheradmand, in “An Evaluation of Feature Selection Methods "
            "for Positive-Unlabeled Learning in Text Classification”, evaluated five two-step "
            "learners. This section redraws their table and figures from this study’s scores.",
            *_build_score_blocks(results, paper, "table-1", "Table 1. "),
            *_build_curves(results, paper, "figures-1-to-5"),
        ]
        if others:
            for factor in (
                build_selector_factor(results, paper, "paper-selectors"),
                build_learner_factor(results, paper, "paper-learners"),
            ):
                blocks += factor.build_tables("over the paper’s learners only", max_page_rows=0)
        blocks += _build_export_tables(results)
        yield Section(results.format_title("Learners of Kaboutari et al."), blocks)
    if others:
        blocks = [
            *_build_score_blocks(results, others, "other-learners"),
            *_build_curves(results, others, "curves"),
            *([] if paper else _build_export_tables(results)),
        ]
        yield Section(results.format_title("Other learners" if paper else "Learners"), blocks)


def _build_score_blocks(
    results: Results, learners: list[int], stem: str, caption_prefix: str = ""
) -> Iterator[Block]:
    """Yield the mean F1 by learner and selector as a table, and as a heat map where that helps."""
    design, stem, selectors = results.design, results.format_stem(stem), results.design.selectors
    labels, rows = [design.learner_labels[learner] for learner in learners], []
    for learner, label in zip(learners, labels, strict=True):
        factor = build_selector_factor(results, [learner])
        best, *rest = factor.order
        significance = factor.describe_significance(rest[0]) if rest else None
        rows.append([label, *to_intervals(factor.means), factor.labels[best], significance])
    caption = (
        f"{caption_prefix}Mean {results.metric} of each learner and {design.selector_noun} "
        f"over {format_count(len(design.sizes), 'size')}.{results.failure_note}"
    )
    is_wide = len(selectors) > _MAX_SELECTOR_COLUMNS
    if is_wide or (len(design.sizes) == 1 and len(selectors) > 1):
        means = results.score_cells(lambda grid: grid[..., learners].mean(axis=2))[..., 0]
        yield build_heat_map(
            stem, caption, means, design.selector_labels, labels, results.all_positive_f1
        )
    caption += f" The all-positive baseline scores {results.all_positive_f1:.3f}."
    header = ["Learner", *design.selector_labels, "Best", "Best vs. second"]
    # "Best" needs two selectors, and the significance test also needs two tasks.
    end = -2 if len(selectors) == 1 else -1 if results.task_count == 1 else None
    yield Table(stem, caption, header[:end], [row[:end] for row in rows], 0 if is_wide else None)


def _build_curves(results: Results, learners: list[int], stem: str) -> Iterator[Figure]:
    """Yield a chart of F1 against size with one panel per learner, unless there is one size."""
    design, metric = results.design, to_title(results.metric)
    if len(design.sizes) == 1:
        return
    means, is_failed, panels = results.score_cells(), np.any(results.is_failed, axis=0), []
    for i in learners:
        number = design.figure_numbers.get(design.learners[i])
        title = (f"Figure {number}. " if number else "") + design.learner_labels[i]
        panels.append(Panel(title, design.selector_labels, means[:, :, i], is_failed[..., i]))
    caption = f"{metric} against the number of features, with one line per {design.selector_noun}."
    best_selectors = sorted(build_selector_factor(results).order[: len(COLORS)])
    colored = [design.selector_labels[selector] for selector in best_selectors]
    if len(colored) < len(design.selectors):
        caption += f" The best {len(colored)} overall are in color."
    requested_sizes = np.array([np.nan if size == "all" else int(size) for size in design.sizes])
    if (np.abs(results.cells["size"] - requested_sizes[:, None]) > 0).any():
        caption += " The x-axis shows requested sizes; the actual size differs in some cells."
    axis_labels = design.size_labels, "Number of features", metric
    layout = (3, 1.55) if len(panels) <= 6 else (4, 1.15)
    chart = LineChart(panels, *axis_labels, colored, results.all_positive_f1, *layout)
    yield chart.to_figure(results.format_stem(stem), caption)


def _build_export_tables(results: Results) -> Iterator[Table]:
    """Yield the tables that the page links to but does not display."""
    design, noun, metric = results.design, results.design.selector_noun, to_title(results.metric)
    points = zip(
        product(design.selector_labels, design.sizes, design.learner_labels),
        to_intervals(results.score_cells()),
        compute_nanmean(results.cells["size"]).ravel().tolist(),
        results.is_failed.sum(axis=0).ravel().tolist(),
        strict=True,
    )
    yield Table(
        results.format_stem("settings"),
        f"{metric} of every {noun}, size and learner: the data of the figures.",
        [to_title(noun), "Size", "Learner", metric, "Features", "Failed fits"],
        [[*setting, *values] for setting, *values in points],
        max_page_rows=0,
    )
    if len(design.selectors) > 1:
        yield Table(
            results.format_stem("selectors-within-learners"),
            f"Paired t tests between all {noun}s, for each learner.",
            ["Learner", *PAIR_HEADER],
            [
                [label, *row]
                for learner, label in enumerate(design.learner_labels)
                for row in build_selector_factor(results, [learner]).build_pair_rows()
            ],
            max_page_rows=0,
        )
