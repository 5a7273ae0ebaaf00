"""Subgroup names that recur, either in distinct subgroups or in the scattered rows of one."""

from collections import Counter

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.files.inferences import record_inference
from pusift.process.settings import ProcessDataset

_MIN_Z_SCORE = 3


def split_repeated_names(rows: pa.Table, dataset: ProcessDataset, path: str) -> pa.Table | None:
    """Return `rows` in production order with a distinct "name" for each run of equal names.

    Return None if the rows with one name form one subgroup.
    """
    if dataset.repeated_names == "merge" or not len(rows):
        return None
    is_wide = sum(map(str.isdecimal, rows.column_names)) > 1
    evidence = ""
    for ordered, boundary_column in _list_row_orders(rows, bool(dataset.time)):
        codes = _encode_names(ordered)
        is_start = np.diff(codes, prepend=-1) != 0
        if boundary_column:
            is_start[1:] |= np.diff(ordered[boundary_column].to_numpy()) != 0
        starts, name_count = np.flatnonzero(is_start), codes.max() + 1
        if len(starts) == name_count:
            break
        sizes = np.diff(starts, append=len(codes))
        run_evidence = (
            f"{name_count:,} names occur in {len(starts):,} runs of consecutive rows, with a "
            f"median length of {np.median(sizes):g}"
        )
        evidence = evidence or run_evidence
        if dataset.repeated_names or is_wide or _are_runs_subgroups(codes, starts, sizes):
            if not dataset.repeated_names:
                record_inference(path, "repeated_names", "each run is a subgroup", run_evidence)
            names = _make_unique_names(ordered["name"].take(starts).to_pylist())
            column = pa.array(names).take(np.cumsum(is_start) - 1)
            return ordered.drop_columns("name").append_column("name", column)
    if evidence:
        record_inference(path, "repeated_names", "rows with one name are one subgroup", evidence)
    return None


def _encode_names(rows: pa.Table) -> Array:
    return rows["name"].combine_chunks().dictionary_encode().indices.to_numpy()


def _list_row_orders(rows: pa.Table, has_time: bool) -> list[tuple[pa.Table, str | None]]:
    """Return the candidate production orders, each with a column whose changes also end a run."""
    if not has_time:
        return [(rows, "file")]
    rows = rows.sort_by("sort_key")
    pairs = np.column_stack([rows["sort_key"].to_numpy(), _encode_names(rows)])
    _, first_indices, inverse = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    # The rows of one time, such as a date, may be shuffled.
    grouped = rows.take(np.argsort(first_indices[inverse.ravel()], kind="stable"))
    return [(rows, None), (grouped, "sort_key")]


def _are_runs_subgroups(codes: Array, starts: Array, sizes: Array) -> bool:
    """Return whether the runs that begin at `starts` are complete subgroups, and not fragments."""
    if sizes.min() == sizes.max():
        return bool(sizes[0] > 1)
    counts = np.bincount(codes)
    if len(counts) > 2 and counts.min() == counts.max() and len(starts) <= 2 * len(counts):
        return False  # the fragments add up to subgroups of one size
    is_first = np.zeros(len(starts), bool)
    is_first[np.unique(codes[starts], return_index=True)[1]] = True
    # A late measurement of an earlier subgroup is a short run.
    if np.median(sizes[~is_first]) <= max(1, np.median(sizes[is_first]) / 2):
        return False
    if np.bincount(sizes)[2:].max() > 0.75 * len(sizes):
        return True
    # The runs test: shuffling gives adjacent rows the same name with this probability.
    pair_count = len(codes) - 1
    probability = (counts * (counts - 1)).sum() / (len(codes) * pair_count)
    excess = len(codes) - len(starts) - pair_count * probability
    return bool(excess > _MIN_Z_SCORE * np.sqrt(pair_count * probability * (1 - probability)))


def _make_unique_names(names: list[str]) -> list[str]:
    """Return `names` with a suffix from the second occurrence on: day, night, day (2)."""
    counts: Counter[str] = Counter()
    taken, numbered = set(names), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name} ({counts[name]})" in taken:
            counts[name] += 1
        numbered.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return numbered
