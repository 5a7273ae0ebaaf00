"""The report section of a panel: the rolling PCI, a PU learner and baselines on the test period."""

from collections.abc import Iterator
from typing import Any

import matplotlib.figure
import numpy as np

from pusift.core.matrix import Array
from pusift.evaluate.metrics import compute_average_precision
from pusift.learn.methods import get_learner_label
from pusift.report.blocks import Block, Figure, Section, Table
from pusift.report.dataset import DatasetResults
from pusift.select.methods import get_selector
from pusift.serial.panel.account_chart import build_account_chart
from pusift.serial.panel.alarms import (
    compute_default_budget,
    compute_precision_recall,
    evaluate_budgets,
)
from pusift.serial.panel.results import PanelResults

RANKINGS = {
    "learner": "PU learner",
    "learner_without_cpmk": "PU learner, without Cpmk",
    "value": "Raw amount",
    "cpmk": "Rolling Cpmk alone",
    "trees": "Supervised trees on amount, z-score, ratio",
    "trees_with_cpmk": "The same trees, with Cpmk",
    "learner_all_labels": "Supervised oracle of the PU learner",
}
"""The display label of each of `PanelResults.rankings`, in display order."""
_MAX_FRAUD_TYPES, _MAX_POINTS, _MAX_TRIALS = 12, 500, 8


def build_panel_section(dataset: DatasetResults) -> Section:
    """Build the section from the first task of `dataset`."""
    fold_directory, task = next(iter(dataset.folds.items()))
    name, results = dataset.name, PanelResults(dataset.directory, fold_directory)
    budget = dataset.settings.alarms_per_day or compute_default_budget(results.days)
    blocks: list[Block] = [_describe_task(task, results)]
    if results.truth.test.any():
        blocks += _iter_evaluation_blocks(name, results, budget)
    else:
        blocks.append("The test period has no known fraud, so the rankings cannot be evaluated.")
    blocks += [
        f"The {budget:,} highest-scoring rows of each day are in datasets/{name}/alarms.csv.",
        build_account_chart(name, results, budget, dataset.settings.chart),
        _build_tuning_table(name, results.pci_trials),
    ]
    return Section(f"Panel: {name}", blocks)


def _describe_task(task: dict[str, Any], results: PanelResults) -> str:
    days, is_holdout = results.days[results.test].astype("datetime64[D]"), task["fold"] == "holdout"
    text = (
        f"The task '{task['task']}' ({task['split']}, seed {task['seed']}) is trained on "
        f"{len(results.positive):,} confirmed frauds and "
        f"{len(results.train) - len(results.positive):,} unlabeled rows, and evaluated on the "
        f"{len(days):,} rows from {days.min()} to {days.max()}. "
    )
    if cell := results.cell:
        criterion = (
            "It had the best average precision with the latest confirmed frauds held out."
            + " The same rows are evaluated here, so its results are optimistic." * is_holdout
            if cell["compared"]
            else "It is the study's first learner, because there are no holdout scores."
        )
        text += (
            f"The PU learner is {get_learner_label(cell['learner'])} on {cell['size']} features "
            f"selected by {get_selector(cell['selector']).label}. {criterion}"
        )
    else:
        text += "No learner could be fitted. The `note` column of the score table gives the cause."
    return text + " Unconfirmed frauds count as negative, so precision is too low." * is_holdout


def _iter_evaluation_blocks(name: str, results: PanelResults, budget: int) -> Iterator[Block]:
    is_fraud, days = results.truth.test, results.days[results.test]
    rankings = {RANKINGS[key]: results.rankings[key] for key in RANKINGS if key in results.rankings}
    max_budget = min(max(4 * budget, 10), max(len(is_fraud), budget))
    rows, budget_precision = [], {}
    for label, scores in rankings.items():
        budget_precision[label], recall = evaluate_budgets(scores, is_fraud, days, max_budget)
        at_budget = budget_precision[label][budget - 1], recall[budget - 1]
        rows.append([label, compute_average_precision(scores, is_fraud), *at_budget])
    yield Table(
        f"panel-{name}-rankings",
        f"Each ranking over all thresholds, and at {budget:,} alarms per day. A random ranking has "
        f"a precision of {is_fraud.mean():.3f}.",
        ["Ranking", "Average precision", "Precision at budget", "Recall at budget"],
        rows,
    )

    def draw_curves(figure: matplotlib.figure.Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        for label, scores in rankings.items():
            precision, recall = map(_subsample_points, compute_precision_recall(scores, is_fraud))
            left.step([0, *recall], [precision[0], *precision], label=label)
            budgets = _subsample_points(np.arange(1, max_budget + 1))
            right.plot(budgets, budget_precision[label][budgets - 1])
        right.axvline(budget, color="0.6", linewidth=0.8, linestyle="-")
        left.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
        right.set(xlabel="Alarms per day")
        figure.legend(loc="outside lower center", ncols=2)

    caption = "Precision against recall, and against the daily alarm budget (grey line)."
    yield Figure(f"panel-{name}-precision", caption, draw_curves, (7.0, 4.2))
    if "type" in results.details.column_names:
        yield _build_fraud_type_table(name, results, rankings)


def _build_fraud_type_table(name: str, results: PanelResults, rankings: dict[str, Array]) -> Table:
    is_fraud = results.truth.test
    row_types = results.details["type"].take(results.test).fill_null("unspecified").to_numpy()
    types, counts = np.unique(row_types[is_fraud], return_counts=True)
    top_indices = np.sort(np.argsort(-counts, kind="stable")[:_MAX_FRAUD_TYPES])
    masks = [~is_fraud | (row_types == fraud_type) for fraud_type in types[top_indices]]
    return Table(
        f"panel-{name}-types",
        "Average precision for each type of fraud, excluding the frauds of other types."
        + f" Only the {len(masks)} most frequent of {len(types):,}." * (len(types) > len(masks)),
        ["Ranking", *(f"{types[i]} ({counts[i]:,} frauds)" for i in top_indices)],
        [
            [label, *(compute_average_precision(scores[mask], is_fraud[mask]) for mask in masks)]
            for label, scores in rankings.items()
        ],
    )


def _build_tuning_table(name: str, trials: list[dict[str, Any]]) -> Table:
    best = sorted(trials, key=lambda trial: -trial["average_precision"])[:_MAX_TRIALS]
    return Table(
        f"panel-{name}-search",
        f"The best of {len(trials)} settings of the index. The first is used. The scores are low "
        "because they are computed on the training rows, where unlabeled frauds count as negative.",
        ["History N", "Window M", "Width k", "Average precision for P"],
        [[t["history"], t["window"], f"{t['width']:g}", t["average_precision"]] for t in best],
    )


def _subsample_points(points: Array) -> Array:
    indices = np.linspace(0, len(points) - 1, min(len(points), _MAX_POINTS))
    return points[indices.round().astype(int)]
