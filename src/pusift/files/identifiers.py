"""Canonical spellings of manually entered account, series and subgroup identifiers."""

import pyarrow as pa
import pyarrow.compute as pc

from pusift.files.columns import get_values, is_text, to_labels
from pusift.files.inferences import record_inference


def to_identifiers(table: pa.Table, column: str) -> pa.Array:
    """Return `column` as typed, but trimmed, and null where empty. The number 1.0 becomes "1"."""
    values = get_values(table, column)
    if not is_text(values.type):
        return to_labels(table, column)
    texts = pc.utf8_trim(values.cast(pa.string()), " \t\r\n\0\u00a0\u200b\u202f\u3000\ufeff")
    return pc.if_else(pc.equal(texts, ""), None, texts)


def canonicalize_identifiers(identifiers: pa.Array) -> pa.Array:
    """Map variants such as c22 and C22, or 122 and 00122, to their most frequent spelling."""
    counts = pc.value_counts(identifiers.drop_null())
    order = pc.sort_indices(counts, [("counts", "descending"), ("values", "ascending")])
    spellings = counts.field("values").take(order)
    # A generated key with mixed case, such as 0aXb7Q, is case-sensitive.
    is_capitalized = pc.equal(pc.utf8_capitalize(spellings), spellings)
    is_case_insensitive = pc.or_(pc.utf8_is_upper(spellings), is_capitalized)
    keys = pc.if_else(is_case_insensitive, pc.utf8_lower(spellings), spellings)
    keys = pc.replace_substring_regex(keys, r"^\+?0*(\d+)(?:[.,]00?)?$", r"\1")
    return spellings.take(pc.index_in(keys, keys)).take(pc.index_in(identifiers, spellings))


def record_merged_identifiers(file: str, typed: pa.Array, canonical: pa.Array) -> None:
    """Record the spellings in `typed` that `canonicalize_identifiers` has replaced, if any."""
    is_changed = pc.not_equal(typed, canonical)
    if variants := typed.filter(is_changed).unique().to_pylist():
        targets = canonical.take(pc.index_in(pa.array(variants[:3], typed.type), typed)).to_pylist()
        examples = ", ".join(f"'{a}' as '{b}'" for a, b in zip(variants, targets, strict=False))
        evidence = f"{len(variants):,} differ only in case or number format: {examples}"
        record_inference(file, "merge_ids", "merged spellings of an id", evidence)
