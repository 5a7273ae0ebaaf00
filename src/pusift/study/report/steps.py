"""The section on two-step learners: scores per technique, and the reliable negatives of step 1."""

from collections.abc import Iterator

import numpy as np

from pusift.core.matrix import Array
from pusift.evaluate.statistics.intervals import compute_nanmean, to_intervals
from pusift.evaluate.statistics.results import Results
from pusift.report.blocks import Block, Section, Table
from pusift.report.figures import COLORS
from pusift.study.report.charts import LineChart, Panel, build_heat_map
from pusift.study.report.factors import Factor, build_learner_factor


def build_step_sections(results: Results) -> Iterator[Section]:
    pairs = {
        tuple(s): learner for learner, s in enumerate(results.design.step_labels) if len(s) == 2
    }
    if not pairs:
        return
    step1, step2 = (list(dict.fromkeys(labels)) for labels in zip(*pairs, strict=True))
    # The learner index of each (step 1, step 2) combination, or -1 if the study lacks it.
    learners = np.array([[pairs.get((first, second), -1) for second in step2] for first in step1])
    blocks: list[Block] = []
    if len(pairs) > 1:
        means = np.where(learners < 0, np.nan, build_learner_factor(results).means[learners, 0])
        caption = (
            f"Mean {results.metric} by step 1 technique (rows) and step 2 technique (columns)."
            f"{results.failure_note}"
        )
        blocks += [
            build_heat_map(
                results.format_stem("steps"), caption, means, step1, step2, results.all_positive_f1
            ),
            *_compare_techniques(results, 1, step1, step2, learners),
            *_compare_techniques(results, 2, step2, step1, learners.T),
        ]
    blocks += _describe_reliable_negatives(results, step1, learners)
    yield Section(results.format_title("Step 1 and step 2"), blocks)


def _compare_techniques(
    results: Results, step: int, labels: list[str], other_labels: list[str], learners: Array
) -> list[Table]:
    """Compare the techniques of `step`, which are the rows of `learners`.

    Only the techniques of the other step that are combined with all of them count, because an
    unbalanced design would confound the two steps.
    """
    is_shared = (learners >= 0).all(axis=0)
    if not is_shared.any():
        return []
    return Factor(
        results,
        f"step-{step}",
        f"step {step} technique",
        labels,
        lambda grid: grid.mean(axis=(1, 2))[:, learners[:, is_shared]].mean(axis=2),
    ).build_tables(f"over the combinations with {', '.join(np.array(other_labels)[is_shared])}")


def _describe_reliable_negatives(
    results: Results, labels: list[str], learners: Array
) -> Iterator[Block]:
    def average_by_technique(name: str) -> Array:
        """Return the grid `name` with the shape (runs, selectors, step 1 techniques, sizes)."""
        grids = [compute_nanmean(results.cells[name][..., row[row >= 0]], 3) for row in learners]
        return np.stack(grids, axis=2)

    def average_grid(grid: Array, axis: int | tuple[int, ...] = (1, 3)) -> Array:
        return results.average_tasks(compute_nanmean(grid, axis))

    rn_size, purity = map(average_by_technique, ("rn_size", "rn_purity"))
    u_size, hidden_count = (results.runs[k].reshape(-1, 1, 1, 1) for k in ("unlabeled", "hidden"))
    with np.errstate(invalid="ignore", divide="ignore"):
        hidden_fraction = np.where(hidden_count > 0, rn_size * (1 - purity) / hidden_count, np.nan)
    # Without a test set, cells are fitted on a subset of U, so `u_size` is the wrong denominator.
    ratios = {} if results.is_estimated else {"Fraction of U": rn_size / u_size}
    ratios |= {"Purity": purity, "Fraction of hidden positives": hidden_fraction}
    ratios = {name: grid for name, grid in ratios.items() if not np.isnan(grid).all()}

    columns = [
        [None if np.isnan(size) else round(size) for size in average_grid(rn_size)[:, 0]],
        *(to_intervals(average_grid(grid).clip(0, 1)) for grid in ratios.values()),
        np.isnan(rn_size).mean(axis=(0, 1, 3)).tolist(),
    ]
    header = ["Step 1", "RN size", *ratios, "Fraction of cells with no RN"]
    stem = results.format_stem("reliable-negatives")
    caption = "Reliable negatives (RN) of each step 1 technique, over the cells that have any."
    if ratios.pop("Purity", None) is not None:
        caption += (
            " Purity is the fraction of RN that is truly negative. The purity of U is "
            f"{results.average_tasks(1 - (hidden_count / u_size).ravel())[0]:.3f}."
        )
    yield Table(stem, caption, header, list(zip(labels, *columns, strict=True)))
    if ratios and len(results.design.sizes) > 1:
        panels = [Panel(name, labels, average_grid(x, 1).clip(0, 1)) for name, x in ratios.items()]
        caption = "Composition of RN. A good technique selects much of U and few hidden positives."
        axis_labels = results.design.size_labels, "Number of features", "Fraction in RN"
        yield LineChart(panels, *axis_labels, labels[: len(COLORS)]).to_figure(stem, caption)
