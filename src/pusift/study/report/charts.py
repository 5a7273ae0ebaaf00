"""Line charts, heat maps and critical-difference diagrams. All lengths are in inches.

Each chart positions its own axes and has few ticks, because the layout engine and the ticks take
longer to render than the data.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as MplFigure

from pusift.core.matrix import Array
from pusift.evaluate.statistics.ranks import find_rank_cliques
from pusift.report.blocks import Figure
from pusift.report.figures import COLORS, MARKERS
from pusift.study.report.formatting import BASELINE_LABELS

BASELINE_LABEL = BASELINE_LABELS["everything_positive"]
_FIGURE_WIDTH = 7.0
_MAX_LABEL_LENGTH = 28


@dataclass(frozen=True)
class Panel:
    """One subplot of a `LineChart`."""

    title: str
    line_labels: Sequence[str]
    values: Array
    """An array of shape (lines, points, 3), whose last axis is (value, lower, upper)."""
    is_failed: Array | np.bool_ = np.False_
    """A mask of shape (lines, points): whether the mean at that point includes a failed fit."""


def add_axes(figure: MplFigure, *bounds: float) -> Axes:
    """Disable the layout engine of `figure`, and add axes at (left, bottom, width, height)."""
    figure.set_layout_engine(None)
    return figure.add_axes(tuple(np.array(bounds) / np.tile(figure.get_size_inches(), 2)))


def _truncate_label(label: str) -> str:
    return label if len(label) <= _MAX_LABEL_LENGTH else f"…{label[1 - _MAX_LABEL_LENGTH :]}"


def _estimate_width(labels: Sequence[str]) -> float:
    """Return the approximate width of the longest of `labels` after truncation, with padding."""
    return 0.25 + 0.072 * max(len(_truncate_label(label)) for label in labels)


@dataclass(frozen=True)
class LineChart:
    """Small multiples that share a y-axis from 0 to 1."""

    panels: Sequence[Panel]
    tick_labels: Sequence[str]
    x_label: str
    y_label: str
    colored_labels: Sequence[str]
    """The labels of the lines that get a color and a legend entry. Other lines are gray."""
    baseline: float | list[float] | None = None
    """The F1 of the all-positive baseline: a constant, or one value per point."""
    max_columns: int = 3
    panel_height: float = 1.55

    def to_figure(self, name: str, caption: str) -> Figure:
        if any(np.isfinite(panel.values[..., 1]).any() for panel in self.panels):
            caption += " Error bars are 95% confidence intervals."
        if any(panel.is_failed.any() for panel in self.panels):
            caption += " A cross marks a mean that includes a failed fit, which counts as 0."
        margins = 0.5 + 0.2 * ceil((len(self.colored_labels) + 1) / self._legend_columns)
        return Figure(
            name, caption, self._draw_figure, (_FIGURE_WIDTH, margins + self._grid_height)
        )

    @property
    def _grid_height(self) -> float:
        return ceil(len(self.panels) / self.max_columns) * (self.panel_height + 0.3)

    @property
    def _legend_labels(self) -> list[str]:
        return [*self.colored_labels, *([] if self.baseline is None else [BASELINE_LABEL])]

    @property
    def _legend_columns(self) -> int:
        widths = sorted((_estimate_width([x]) + 0.3 for x in self._legend_labels), reverse=True)
        return int((np.cumsum(widths) < _FIGURE_WIDTH).sum())

    def _draw_figure(self, figure: MplFigure) -> None:
        column_count, point_count = min(self.max_columns, len(self.panels)), len(self.tick_labels)
        width, height = (_FIGURE_WIDTH - 0.55) / max(column_count, 2), self.panel_height
        tick_step = ceil(point_count * _estimate_width(self.tick_labels) / width / 1.3)
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, column_count)
            bottom = 0.45 + self._grid_height - (row + 1) * (height + 0.3)
            axes = add_axes(figure, 0.55 + column * width, bottom, width - 0.15, height)
            self._draw_panel(axes, panel)
            if is_leftmost := column == 0:
                axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
            if is_lowest := index + column_count >= len(self.panels):
                axes.set_xticks(range(0, point_count, tick_step), self.tick_labels[::tick_step])
            axes.xaxis.set_visible(is_lowest)
            axes.yaxis.set_visible(is_leftmost)
        draw_text = partial(figure.text, transform=figure.dpi_scale_trans)
        draw_text(0.5 + column_count * width / 2, 0.04, self.x_label, ha="center")
        draw_text(0.07, 0.3 + self._grid_height / 2, self.y_label, rotation=90, va="center")
        lines = {line.get_gid(): line for axes in figure.axes for line in axes.lines}
        handles = [lines[label] for label in self._legend_labels]
        labels = map(_truncate_label, self._legend_labels)
        figure.legend(handles, labels, loc="upper center", ncols=self._legend_columns)

    def _draw_panel(self, axes: Axes, panel: Panel) -> None:
        ticks, x_limits = np.arange(len(self.tick_labels)), (-0.5, len(self.tick_labels) - 0.5)
        axes.set(xlim=x_limits, ylim=(-0.03, 1.03))
        font_size = 9 if self.max_columns < 4 else 7.5
        axes.text(0, 1.03, _truncate_label(panel.title), transform=axes.transAxes, size=font_size)
        axes.hlines([0.25, 0.5, 0.75, 1], *x_limits, color="#e8eaec", linewidth=0.6, zorder=0)
        x_by_line = ticks + np.zeros((len(panel.line_labels), 1))
        error_bars, dodge_width = [], min(0.05 * len(ticks), 0.4)
        for label, x, y in zip(panel.line_labels, x_by_line, panel.values, strict=True):
            if label not in self.colored_labels:
                axes.plot(x, y[:, 0], ".-", color="#b8bcc0", linewidth=0.6, zorder=1)
                continue
            i = self.colored_labels.index(label)
            x += dodge_width * ((i + 0.5) / len(self.colored_labels) - 0.5)  # separate the bars
            axes.plot(x, y[:, 0], f"{MARKERS[i]}-", c=COLORS[i], ms=3, lw=1, gid=label)
            error_bars += [(*bar, COLORS[i]) for bar in zip(x, *y[:, 1:].T, strict=True)]
        x, lower, upper, colors = zip(*error_bars, strict=True)
        axes.vlines(x, lower, upper, colors=colors, linewidth=0.8, alpha=0.45)
        if panel.is_failed.any():
            axes.plot(x_by_line[panel.is_failed], panel.values[panel.is_failed, 0], "kx", mew=0.6)
        if self.baseline is not None:
            x = ticks if np.ndim(self.baseline) else np.array(x_limits)
            axes.plot(x, np.broadcast_to(self.baseline, len(x)), "k--", lw=0.8, gid=BASELINE_LABEL)


def build_heat_map(
    name: str,
    caption: str,
    values: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    baseline: float,
) -> Figure:
    """Return a heat map of `values` from 0 to 1, in a color map that is legible in grayscale.

    `rows` and `columns` are the axis labels. Values <= `baseline` get a dagger.
    """
    left = _estimate_width(rows)
    column_width = min(1.1, (_FIGURE_WIDTH - left - 0.1) / len(columns))
    rotation = 90 if _estimate_width(columns) - 0.2 > column_width else 0
    top, row_height = (_estimate_width(columns), 0.24) if rotation else (0.3, 0.32)
    width, height = column_width * len(columns), row_height * len(rows)

    def draw_heat_map(figure: MplFigure) -> None:
        axes = add_axes(figure, left, 0.05, width, height)
        axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1, edgecolor="white")
        axes.set(ylim=(len(rows), 0))
        axes.set_axis_off()
        for y, label in enumerate(map(_truncate_label, rows)):
            axes.text(-0.08 / column_width, y + 0.5, label, ha="right", va="center")
        for x, label in enumerate(map(_truncate_label, columns)):
            axes.text(x + 0.5, -0.2, label, ha="center", va="bottom", rotation=rotation)
        decimals, font_size = (3, 9) if column_width > 0.55 else (2, 6.5)
        for y, x in np.argwhere(~np.isnan(values)):
            text = f"{values[y, x]:.{decimals}f}{'†' if values[y, x] <= baseline else ''}"
            color = "white" if values[y, x] > 0.62 else "black"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=font_size, c=color)

    caption += f" † marks a score at or below the all-positive baseline, {baseline:.3f}."
    return Figure(name, caption, draw_heat_map, (left + width + 0.1, top + height + 0.05))


def build_rank_diagram(
    name: str, caption: str, labels: Sequence[str], mean_ranks: Array, critical_difference: float
) -> Figure:
    """Return a critical-difference diagram (Demšar 2006). The unit of its y-axis is the inch."""
    count, cliques = len(labels), find_rank_cliques(mean_ranks, critical_difference)
    first_label_y = 0.2 + 0.08 * len(cliques)
    max_y = first_label_y + 0.19 * ceil(count / 2)
    margin = _estimate_width(labels) + 0.35

    def draw_diagram(figure: MplFigure) -> None:
        axes = add_axes(figure, margin, 0, _FIGURE_WIDTH - 2 * margin, max_y + 0.7)
        axes.set(xlim=(1, count), ylim=(max_y, -0.7))
        axes.set_axis_off()
        draw_line = partial(axes.plot, linestyle="-", color="black", linewidth=0.8, clip_on=False)
        draw_line([1, count], [0, 0])
        axes.vlines(range(1, count + 1), -0.05, 0, color="black", linewidth=0.8, clip_on=False)
        for rank in range(1, count + 1, ceil(count / 10)):
            axes.text(rank, -0.09, str(rank), ha="center")
        draw_line([1, min(1 + critical_difference, count)], [-0.38, -0.38], marker="|")
        axes.text(1, -0.48, f"Critical difference {critical_difference:.2f}")
        for position, method in enumerate(np.argsort(mean_ranks, kind="stable")):
            rank, is_left = mean_ranks[method], position < count / 2
            y = first_label_y + 0.19 * (position if is_left else count - 1 - position)
            edge, offset = (1, -0.015 * count) if is_left else (count, 0.015 * count)
            draw_line([rank, rank, edge + offset], [0, y, y], color="#555555", linewidth=0.6)
            text = f"{_truncate_label(labels[method])} ({rank:.1f})"
            axes.text(edge + 2 * offset, y, text, ha="right" if is_left else "left", va="center")
        for index, rank_range in enumerate(cliques):
            draw_line(rank_range, [0.1 + 0.08 * index] * 2, color=COLORS[0], linewidth=3)

    return Figure(name, caption, draw_diagram, (_FIGURE_WIDTH, max_y + 0.7))
