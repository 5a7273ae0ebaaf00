"""Row digests, which identify the duplicate rows of a table."""

import numpy as np
import pyarrow as pa

from pusift.core.hashing import hash_name
from pusift.core.matrix import Array
from pusift.files.columns import normalize_name
from pusift.files.inferences import record_inference

_MIN_DISTINCT_FRACTION = 0.5


def digest_rows(columns: pa.Table, ids: pa.Array, duplicates: str) -> Array:
    """Return digests that are equal for duplicates, for any order of the rows and columns.

    Equal features normally mark a duplicate. But with a few low-cardinality columns, distinct
    examples are equal by chance, and merging them would change the class prior. In that case, or
    if `duplicates` is "keep", a duplicate must also have the same id.
    """
    row_count = len(columns)
    digests = np.zeros(row_count, np.uint64)
    expected_collisions = row_count**2 / 2
    for name, column in zip(columns.column_names, columns.itercolumns(), strict=True):
        hashes = _hash_values(column.combine_chunks())
        digests += _mix_bits(hashes ^ np.uint64(hash_name(normalize_name(name))))
        if expected_collisions >= 1:
            counts = np.unique(hashes, return_counts=True)[1]
            expected_collisions *= float(counts @ (counts - 1)) / (row_count * (row_count - 1))
    if duplicates == "auto":
        # `expected_collisions` assumes independent columns, and is too low for dependent ones.
        has_low_cardinality = len(np.unique(digests)) < _MIN_DISTINCT_FRACTION * row_count
        duplicates = "keep" if expected_collisions >= 1 or has_low_cardinality else "merge"
    return digests if duplicates == "merge" else digests + _mix_bits(_rank_ids(digests, ids))


def record_duplicates(rows: pa.Table, digests: Array, content: str) -> None:
    """Record that `rows`, which have a `file` and an `id`, are merged where `digests` are equal."""
    _, first, inverse = np.unique(digests, return_index=True, return_inverse=True)
    if len(copies := np.flatnonzero(first[inverse] != np.arange(len(digests)))):
        pair = rows.select(["file", "id"]).take([copies[0], first[inverse[copies[0]]]])
        copy, original = pair.to_pylist()
        evidence = (
            f"{len(copies):,} of {len(digests):,} records repeat the {content} of another, as "
            f"'{copy['id']}' does of '{original['id']}' in {original['file']}"
        )
        record_inference(copy["file"], "duplicates", "merged duplicates", evidence)


def _rank_ids(digests: Array, ids: pa.Array) -> Array:
    """Return the dense rank, from 0, of each row's id among the rows with the same digest."""
    codes = ids.dictionary_encode().indices.to_numpy()
    order = np.lexsort((codes, digests))
    is_new_digest = np.r_[True, np.diff(digests[order]) != 0]
    global_ranks = np.cumsum(is_new_digest | np.r_[True, np.diff(codes[order]) != 0])
    ranks = np.empty(len(order), np.uint64)
    ranks[order] = global_ranks - np.maximum.accumulate(np.where(is_new_digest, global_ranks, 0))
    return ranks


def _hash_values(column: pa.Array) -> Array:
    if pa.types.is_floating(column.type):
        numbers = column.to_numpy(zero_copy_only=False) + 0.0  # converts −0.0 to 0.0
        return np.where(np.isnan(numbers), np.inf, numbers).view(np.uint64)
    encoded = column.fill_null("").dictionary_encode()
    hashes = np.fromiter(map(hash_name, encoded.dictionary.to_pylist()), np.uint64)
    return hashes[encoded.indices.to_numpy()]


def _mix_bits(x: Array) -> Array:
    """Apply the finalizer of SplitMix64."""
    x = (x ^ (x >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> 27)) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> 31)
