"""The report section of a process data set."""

from collections.abc import Iterator
from functools import partial
from math import floor, isnan, log10

import numpy as np

from pusift.core.matrix import Array
from pusift.core.storage import read_arrays
from pusift.process.analysis import ProcessAnalysis, analyze_process
from pusift.process.charts import Chart
from pusift.process.figures import TITLES, draw_charts, draw_histogram
from pusift.process.settings import Specification
from pusift.process.subgroups import Subgroups
from pusift.report.blocks import Block, Figure, Section, Table
from pusift.report.dataset import DatasetResults

_SIGMA_SOURCES = {
    "range": "the subgroup ranges",
    "deviation": "the subgroup standard deviations",
    "pooled": "the pooled variance",
    "moving range": "the moving range",
}
_MAX_LISTED_NAMES = 12


def build_process_section(results: DatasetResults) -> Section:
    name, dataset = results.name, results.settings
    arrays = read_arrays(results.directory / "subgroups.npz")
    missing_count, subgroups = int(arrays.pop("missing")), Subgroups(**arrays)
    analysis = analyze_process(subgroups, dataset)
    sigma, _, method = analysis.sigma_within
    number_format = f".{max(0, 2 - floor(log10(sigma)))}f"  # σ gets three significant digits
    blocks: list[Block] = [
        f"{len(subgroups.values):,} measurements"
        + ("" if subgroups.are_individuals else f" in {len(subgroups.sizes):,} subgroups")
        + (f"; {missing_count:,} more are missing" if missing_count else "")
        + f". The baseline has {len(subgroups.baseline_values):,} of them, with mean "
        f"{analysis.mean:{number_format}}. σ within is {sigma:{number_format}}, estimated from "
        f"{_SIGMA_SOURCES[method]}, and σ overall is {analysis.sigma_overall:{number_format}}."
    ]
    if dataset.specification:
        blocks += _build_capability_blocks(
            name, analysis, dataset.specification, dataset.confidence
        )
    blocks += [
        Figure(
            f"{name}-control-charts",
            f"Control charts of {name}. The limits are {dataset.width:g} standard errors from the "
            f"center line. A run is {dataset.run} consecutive points on one side of it.",
            partial(draw_charts, analysis.charts),
            (7.0, 0.6 + 1.6 * len(analysis.charts)),
        ),
        Table(
            f"{name}-control-limits",
            "Control limits for the most frequent subgroup size, and the out-of-control subgroups. "
            f"results/datasets/{name}/charts.csv lists every point.",
            ["Chart", "Centre", "Lower", "Upper", "Beyond limits", "In a run"],
            [
                [TITLES[key], *_summarize_chart(c, number_format)]
                for key, c in analysis.charts.items()
            ],
        ),
    ]
    return Section(f"Process: {name}", blocks)


def _build_capability_blocks(
    name: str, analysis: ProcessAnalysis, specification: Specification, confidence: float
) -> Iterator[Block]:
    yield Table(
        f"{name}-capability",
        f"Capability of {name} in the baseline, with two-sided {100 * confidence:g}% confidence "
        "intervals for a normal process. With σ overall, Cp and Cpk are also called Pp and Ppk.",
        ["Index", "σ within", "Lower", "Upper", "σ overall", "Lower", "Upper"],
        [
            [index.capitalize(), *within, *overall]
            for index, (within, overall) in analysis.indices.items()
            if not isnan(within.value)
        ],
    )
    location, dispersion, *_ = analysis.charts.values()
    in_baseline, values = analysis.subgroups.in_baseline, analysis.subgroups.baseline_values
    if signal_count := ((location.beyond | dispersion.beyond) & in_baseline).sum():
        yield (
            f"{signal_count:,} of the {in_baseline.sum():,} baseline points are beyond the control "
            "limits. The indices predict future output only if the process is stable, so look "
            "for an assignable cause and adjust `baseline`."
        )
    below_count = 0 if specification.lower is None else (values < specification.lower).sum()
    above_count = 0 if specification.upper is None else (values > specification.upper).sum()
    yield Figure(
        f"{name}-capability-histogram",
        f"Histogram of the baseline: {below_count + above_count:,} of {len(values):,} "
        "measurements are outside the specification limits.",
        partial(draw_histogram, analysis, specification),
        (7.0, 3.0),
    )


def _summarize_chart(chart: Chart, number_format: str) -> list[str]:
    """Format the lines for the most frequent subgroup size, and the subgroups with each signal."""
    sizes, names = chart.subgroups.sizes, chart.subgroups.names
    index = np.argmax(sizes == np.bincount(sizes).argmax())
    lines = [f"{line[index]:{number_format}}" for line in (chart.center, chart.lower, chart.upper)]
    return lines + [_format_names(names[chart.signals == s]) for s in ("beyond limits", "run")]


def _format_names(names: Array) -> str:
    distinct = list(dict.fromkeys(names))
    omitted_count = len(distinct) - _MAX_LISTED_NAMES
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(distinct[:_MAX_LISTED_NAMES]) + suffix or "none"
