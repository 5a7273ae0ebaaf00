"""The sections on selectors: top features, overlap, stability, search paths and components."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure as MplFigure

from pusift.core.matrix import Array
from pusift.core.storage import open_table, read_arrays, read_table
from pusift.report.blocks import Block, Figure, Section, Table
from pusift.select.methods import get_selector
from pusift.select.stored import Components, load_selection
from pusift.select.training import Ranking
from pusift.study.layout import parse_fold_path

_TOP_COUNT = 12
_MAX_OVERLAP_SIZE = 200
_MAX_POINTS = 1000
_TRIM_FRACTION = 0.01
_AXIS_LABELS = {"auc": "AUC of P against U", "lee_liu": "r² / Pr[f = 1]"}


@dataclass(frozen=True)
class SelectorRun:
    """The files of one task and seed. `selections` maps each selector's name to its output."""

    names_file: Path
    train_file: Path
    selections: Mapping[str, Path]

    def load_selections(self, selection_type: type) -> dict[str, Any]:
        """Return the selections that are instances of `selection_type`, by selector label."""
        loaded = ((name, load_selection(path)) for name, path in self.selections.items())
        return {get_selector(name).label: x for name, x in loaded if isinstance(x, selection_type)}

    def read_feature_names(self) -> list[str]:
        return read_table(self.names_file)["name"].to_pylist()


