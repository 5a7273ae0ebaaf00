"""The report section of a series data set: sample series and statistics by class."""

import json

import matplotlib.figure

from pusift.report.blocks import Figure, Section, Table
from pusift.report.dataset import DatasetResults
from pusift.report.figures import COLORS

_MAX_SUBPLOTS = 6


def build_series_section(results: DatasetResults) -> Section:
    name, overview = results.name, json.loads((results.directory / "overview.json").read_text())
    classes, unit = overview["classes"], overview["unit"]
    plotted = classes[:_MAX_SUBPLOTS]

    def draw_samples(figure: matplotlib.figure.Figure) -> None:
        column_count = 2 if len(plotted) == 4 else min(len(plotted), 3)
        grid = figure.subplots(1 + (len(plotted) > 3), column_count, sharey=True, squeeze=False)
        for axes, summary, color in zip(grid.flat, plotted, COLORS, strict=False):
            for steps, values in summary["samples"]:
                axes.plot(steps, values, color=color, linestyle="-", linewidth=0.7, alpha=0.6)
            axes.set(title=summary["name"][:40], xlabel="Time step")
        for axes in grid.flat[len(plotted) :]:
            axes.remove()
        grid[0, 0].set(ylabel=overview["channel"] or "Value")

    introduction = (
        f"Each of the {overview['count']:,} {unit} has {overview['features']:,} features, stored "
        f"in datasets/{name}/features.parquet. {overview['undefined']:.1%} of the values are "
        "undefined, and are imputed from P and U."
    )
    samples = Figure(
        f"series-{name}-samples",
        f"Sample {unit} of {'each class' if plotted == classes else 'the largest classes'}.",
        draw_samples,
        (7.0, 4.4 if len(plotted) > 3 else 2.6),
    )
    table = Table(
        f"series-{name}-classes",
        "Classes in descending order of size.",
        ["Class", unit.capitalize(), "Minimum length", "Maximum length", "Missing fraction"],
        [[c["name"], c["count"], c["shortest"], c["longest"], c["gap_share"]] for c in classes],
    )
    return Section(f"Series: {name}", [introduction, samples, table])
