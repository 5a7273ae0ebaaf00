"""The hour that occurs twice on a local clock when daylight saving time ends."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pusift.files.time_zones import Timestamps, convert_to_utc

Indices = NDArray[np.intp]

_ZERO, _HOUR = np.timedelta64(0, "h"), np.timedelta64(1, "h")
_TRANSITION_ZONES = [
    *["Europe/London", "Europe/Paris", "Europe/Athens", "America/New_York", "America/Mexico_City"],
    *["America/Santiago", "America/Sao_Paulo", "Australia/Sydney", "Africa/Cairo"],
    "Asia/Jerusalem",
]
"""One zone for each common rule for the end of daylight saving time."""


def find_second_occurrences(
    clock: Timestamps, is_ambiguous: NDArray[np.bool_], groups: Indices, allows_ties: bool
) -> tuple[NDArray[np.bool_], int | None]:
    """Return the mask of the rows after the clock change, and the first row that is undecidable.

    The rows of a group must be in ascending or descending order. Its clock then steps back at most
    once per change. Unless `allows_ties`, an equal time is also a step back. A file that is in
    order as a whole is one group, so that a row alone in its group is also decided.
    """
    is_second = np.zeros(len(clock), bool)
    if allows_ties and _orient_rows(np.flatnonzero(~np.isnat(clock)), clock, is_ambiguous)[1]:
        is_second, row = _split_groups(clock, is_ambiguous, np.zeros_like(groups), allows_ties)
        if row is None and is_second.any():
            return is_second, None
    return _split_groups(clock, is_ambiguous, groups, allows_ties)


def detect_clock_change(clock: Timestamps, groups: Indices) -> int | None:
    """Return a row at which an ordered group steps back in the repeated hour of a common zone."""
    intervals = np.diff(clock)
    if (intervals < _ZERO).sum() > (intervals > _ZERO).sum():
        intervals = -intervals
    candidates = clock[1:][(intervals < _ZERO) & (intervals > -_HOUR)]
    hours = np.unique(candidates.astype("M8[h]")).astype(clock.dtype)
    for zone in _TRANSITION_ZONES if len(hours) else []:
        if len(repeated := hours[np.less(*convert_to_utc(hours, zone))]):
            is_ambiguous = np.isin(clock.astype("M8[h]").astype(clock.dtype), repeated)
            for rows, is_ordered in _iter_ambiguous_rows(clock, is_ambiguous, groups):
                if is_ordered and (is_backward := np.diff(clock[rows]) < _ZERO).sum() == 1:
                    return int(rows[is_backward.argmax() + 1])
    return None


def _split_groups(
    clock: Timestamps, is_ambiguous: NDArray[np.bool_], groups: Indices, allows_ties: bool
) -> tuple[NDArray[np.bool_], int | None]:
    is_second = np.zeros(len(clock), bool)
    for rows, is_ordered in _iter_ambiguous_rows(clock, is_ambiguous, groups):
        intervals = np.diff(clock[rows])
        steps_back = np.flatnonzero(intervals < _ZERO if allows_ties else intervals <= _ZERO)
        if len(steps_back) > 1 or (len(rows) > 1 and not is_ordered):
            return is_second, int(rows[1])
        if len(steps_back):
            is_second[rows[steps_back[0] + 1 :]] = True
    return is_second, None


def _iter_ambiguous_rows(
    clock: Timestamps, is_ambiguous: NDArray[np.bool_], groups: Indices
) -> Iterator[tuple[Indices, bool]]:
    """Yield the rows of each group and repeated hour, and whether the group is in time order."""
    rows = np.flatnonzero(np.isin(groups, groups[is_ambiguous]) & ~np.isnat(clock))
    rows = rows[groups[rows].argsort(kind="stable")]
    for group in np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1):
        oriented, is_ordered = _orient_rows(group, clock, is_ambiguous)
        ambiguous = oriented[is_ambiguous[oriented]]
        changes = np.flatnonzero(abs(np.diff(clock[ambiguous])) > 3 * _HOUR) + 1
        yield from ((part, is_ordered) for part in np.split(ambiguous, changes))


def _orient_rows(
    rows: Indices, clock: Timestamps, is_ambiguous: NDArray[np.bool_]
) -> tuple[Indices, bool]:
    """Reverse `rows` if they descend, and return whether they ascend outside the repeated hours."""
    for oriented in rows, rows[::-1]:
        intervals = np.diff(clock[oriented])
        is_repeat = is_ambiguous[oriented[1:]] & is_ambiguous[oriented[:-1]] & (intervals > -_HOUR)
        if (is_repeat | (intervals >= _ZERO)).all():
            return oriented, True
    return rows, False
