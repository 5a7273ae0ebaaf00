"""Comparisons of selectors, sizes and learners across tasks, overall and per data set."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from pusift.core.interval import Interval
from pusift.evaluate.statistics.intervals import SIGNIFICANCE_LEVEL, to_intervals
from pusift.evaluate.statistics.ranks import compute_critical_difference, run_friedman_test
from pusift.evaluate.statistics.results import GridView, Results
from pusift.report.blocks import Block, Figure, Heading, Section, Table
from pusift.study.report.charts import build_rank_diagram
from pusift.study.report.estimates import build_estimate_sections
from pusift.study.report.factors import PAIR_HEADER, Factor, build_main_factors
from pusift.study.report.formatting import BASELINE_LABELS, format_p_value, to_title
from pusift.study.report.splits import build_split_sections
from pusift.study.report.steps import build_step_sections

_METHOD_NOTE = (
    "Each p-value is from a two-sided paired t test across tasks, Holm-adjusted for all pairs in "
    f"its table. A difference is statistically significant if p < {SIGNIFICANCE_LEVEL}. “Not "
    "significant” does not mean that there is no difference. The confidence intervals are not "
    "adjusted, so one can exclude 0 for a difference that is not significant."
)


def build_comparison_sections(result_sets: Sequence[Results]) -> Iterator[Section]:
    for results in result_sets:
        yield from chain(
            _build_factor_sections(results),
            build_step_sections(results),
            build_split_sections(results),
            build_estimate_sections(results),
        )


def _build_factor_sections(results: Results) -> Iterator[Section]:
    factors = build_main_factors(results)
    blocks: list[Block] = [_METHOD_NOTE] if factors and results.task_count > 1 else []
    for factor in factors:
        blocks += [Heading(f"{to_title(factor.noun)}s"), *factor.build_tables("over all settings")]
        if results.task_count > 1:
            blocks.append(_build_rank_figure(factor))
    if len(set(results.runs["dataset"])) > 1:
        blocks += [Heading("Results by data set"), *_build_dataset_tables(results)]
    if blocks:
        yield Section(results.format_title("Comparisons"), blocks)


def _build_rank_figure(factor: Factor) -> Figure:
    results, (mean_ranks, p_value) = factor.results, run_friedman_test(factor.task_scores)
    caption = (
        f"Mean rank of each {factor.noun} by {results.metric} over {results.task_count} tasks; 1 "
        f"is best. A bar joins {factor.noun}s that do not differ significantly in the Nemenyi "
        f"test. The Friedman test finds {'a' if p_value < SIGNIFICANCE_LEVEL else 'no'} "
        f"statistically significant difference ({format_p_value(p_value)})."
    )
    difference = compute_critical_difference(*factor.task_scores.shape)
    stem = results.format_stem(f"{factor.stem}-ranks")
    return build_rank_diagram(stem, caption, factor.labels, mean_ranks, difference)


def _build_dataset_tables(results: Results) -> Iterator[Table]:
    design, datasets = results.design, results.group_runs("dataset")
    stem, noun, subsets = results.format_stem("datasets"), design.selector_noun, datasets.values()

    def score_datasets(view: GridView) -> Iterator[tuple[Interval, ...]]:
        """Yield, for each value that `view` selects, its mean F1 in each data set."""
        return zip(*(to_intervals(subset.score_cells(view)) for subset in subsets), strict=True)

    rows: list[list[object]] = [["Tasks", "", *(subset.task_count for subset in subsets)]]
    for factor in build_main_factors(results):
        levels = zip(factor.labels, score_datasets(factor.view), strict=True)
        rows += [[to_title(factor.noun), label, *means] for label, means in levels]
    rows.append(["All cells", "", *next(score_datasets(lambda grid: grid.mean(axis=(1, 2, 3))))])
    for name, label in BASELINE_LABELS.items():
        rows.append(["Baseline", label, *to_intervals([x.score_baseline(name) for x in subsets])])
    caption = f"Mean {results.metric} in each data set.{results.failure_note}"
    yield Table(stem, caption, ["Factor", "Level", *datasets], rows)

    keys = product(design.selector_labels, design.learner_labels)
    scores = score_datasets(lambda grid: grid.mean(axis=2))
    yield Table(
        f"{stem}-by-learner",
        f"Mean {results.metric} of each {noun} and learner in each data set.",
        [to_title(noun), "Learner", *datasets],
        [[*key, *means] for key, means in zip(keys, scores, strict=True)],
        max_page_rows=0,
    )
    yield Table(
        f"{stem}-pairs",
        "Paired t tests between all levels of each factor, in each data set.",
        ["Data set", "Factor", *PAIR_HEADER],
        [
            [name, to_title(factor.noun), *row]
            for name, subset in datasets.items()
            for factor in build_main_factors(subset)
            for row in factor.build_pair_rows()
        ],
        max_page_rows=0,
    )
