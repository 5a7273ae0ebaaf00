"""Scores as a function of the label frequency (γ in Liu et al.) or of the class prior of U."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pusift.evaluate.statistics.intervals import to_intervals
from pusift.evaluate.statistics.results import Results
from pusift.report.blocks import Block, Heading, Section, Table
from pusift.report.figures import COLORS
from pusift.study.report.charts import LineChart, Panel
from pusift.study.report.formatting import BASELINE_LABELS, to_title

_SPLIT_PARAMETERS = {
    "gamma": ("γ", "label frequency γ (fraction of training positives in P)"),
    "hidden": ("α", "class prior α (fraction of U that is positive)"),
}
"""The symbol and the description of each key of `split` that a study can vary."""


def build_split_sections(results: Results) -> Iterator[Section]:
    blocks: list[Block] = []
    for name, dataset in results.group_runs("dataset").items():
        if len(set(dataset.runs["split"])) > 1:
            blocks += [Heading(name), *_build_dataset_blocks(dataset, f"splits-{name}")]
    if blocks:
        yield Section("Results by split", ["Other sections average over these splits.", *blocks])


def _build_dataset_blocks(results: Results, stem: str) -> Iterator[Block]:
    design, key = results.design, results.runs["split"][0].partition("=")[0]
    symbol, description = _SPLIT_PARAMETERS[key]
    by_value = {name.partition("=")[2]: x for name, x in results.group_runs("split").items()}
    values = sorted(by_value, key=float)
    splits = [by_value[value] for value in values]
    means = np.stack([x.score_cells(lambda grid: grid.mean(axis=(1, 2))) for x in splits], axis=1)
    is_failed = np.stack([split.is_failed.any(axis=(0, 1, 2)) for split in splits], axis=1)
    caption = f"Mean F1 against the {description}, over all {design.selector_noun}s and sizes."

    # One panel per step 2 technique, and one per direct learner.
    learners_by_panel = defaultdict(list)
    for learner, steps in enumerate(design.step_labels):
        learners_by_panel[steps[-1]].append(learner)
    line_labels = [steps[0] if len(steps) == 2 else "Direct" for steps in design.step_labels]
    colored = list(dict.fromkeys(line_labels))[: len(COLORS)]
    panels = [
        Panel(title, [line_labels[i] for i in learners], means[learners], is_failed[learners])
        for title, learners in learners_by_panel.items()
    ]
    chart = LineChart(
        panels, values, to_title(description), "F1", colored, [x.all_positive_f1 for x in splits]
    )
    yield chart.to_figure(stem, f"{caption} Lines are step 1 techniques, and panels are step 2.")

    scores = dict(zip(design.learner_labels, means, strict=True))
    scores |= {label: [x.score_baseline(k) for x in splits] for k, label in BASELINE_LABELS.items()}
    yield Table(
        stem,
        caption + results.failure_note,
        ["Learner", *(f"{symbol} = {value}" for value in values)],
        [[label, *to_intervals(row)] for label, row in scores.items()],
    )
