"""Rolling statistics within each account.

Rows are sorted by account and time. Account a has the rows `bounds[a]:bounds[a + 1]`. Each result,
including its rounding error, depends only on the rows of its own window.
"""

import numpy as np

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array


@compile_kernel
def group_rows(account_codes: Array) -> tuple[Array, Array]:
    """Return the stable argsort of `account_codes`, by counting sort, and the group bounds."""
    bounds = np.zeros(account_codes.max() + 2 if len(account_codes) else 1, np.int64)
    for account in account_codes:
        bounds[account + 1] += 1
    bounds = np.cumsum(bounds)
    order, next_index = np.empty(len(account_codes), np.int64), bounds.copy()
    for row, account in enumerate(account_codes):
        order[next_index[account]] = row
        next_index[account] += 1
    return order, bounds


@compile_kernel
def compute_rolling_moments(
    values: Array, bounds: Array, window: int, min_count: int
) -> tuple[Array, Array]:
    """Return the mean and sample SD of the last `window` rows, or NaN below `min_count` rows.

    A running sum would retain the rounding error of an outlier after subtracting it. Instead, each
    account is divided into blocks of `window` rows, so that a window is a suffix of one block plus
    a prefix of the next, and neither sum needs a subtraction. Both are centered on the first value
    of the later block, which is inside the window.
    """
    mean, sd = np.empty(len(values)), np.empty(len(values))
    for account in range(len(bounds) - 1):
        start, stop = bounds[account], bounds[account + 1]
        for block in range(start, stop, window):
            pivot, block_end = values[block], min(block + window, stop)
            # The outputs temporarily hold the suffix sums, so memory is independent of `window`.
            total = square_sum = 0.0
            for row in range(block + window - 1 if block > start else block_end - 1, block - 1, -1):
                if row < block_end:
                    mean[row], sd[row] = total, square_sum
                if block > start and row > block:
                    deviation = values[row - window] - pivot
                    total += deviation
                    square_sum += deviation * deviation
            total = square_sum = 0.0
            for row in range(block, block_end):
                deviation = values[row] - pivot
                total += deviation
                square_sum += deviation * deviation
                count = min(row - start + 1, window)
                shift = (mean[row] + total) / count
                variance = max(sd[row] + square_sum - count * shift * shift, 0.0) / (count - 1)
                mean[row] = pivot + shift if count >= min_count else np.nan
                sd[row] = np.sqrt(variance) if count >= min_count else np.nan
    return mean, sd


@compile_kernel
def compute_rolling_medians(values: Array, bounds: Array, window: int) -> Array:
    """Return the median of the last `window` rows, or of all rows so far if there are fewer."""
    medians, sorted_values = np.empty(len(values)), np.empty(min(window, len(values)))
    for account in range(len(bounds) - 1):
        count = 0
        for row in range(bounds[account], bounds[account + 1]):
            if count < window:
                index, count = count, count + 1
            else:
                index = np.searchsorted(sorted_values, values[row - window])
            while index > 0 and sorted_values[index - 1] > values[row]:
                sorted_values[index] = sorted_values[index - 1]
                index -= 1
            while index < count - 1 and sorted_values[index + 1] < values[row]:
                sorted_values[index] = sorted_values[index + 1]
                index += 1
            sorted_values[index] = values[row]
            medians[row] = (sorted_values[(count - 1) // 2] + sorted_values[count // 2]) / 2
    return medians


@compile_kernel
def shift_rows(values: Array, bounds: Array, lag: int) -> Array:
    """Return the value `lag` rows earlier in the same account, or NaN if there is none."""
    shifted = np.full(len(values), np.nan)
    for account in range(len(bounds) - 1):
        for row in range(bounds[account] + lag, bounds[account + 1]):
            shifted[row] = values[row - lag]
    return shifted


@compile_kernel
def count_recent_events(is_event: Array, times: Array, bounds: Array, max_age: float) -> Array:
    """Count the preceding rows of `is_event` that are less than `max_age` older than each row."""
    counts = np.empty(len(times))
    for account in range(len(bounds) - 1):
        oldest_row, count = bounds[account], 0
        for row in range(bounds[account], bounds[account + 1]):
            while times[row] - times[oldest_row] >= max_age:
                count -= is_event[oldest_row]
                oldest_row += 1
            counts[row] = count
            count += is_event[row]
    return counts


@compile_kernel
def compute_time_since_event(is_event: Array, times: Array, bounds: Array) -> Array:
    """Return the time since the last preceding row of `is_event`, or infinity if there is none."""
    elapsed = np.empty(len(times))
    for account in range(len(bounds) - 1):
        last_event_time = -np.inf
        for row in range(bounds[account], bounds[account + 1]):
            elapsed[row] = times[row] - last_event_time
            if is_event[row]:
                last_event_time = times[row]
    return elapsed
