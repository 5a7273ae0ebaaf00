"""Calendars, which remove the periods without observations from the intervals of a series.

Each function takes `clock`, the sorted local times of one series in seconds, and returns one
interval for each consecutive pair, or None if the calendar does not apply.
"""

import numpy as np

from pusift.core.matrix import Array

HOUR, DAY, WEEK = 3600, 86_400, 7 * 86_400
MONTH = 365.2425 * DAY / 12
WEEKDAYS = np.arange(7) < 5

_MAX_HOLIDAY_RUN = 3
_MIN_CLOSED_SECONDS = 1800
_MIN_WEEKS = 3


def to_days(clock: Array) -> Array:
    return (clock // DAY).astype(np.int64)


def to_weekdays(days: Array) -> Array:
    """Return 0 for Monday to 6 for Sunday. Day 0 is 1 January 1970, a Thursday."""
    return (days + 3) % 7


def compute_month_intervals(clock: Array) -> Array | None:
    """Return whole months, if each interval is one within 5 days, as between last business days."""
    intervals = np.diff(clock)
    months = np.round(intervals / MONTH)
    is_monthly = months.all() and (abs(intervals - months * MONTH) <= 5 * DAY).all()
    # Steps of four weeks or of 30 days are not months.
    days = np.round(intervals / DAY)
    is_fixed = len(days) > 2 and not (days % max(days.min(), 1)).any()
    return months * MONTH if is_monthly and not is_fixed else None


def detect_open_weekdays(clock: Array, file_days: Array) -> Array:
    """Return the mask of the weekdays on which the series is observed, from Monday.

    A series that is too short to show a pattern omits the weekend if all of `file_days` do.
    """
    if clock[-1] - clock[0] < _MIN_WEEKS * WEEK:
        return WEEKDAYS if WEEKDAYS[to_weekdays(file_days)].all() else np.ones(7, bool)
    counts = np.bincount(to_weekdays(np.unique(to_days(clock))), minlength=7)
    return counts > counts.max() / 5


def compute_business_intervals(
    clock: Array, is_open: Array, file_days: Array | None, hour_step: float | None
) -> Array:
    """Remove the weekdays that are not `is_open`, and optionally holidays and closed hours.

    Holidays are short runs of days that are absent from the sorted `file_days`. Closed hours are
    detected if `hour_step`, the step in seconds, is given.
    """
    days = to_days(clock)
    starts, ends = np.minimum(days[:-1] + 1, days[1:]), days[1:]
    skipped = np.busday_count(starts.astype("M8[D]"), ends.astype("M8[D]"), weekmask=is_open)
    if file_days is not None:
        observed = file_days.searchsorted(ends) - file_days.searchsorted(starts)
        skipped = np.where(skipped <= _MAX_HOLIDAY_RUN, np.minimum(skipped, observed), skipped)
    phases, day_length = _compress_cycle(clock, DAY, hour_step) if hour_step else (clock % DAY, DAY)
    return ((np.diff(days) > 0) + skipped) * day_length + np.diff(phases)


def compute_weekly_intervals(clock: Array, step: float) -> Array | None:
    """Remove the hours that are closed in every week, such as Friday 22:00 to Sunday 22:00."""
    if clock[-1] - clock[0] < _MIN_WEEKS * WEEK:
        return None
    phases, week_length = _compress_cycle(clock, WEEK, step)
    return np.diff(clock // WEEK) * week_length + np.diff(phases)


def has_daily_cycle(clock: Array) -> bool:
    """Return whether `clock` covers the day at least twice, which closed hours need as evidence."""
    return bool(clock[-1] - clock[0] >= 2 * DAY or len(clock) >= 2 * len(np.unique(clock % DAY)))


def _compress_cycle(clock: Array, period: int, step: float) -> tuple[Array, float]:
    """Return the phases of `clock` and the `period`, without the parts that are never observed."""
    phases, indices = np.unique(clock % period, return_inverse=True)
    closed = np.diff(phases, append=phases[0] + period) - step
    closed[closed < max(_MIN_CLOSED_SECONDS, step / 2)] = 0
    return (phases - closed.cumsum() + closed)[indices], period - closed.sum()
