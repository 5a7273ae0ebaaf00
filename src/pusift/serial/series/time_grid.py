"""The assignment of the times of a series to the steps of a regular grid."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pusift.core.matrix import Array
from pusift.errors import ConfigurationError, LimitExceededError
from pusift.files.inferences import record_inference
from pusift.serial.series import calendars
from pusift.serial.series.calendars import DAY, HOUR, MONTH
from pusift.serial.series.settings import SeriesDataset
from pusift.serial.series.time_axis import TimeAxis

_MAX_STEPS_PER_VALUE, _MAX_UNCHECKED_STEPS = 100, 10_000
_MIN_REGULAR_FRACTION, _MIN_IRREGULAR_ROWS = 0.8, 100


class TimeGrid:
    """Computes the steps of the series in one file, and records what it has inferred."""

    def __init__(self, axis: TimeAxis, file: str, dataset: SeriesDataset) -> None:
        self.axis, self.file, self.dataset = axis, file, dataset
        self.series_counts_by_step: Counter[float] = Counter()
        self.removed_steps_by_calendar: Counter[str] = Counter()
        self.gap_count = 0
        if dataset.calendar in ("weekdays", "business") and axis.clock is None:
            message = f"{file}: `calendar: {dataset.calendar}` requires dates."
            raise ConfigurationError(message, path=file, setting="calendar", expected="continuous")

    def compute_steps(self, rows: Array, location: str) -> Array:
        """Return the grid index of each of `rows`, which are sorted by time.

        Raises `LimitExceededError` for `location` if the grid is mostly empty.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            intervals = np.diff(self.axis.times[rows])
            if self.dataset.calendar == "rows" or not intervals.any():
                return np.arange(len(rows))
            strides, step = _compute_strides(intervals, self.dataset.time_step)
        if self.axis.clock is not None and strides.max() > 1:
            strides = self._apply_calendar(self.axis.clock[rows], strides, step)
        if not strides.sum() <= max(_MAX_UNCHECKED_STEPS, _MAX_STEPS_PER_VALUE * len(rows)):
            raise LimitExceededError(
                f"{location} has {len(rows):,} values over {strides.sum():,.0f} time steps. The "
                f"limit is {_MAX_STEPS_PER_VALUE} steps per value. Check for an incorrect time, or "
                "give each contiguous segment its own id.",
                path=self.file,
            )
        steps = np.concatenate([[0], strides.cumsum()]).astype(int)
        self.series_counts_by_step[step] += 1
        self.gap_count += steps[-1] + 1 - len(rows)
        return steps

    def record_inferences(self) -> None:
        for calendar, count in self.removed_steps_by_calendar.items():
            evidence = f"{count:,} steps without a row follow that pattern, and are not gaps"
            record_inference(self.file, "calendar", f"calendar of {calendar}", evidence)
        counts: Counter[str] = Counter()
        for step, count in self.series_counts_by_step.items():
            counts[f"{step:g}" if self.axis.is_numeric else _format_duration(step)] += count
        if counts and not self.dataset.time_step:
            name, count = counts.most_common(1)[0]
            decision = f"time step {name}" if len(counts) == 1 else "time step by series"
            evidence = (
                f"{name} is the median interval in {count:,} of {counts.total():,} series; "
                f"{self.gap_count:,} steps are gaps"
            )
            record_inference(self.file, "time_step", decision, evidence)

    @cached_property
    def _file_days(self) -> Array:
        clock = np.asarray(self.axis.clock)
        return np.unique(calendars.to_days(clock[np.isfinite(clock)]))

    def _apply_calendar(self, clock: Array, strides: Array, step: float) -> Array:
        """Return the strides in the calendar that explains the most gaps, or else `strides`."""
        if not np.diff(clock).max() > 0:
            return strides
        seconds = _compute_strides(np.diff(clock), None)[1]
        if self.dataset.time_step:
            # `step` is in the unit of the column, in which the series spans `strides.sum()` steps.
            seconds = np.ptp(clock) / strides.sum() if self.axis.is_numeric else step
        may_be_monthly = seconds >= 25 * DAY and not (
            self.dataset.calendar or self.dataset.time_step
        )
        if may_be_monthly and (months := calendars.compute_month_intervals(clock)) is not None:
            return _compute_strides(months, None)[0]
        is_forced = self.dataset.calendar in ("weekdays", "business")
        best_name, best = None, strides
        for name, intervals, needs_evidence in self._iter_calendars(clock, seconds):
            if intervals is None or not intervals.max() > 0:
                continue
            candidate = _compute_strides(intervals, seconds if self.dataset.time_step else None)[0]
            is_regular = (candidate == 1).mean() >= _MIN_REGULAR_FRACTION or (
                candidate > 1
            ).sum() < 2
            has_evidence = is_forced or is_regular or len(clock) >= _MIN_IRREGULAR_ROWS
            if candidate.sum() < best.sum() and (has_evidence or not needs_evidence):
                best_name, best = name, candidate
        if best_name and not is_forced:
            self.removed_steps_by_calendar[best_name] += int(strides.sum() - best.sum())
        return best

    def _iter_calendars(
        self, clock: Array, step: float
    ) -> Iterator[tuple[str, Array | None, bool]]:
        """Yield the name and intervals of each calendar, and whether it may fit by chance."""
        calendar = self.dataset.calendar
        if step > HOUR:
            yield "local time", np.diff(clock), False
        if calendar == "continuous":
            return
        if step > 4 * DAY:
            return
        is_open = calendars.WEEKDAYS
        if not calendar:
            is_open = calendars.detect_open_weekdays(clock, self._file_days)
        if calendar == "weekdays":
            yield "weekdays", calendars.compute_business_intervals(clock, is_open, None, None), True
            return
        is_intraday = step <= DAY / 2 and calendars.has_daily_cycle(clock)
        holiday_days = self._file_days if is_open.sum() in (5, 6) else None
        if not is_open.all():
            intervals = calendars.compute_business_intervals(clock, is_open, holiday_days, None)
            yield "business days", intervals, True
        if is_intraday:
            intervals = calendars.compute_business_intervals(clock, is_open, holiday_days, step)
            yield "business hours", intervals, True
            yield "weekly hours", calendars.compute_weekly_intervals(clock, step), True


def _compute_strides(intervals: Array, step: float | None) -> tuple[Array, float]:
    """Return `intervals` as whole steps, and `step`, by default the median positive interval."""
    if not step:
        positive = intervals[intervals > 0]
        step = float(np.partition(positive, middle := (len(positive) - 1) // 2)[middle])
    return np.maximum(np.round(intervals / step), 1), step


def _format_duration(seconds: float) -> str:
    months = round(seconds / MONTH)
    if months and seconds % calendars.WEEK and abs(seconds - months * MONTH) < 3 * DAY:
        return f"{months} month{'s' * (months > 1)}"
    units = {"d": DAY, "h": HOUR, "min": 60, "s": 1}
    unit = next((name for name, size in units.items() if seconds % size == 0), "s")
    return f"{seconds / units[unit]:.4g} {unit}"
