"""Normalization of the spellings of categories, across files and between training and new rows."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.files.columns import get_source_name, to_label, to_text
from pusift.files.inferences import record_inference

Chunks: TypeAlias = Sequence[tuple[pa.Table, str]]
"""One column across files: each table that has it, with the column's name in that table."""

_TRUTH_VALUES = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "ja", "wahr", "oui", "vrai", "sí"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "nein", "falsch", "non", "faux"], False),
}
_MAX_YES_NO_SPELLINGS = 50
_MAX_LISTED_SPELLINGS = 6


def to_categories(table: pa.Table, name: str, merge_spellings: bool = True) -> pa.Array:
    """Return nullable strings, case-folded except for codes of one or two letters such as Aa."""
    texts = to_text(table, name).cast(pa.string())
    if not merge_spellings:
        return texts
    encoded = texts.dictionary_encode()
    levels = map(_normalize_category, encoded.dictionary.to_pylist())
    return pa.array(levels, pa.string()).take(encoded.indices)


def concatenate_categories(chunks: Chunks, merge_spellings: bool) -> pa.Array:
    """Return the categories of a column across files, and record the spellings that are merged."""
    texts = [to_categories(*chunk, merge_spellings=False) for chunk in chunks]
    encoded = pa.concat_arrays(texts).dictionary_encode()
    levels = spellings = encoded.dictionary.to_pylist()
    if merge_spellings:
        levels = list(map(_normalize_category, spellings))
        # A column with one spelling of yes and one of no keeps them as its feature names.
        if _has_synonyms(set(levels)) and is_yes_no_column(chunks):
            levels = ["yes" if _parse_truth_value(level) else "no" for level in levels]
        _record_merged_spellings(chunks, spellings, levels)
    return pa.array(levels, pa.string()).take(encoded.indices)


def is_yes_no_column(chunks: Chunks) -> bool:
    """Return whether all values mean yes or no. Each file may have its own spellings."""
    for chunk in chunks:
        spellings = pc.unique(to_text(*chunk)).drop_null()[:_MAX_YES_NO_SPELLINGS]
        if not _are_truth_values(map(_normalize_category, spellings.to_pylist())):
            return False
    return True


def align_yes_no(values: pa.Array, known: Collection[str]) -> pa.Array:
    """Respell the `values` that are not in `known`, if `known` are the levels of yes and no."""
    if not _are_truth_values(known):
        return values
    spellings = {_parse_truth_value(level): level for level in known}
    encoded = values.dictionary_encode()
    levels = [
        level if level in known else spellings.get(_parse_truth_value(level), level)
        for level in encoded.dictionary.to_pylist()
    ]
    return pa.array(levels, pa.string()).take(encoded.indices)


def parse_yes_no_column(table: pa.Table, name: str) -> Array | None:
    """Return 1 for yes, 0 for no and NaN if missing, or None if the column has another value."""
    if not is_yes_no_column([(table, name)]):
        return None
    return align_yes_no(to_categories(table, name), ["0", "1"]).cast(pa.float64()).to_numpy(False)


def _normalize_category(spelling: str) -> str:
    level = normalize("NFKC", to_label(spelling) or "")
    return level.casefold() if len(level) > 2 or level.lower() == "no" else level


def _parse_truth_value(level: str) -> bool | None:
    return _TRUTH_VALUES.get(level.casefold())


def _are_truth_values(levels: Iterable[str]) -> bool:
    """Letters of both Y/N and T/F, as in the codes N and F, are not truth values."""
    words = {level.casefold() for level in levels}
    return words <= _TRUTH_VALUES.keys() and not (words & {"y", "n"} and words & {"t", "f"})


def _has_synonyms(levels: Collection[str]) -> bool:
    meanings = set(map(_parse_truth_value, levels))
    return None not in meanings and len(meanings) < len(levels)


def _record_merged_spellings(chunks: Chunks, spellings: list[str], levels: list[str]) -> None:
    if len(set(levels)) == len(levels):
        return
    groups: dict[str, list[str]] = {}
    for spelling, level in zip(spellings, levels, strict=True):
        groups.setdefault(level, []).append(f"'{spelling}'")
    merged = [" = ".join(g[:_MAX_LISTED_SPELLINGS]) for g in groups.values() if len(g) > 1]
    evidence = "; ".join(merged[:3]) + f"; and {len(merged) - 3:,} more" * (len(merged) > 3)
    table, name = chunks[0]
    decision = f"merged spellings in column '{name}'"
    record_inference(get_source_name(table), "encoding.merge_spellings", decision, evidence)
