"""The `duplicates` setting of a text data set."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.tables.digests import record_duplicates


def resolve_duplicates(rows: pa.Table, duplicates: str) -> pa.Table:
    """Apply `duplicates` to `rows`, which have `ROW_SCHEMA` and a `file`, and record any merge."""
    if duplicates == "keep":
        rows = _assign_copy_digests(rows)
    record_duplicates(rows, rows["digest"].to_numpy(), "text")
    return rows


def _assign_copy_digests(rows: pa.Table) -> pa.Table:
    """Give the copies within each role distinct digests, and a group so that no split divides them.

    The n-th copy in one role remains a duplicate of the n-th in another, because P usually repeats
    documents of U. All test copies of a training document remain its duplicates.
    """
    digests = rows["digest"].to_numpy()
    is_test_part = pc.equal(rows["part"], "test").fill_null(False).to_numpy()
    is_test = is_test_part | pc.starts_with(rows["role"], "test").to_numpy()
    order = pc.sort_indices(rows, [(key, "ascending") for key in ("digest", "role", "id")])
    order = order.to_numpy()
    order = order[~(is_test & np.isin(digests, digests[~is_test]))[order]]
    sorted_digests, roles = digests[order], rows["role"].take(order).to_numpy()
    is_first = np.r_[True, (np.diff(sorted_digests) != 0) | (roles[1:] != roles[:-1])]
    positions, ranks = np.arange(len(order)), np.zeros(len(rows), np.uint64)
    ranks[order] = positions - np.maximum.accumulate(np.where(is_first, positions, 0))
    if not ranks.any():
        return rows
    groups = pc.coalesce(rows["group"], rows["digest"].cast(pa.string()))
    for name, values in ("digest", pa.array(digests + ranks)), ("group", groups):
        rows = rows.set_column(rows.column_names.index(name), name, values)
    return rows
