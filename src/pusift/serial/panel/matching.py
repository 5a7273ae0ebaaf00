"""Matching of confirmed cases to their transactions, whose times may differ in precision."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pusift.files.inferences import record_inference

_MICROSECONDS = {"second": 10**6, "minute": 60 * 10**6, "hour": 3600 * 10**6, "day": 86_400 * 10**6}


def match_cases(frame: pd.DataFrame, time_precision: str) -> pd.DataFrame:
    """Give each row of P the time of its row in U, so that the two are duplicates.

    The rows must have the same account, value and category. Each row matches at most once, and
    more precise matches come first. `time_precision` is the coarsest unit that is tried.
    """
    in_u = frame.role.eq("unlabeled")
    # Rows that the `confirmed` column selects are not repeated in U.
    if not in_u.any() or not (in_p := frame.role.eq("positive")).any():
        return frame
    if not (in_p := in_p & ~frame.file.isin(frame.file[in_u].unique())).any():
        return frame
    rows = frame[in_p | (in_u & frame.value.isin(frame.value[in_p]))]
    rows = rows.assign(
        key=rows.groupby(list(rows.filter(["account", "value", "category"]))).ngroup(),
        utc=(rows.time * 1e6).round().astype(np.int64),
        local=(rows.clock * 1e6).round().astype(np.int64),
    ).sort_values("utc", kind="stable")
    cases, candidates = rows[rows.role.eq("positive")], rows[rows.role.eq("unlabeled")]
    candidates = candidates[candidates.key.isin(cases.key)]
    times, methods = frame.time.copy(), pd.Series("unmatched", cases.index)
    for method, case_keys, candidate_keys in _iter_match_keys(cases, candidates, time_precision):
        pairs = _number_rows(cases, case_keys).merge(
            _number_rows(candidates, candidate_keys), on=["key", "match", "occurrence"]
        )
        times.loc[pairs.index_x] = candidates.time.loc[pairs.index_y].to_numpy()
        methods.loc[pairs.index_x] = method
        cases, candidates = cases.drop(index=pairs.index_x), candidates.drop(index=pairs.index_y)
        if not cases.key.isin(candidates.key).any():
            break
    for file, file_methods in methods.groupby(frame.file[methods.index], observed=True):
        counts = ", ".join(f"{n:,} {method}" for method, n in Counter(file_methods).most_common())
        decision = "matched cases to U by account, value and time"
        record_inference(str(file), "time_precision", decision, counts)
    return frame.assign(time=times)


def _iter_match_keys(
    cases: pd.DataFrame, candidates: pd.DataFrame, time_precision: str
) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """Yield each matching rule of `time_precision`: its name and the join keys of both frames."""
    yield "exactly", cases.utc, candidates.utc
    if time_precision == "exact":
        return
    if "id" in cases:
        yield "by id", cases.id.dropna(), candidates.id.dropna()
    yield "by local time", cases.local, candidates.local
    for name, unit in _MICROSECONDS.items():
        for method, shift in ("truncated", 0), ("rounded", unit // 2):
            for column in "local", "utc":
                left, right = cases[column], candidates[column]
                description = f"{method} to the {name}"
                yield description, left[left % unit == 0] // unit, (right + shift) // unit
                yield description, (left + shift) // unit, right[right % unit == 0] // unit
        if name == time_precision:
            return


def _number_rows(rows: pd.DataFrame, match_keys: pd.Series) -> pd.DataFrame:
    """Return the index, `key`, `match` and occurrence number of the `rows` in `match_keys`."""
    keys = rows[["key"]].join(match_keys.rename("match"), how="inner")
    return keys.assign(occurrence=keys.groupby(["key", "match"]).cumcount()).reset_index()