def build_selector_sections(
    runs: Iterable[SelectorRun], sizes: Sequence[int | None]
) -> Iterator[Section]:
    """Yield one section per data set. `sizes` are the requested sizes, with None for "all"."""
    datasets: dict[str, dict[str, list[SelectorRun]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        keys = parse_fold_path(run.names_file)
        split = "" if keys["split"] in ("paper", "given") else f" ({keys['split']})"
        datasets[keys["dataset"]][keys["task"] + split].append(run)
    for dataset, tasks in datasets.items():
        task, (first_run, *_) = next(iter(tasks.items()))
        # Overlap is measured at the smallest size, capped so that most features are not selected.
        with open_table(first_run.names_file) as file:
            size = min(*filter(None, sizes), _MAX_OVERLAP_SIZE, max(file.metadata.num_rows // 4, 1))
        blocks = [
            *_build_ranking_blocks(dataset, tasks, size),
            *_build_search_blocks(dataset, task, first_run),
            *_build_component_figure(dataset, task, first_run),
        ]
        if blocks:
            yield Section(f"Features of {dataset}", blocks)


def _build_ranking_blocks(
    dataset: str, tasks: Mapping[str, list[SelectorRun]], size: int
) -> Iterator[Block]:
    """Yield the top features, and the overlap and stability of the subsets of `size` features."""
    top_rows, overlap = [], defaultdict(list)
    stability: dict[str, list[float]] = defaultdict(list)
    for task, runs in tasks.items():
        seed_subsets = defaultdict(list)
        for run in runs:
            names, subsets = run.read_feature_names(), {}
            for label, ranking in run.load_selections(Ranking).items():
                if run is runs[0]:
                    top = (
                        ranking.get_columns(None) if ranking.subsets else ranking.order[:_TOP_COUNT]
                    )
                    top_rows.append([task, label, ", ".join(names[i] for i in top)])
                # If an exhaustive search skipped `size`, use its best subset.
                subset_size = None if ranking.subsets and size not in ranking.subsets else size
                subsets[label] = {names[i] for i in ranking.get_columns(subset_size)}
                seed_subsets[label].append(subsets[label])
            for a, b in combinations(subsets, 2):
                overlap[frozenset([a, b])].append(_compute_jaccard(subsets[a], subsets[b]))
        for label, group in seed_subsets.items():
            stability[label] += [_compute_jaccard(*pair) for pair in combinations(group, 2)]
    if not top_rows:
        return
    caption = "Top features of each selector with the first seed, best first."
    yield Table(f"top-features-{dataset}", caption, ["Task", "Selector", "Features"], top_rows)

    metric = f"Jaccard index of the selected subsets of size {size:,}"
    if means := {pair: fmean(values) for pair, values in overlap.items()}:
        rows = [[a, *(means.get(frozenset([a, b])) for b in stability)] for a in stability]
        caption = f"Overlap between selectors: {metric}, averaged over tasks and seeds."
        yield Table(f"overlap-{dataset}", caption, ["Selector", *stability], rows)
    if rows := [[label, fmean(x), min(x), len(x)] for label, x in stability.items() if x]:
        header = ["Selector", "Mean", "Minimum", "Seed pairs"]
        yield Table(f"stability-{dataset}", f"Stability across seeds: {metric}.", header, rows)
    else:
        yield "Run the study with two or more seeds to measure the stability of the selection."


def _compute_jaccard(a: set[str], b: set[str]) -> float:
    return len(a & b) / max(len(a | b), 1)


def _build_search_blocks(dataset: str, task: str, run: SelectorRun) -> Iterator[Block]:
    searches = {label: x for label, x in run.load_selections(Ranking).items() if x.criterion}
    if not searches:
        return
    caption = (
        f"Cross-validated score against subset size, for each search on {task} with the first "
        "seed. The search maximizes this score, so it is an optimistic estimate for new data."
    )
    yield Figure(f"searches-{dataset}", caption, partial(_draw_searches, searches))
    names = run.read_feature_names()
    steps = [
        (label, size, ", ".join(names[i] for i in search.subsets.get(size, [column])), score)
        for label, search in searches.items()
        for size, (column, score) in enumerate(zip(search.order, search.scores, strict=True), 1)
        if not np.isnan(score)
    ]
    yield Table(
        f"search-steps-{dataset}",
        "Score at each size, with the added feature, or the subset for an exhaustive search.",
        ["Search", "Size", "Feature", "Score"],
        sorted(steps, key=lambda step: step[1]),
        max_page_rows=5 * len(searches),
    )


def _draw_searches(searches: Mapping[str, Ranking], figure: MplFigure) -> None:
    axes = figure.subplots()
    for label, search in searches.items():
        sizes, best_index = np.arange(len(search.scores)) + 1, np.nanargmax(search.scores)
        axes.plot(sizes, search.scores, label=label, marker="o", markevery=[best_index])
    names = dict.fromkeys(_AXIS_LABELS.get(x.criterion, x.criterion) for x in searches.values())
    axes.set(xscale="log", xlabel="Subset size (a dot marks the best)", ylabel=", or ".join(names))
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter="")
    axes.legend()


def _build_component_figure(dataset: str, task: str, run: SelectorRun) -> Iterator[Block]:
    if components := run.load_selections(Components):
        is_labeled = read_arrays(run.train_file, ["labelled"])["labelled"]
        points = {
            label: x.read_components(x.get_effective_size(None), max_components=2)[0]
            for label, x in components.items()
        }
        caption = (
            f"P and U of {task} in the first two components of each extractor, with the first "
            f"seed. A single component is a histogram. At most {_MAX_POINTS:,} rows of each set "
            f"are plotted, and {_TRIM_FRACTION:.0%} is trimmed from each end of an axis. "
            "Discriminant scores are out-of-sample."
        )
        draw_figure = partial(_draw_components, points, is_labeled)
        size = 7.0, 0.4 + 2.2 * ceil(len(points) / 3)
        yield Figure(f"components-{dataset}", caption, draw_figure, size)


def _draw_components(points: Mapping[str, Array], is_labeled: Array, figure: MplFigure) -> None:
    for index, (title, X) in enumerate(points.items(), start=1):
        axes = figure.add_subplot(ceil(len(points) / 3), min(len(points), 3), index, title=title)
        low, high = np.quantile(X, [_TRIM_FRACTION, 1 - _TRIM_FRACTION], axis=0, method="nearest")
        is_inlier = ((low <= X) & (high >= X)).all(axis=1)
        for label, mask, color in ("U", ~is_labeled, "C0"), ("P", is_labeled, "C1"):
            rows = X[mask & is_inlier]
            style: dict[str, Any] = {"label": label, "color": color, "alpha": 0.6, "linewidth": 0}
            if X.shape[1] == 1:
                edges = np.histogram_bin_edges(X[is_inlier], 40).tolist()
                axes.hist(rows[:, 0], edges, density=True, histtype="stepfilled", **style)
            else:
                x, y = rows[:: len(rows) // _MAX_POINTS + 1].T
                axes.scatter(x, y, s=5, rasterized=True, **style)
        axes.locator_params(nbins=4)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
