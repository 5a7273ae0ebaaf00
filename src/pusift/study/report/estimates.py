"""The accuracy of the scores estimated from held-out P and U, relative to the test scores."""

from collections.abc import Iterator
from functools import partial

import matplotlib.figure
import numpy as np

from pusift.evaluate.statistics.intervals import compute_nanmean, to_intervals
from pusift.evaluate.statistics.ranks import compute_rank_correlation
from pusift.evaluate.statistics.results import GridView, Results
from pusift.report.blocks import Block, Figure, Section, Table
from pusift.study.report.charts import BASELINE_LABEL, add_axes
from pusift.study.report.formatting import to_title

CRITERION_LABELS = {"estimated_f1": "estimated F1", "lee_liu": "Lee-Liu criterion"}
_MAX_POINTS = 1500


def select_best_cells(results: Results, criterion: str) -> GridView | None:
    """Return a view of the cell of each run that maximizes `criterion`, or None if all are NaN."""
    values = results.cells[criterion].reshape(len(results.f1), -1)
    if np.isnan(values).all():
        return None
    best_indices = np.nan_to_num(values, nan=-1).argmax(axis=1)
    return lambda grid: grid.reshape(len(grid), -1)[np.arange(len(grid)), best_indices]


def build_estimate_sections(results: Results) -> Iterator[Section]:
    if results.is_estimated or np.isnan(results.cells["estimated_f1"] + results.cells["f1"]).all():
        return
    sample = f", in a random sample of {_MAX_POINTS:,}" if results.f1.size > _MAX_POINTS else ""
    caption = f"Estimated F1 against test F1. Each point is one cell{sample}."
    blocks: list[Block] = [
        "Each cell was also fitted with a subset of P and U held out, and scored on that subset "
        "without true labels, assuming SCAR. These estimates apply to U. A test set with a higher "
        "class prior than U gives a higher precision and F1, so the ranking of the cells is more "
        "informative than the absolute values.",
        Figure("estimates", caption, partial(_draw_scatter_plot, results), (3.4, 3.0)),
        _build_error_table(results),
    ]
    if results.f1[0].size > 1:
        blocks.append(_build_model_selection_table(results))
    yield Section("Accuracy of the PU estimates", blocks)


def _build_error_table(results: Results) -> Table:
    cells, runs, rows = results.cells, results.runs, []
    pairs = {k.title(): (cells[f"estimated_{k}"], cells[k]) for k in ("f1", "precision", "recall")}
    if not np.isnan(runs["hidden"]).all():
        pairs["Class prior of U"] = runs["estimated_share"], runs["hidden"] / runs["unlabeled"]
    for label, (estimate, truth) in pairs.items():
        error = estimate - truth
        columns = truth + error, estimate - error, error, np.abs(error)  # NaN if either is missing
        run_means = [compute_nanmean(x.reshape(len(x), -1), axis=1) for x in columns]
        rows.append([label, *to_intervals(results.average_tasks(np.stack(run_means, 1)))])
    header = ["Quantity", "Estimated", "True", "Error", "Absolute error"]
    return Table("estimate-errors", "Means over the cells that have both values.", header, rows)


def _build_model_selection_table(results: Results) -> Table:
    f1, rows = results.f1.reshape(len(results.f1), -1), []
    for name, label in CRITERION_LABELS.items():
        if view := select_best_cells(results, name):
            values = results.cells[name].reshape(f1.shape)
            correlations = np.array(list(map(compute_rank_correlation, values, f1)))
            intervals = [
                results.average_tasks(correlations).clip(-1, 1),
                results.score_cells(view),
                results.average_tasks(f1.max(axis=1) - view(results.f1)).clip(0, 1),
            ]
            rows.append([to_title(label), *to_intervals(intervals)])
    return Table(
        "estimate-choices",
        "Model selection without test labels. Spearman’s correlation is between the criterion and "
        "test F1 within each run. Regret is the best cell’s F1 minus the selected cell’s.",
        ["Criterion", "Rank correlation", "F1 of selected cell", "Regret"],
        rows,
    )


def _draw_scatter_plot(results: Results, figure: matplotlib.figure.Figure) -> None:
    sample = np.random.default_rng(0).permutation(results.f1.size)[:_MAX_POINTS]
    x, y = (results.cells[name].ravel()[sample] for name in ("f1", "estimated_f1"))
    axes = add_axes(figure, 0.55, 0.45, 2.45, 2.45)
    axes.plot(x, y, linestyle="", marker="o", markersize=2.5, mew=0, alpha=0.45)
    axes.plot([0, 1], [0, 1], "-", color="black", linewidth=0.6)
    axes.plot([results.all_positive_f1] * 2, [0, 1], "k--", linewidth=0.8)
    axes.text(results.all_positive_f1 + 0.02, 0.97, BASELINE_LABEL, size=7.5)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.set(xlabel="Test F1", ylabel="Estimated F1")
