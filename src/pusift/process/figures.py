"""Plots of the control charts and of the capability histogram."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pusift.process.analysis import ProcessAnalysis
from pusift.process.charts import Chart
from pusift.process.settings import Specification
from pusift.report.figures import COLORS

TITLES = {"xbar": "X-bar", "r": "R", "s": "S", "individuals": "Individuals", "mr": "Moving range"}
_MAX_VECTOR_POINTS = 2000
"""A chart with more points is rasterized."""
BLUE, RED, GREEN, _, ORANGE, SKY, BLACK = COLORS


def draw_charts(charts: Mapping[str, Chart], figure: Figure) -> None:
    panels = figure.subplots(len(charts))
    for axes, (name, chart) in zip(panels, charts.items(), strict=True):
        _draw_chart(axes, chart)
        axes.set_ylabel(TITLES[name])
    panels[-1].set_xlabel("Subgroup" if "xbar" in charts else "Measurement")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)


def _draw_chart(axes: Axes, chart: Chart) -> None:
    x, y, names = np.arange(len(chart.values)), chart.values, chart.subgroups.names
    is_rasterized = len(x) > _MAX_VECTOR_POINTS
    # The step lines and the shading get a vertex only where one of their values changes.
    steps = np.column_stack([chart.subgroups.in_baseline, chart.center, chart.lower, chart.upper])
    starts = np.flatnonzero(np.r_[True, np.diff(steps, axis=0).any(axis=1)])
    edges = np.r_[starts, len(x)] - 0.5
    baseline, center, lower, upper = steps[np.r_[starts, -1]].T
    transform = axes.get_xaxis_transform()
    axes.fill_between(
        edges, baseline, step="post", color="0.93", lw=0, transform=transform, label="Baseline"
    )
    plot_line = partial(axes.plot, lw=0.8, rasterized=is_rasterized)
    plot_steps = partial(plot_line, edges, drawstyle="steps-post", color=BLACK)
    plot_steps(center, "-", label="Center line")
    plot_steps(lower, "--", label="Control limits")
    plot_steps(upper, "--")
    plot_line(x, y, "," if is_rasterized else "o-" if len(x) <= 100 else "-", color=BLUE, ms=3)
    plot_signals = partial(plot_line, ms=1.5 if is_rasterized else 5)
    in_run = chart.in_run & ~chart.beyond
    plot_signals(x[chart.beyond], y[chart.beyond], "s", color=RED, label="Beyond limits")
    plot_signals(x[in_run], y[in_run], "^", color=ORANGE, label="Run on one side")
    axes.set_xlim(edges[0], edges[-1])
    axes.ticklabel_format(axis="y", useOffset=False)
    name_length = max(len(names[0]), len(names[-1]))
    axes.xaxis.set_major_locator(MaxNLocator(8 if name_length < 8 else 4, integer=True))
    axes.xaxis.set_major_formatter(lambda i, _: names[int(i)][:19] if 0 <= i < len(x) else "")


def draw_histogram(analysis: ProcessAnalysis, specification: Specification, figure: Figure) -> None:
    axes = figure.subplots()
    values = analysis.subgroups.baseline_values
    axes.hist(values, "sturges", density=True, color=SKY, alpha=0.6, ec="white", label="Baseline")
    z = np.linspace(-4, 4, 161)
    for sigma, color, line_style, label in [
        (analysis.sigma_within.value, BLUE, "-", "Normal, σ within"),
        (analysis.sigma_overall, BLACK, "--", "Normal, σ overall"),
    ]:
        density = np.exp(-(z**2) / 2) / (sigma * np.sqrt(2 * np.pi))
        axes.plot(analysis.mean + sigma * z, density, line_style, color=color, lw=1.2, label=label)
    for x, color, line_style, label in [
        (specification.lower, RED, "-", "LSL"),
        (specification.effective_target, GREEN, ":", "Target"),
        (specification.upper, RED, "-", "USL"),
    ]:
        if x is not None:
            axes.axvline(x, color=color, lw=1, ls=line_style)
            axes.text(
                x, 1.01, label, ha="center", va="bottom", transform=axes.get_xaxis_transform()
            )
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set(xlabel="Measurement", ylabel="Density")
    figure.legend(loc="outside lower center", ncols=3)
