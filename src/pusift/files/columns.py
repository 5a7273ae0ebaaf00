"""Column lookup, and conversion of columns to text and labels.

Tables from `pusift.files.tables` carry their file name in the schema metadata, for messages.
"""

import re
from collections.abc import Sequence
from typing import Any, NoReturn, TypeAlias, overload
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from pusift.errors import ColumnError, InvalidValueError

ColumnKey: TypeAlias = str | int | None
"""A column name, or a position that counts from 1, or from -1 at the end."""

MISSING_VALUES = {"", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "?", "-", "--", "–", "—"}
MISSING_VALUES |= {".", "#n/a", "#div/0!", "#value!", "#num!", "<na>", "\\n", "missing"}
_MISSING_SPELLINGS = [y for x in MISSING_VALUES for y in (x, x.upper(), x.title())] + ["NaN", "NaT"]
_PADDING = " \t\r\n\0\u00a0\u200b\u202f\u3000\ufeff"


def get_metadata(table: pa.Table, key: str) -> str:
    return (table.schema.metadata or {}).get(key.encode(), b"").decode()


def get_source_name(table: pa.Table) -> str:
    return get_metadata(table, "source") or "the table"


def get_delimiter(table: pa.Table) -> str:
    return get_metadata(table, "separator")


def get_values(table: pa.Table, column: str) -> pa.Array:
    """Return `column` as one contiguous array without dictionary encoding."""
    values = table[column].combine_chunks()
    return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values


def normalize_name(name: str) -> str:
    """Case-fold `name` and remove its spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", name).casefold()) or name


@overload
def find_column(
    table: pa.Table, key: ColumnKey, defaults: Sequence[str] = ..., *, setting: str
) -> str: ...
@overload
def find_column(
    table: pa.Table, key: ColumnKey, defaults: Sequence[str] = ..., *, setting: str, required: bool
) -> str | None: ...
def find_column(
    table: pa.Table,
    key: ColumnKey,
    defaults: Sequence[str] = (),
    *,
    setting: str,
    required: bool = True,
) -> str | None:
    """Return the column that `key`, the value of `setting`, selects, or else one of `defaults`.

    Among `defaults`, the name of the setting takes precedence. The result is None only if `key` is
    None and `required` is false. Otherwise no match, like several matches, raises `ColumnError`.
    """
    names: list[str] = table.column_names
    if isinstance(key, str) and key in names:
        return key
    if re.fullmatch(r"-?[1-9]\d*", str(key)) and abs(position := int(str(key))) <= len(names):
        return names[position - (position > 0)]
    candidates = set(map(normalize_name, defaults if key is None else [str(key)]))
    matches = [name for name in names if normalize_name(name) in candidates]
    matches = [m for m in matches if normalize_name(m) == normalize_name(setting)] or matches
    if len(matches) == 1 or (not matches and key is None and not required):
        return next(iter(matches), None)
    if matches:
        problem = f"has several columns that match `{setting}` ({', '.join(matches)})"
    else:
        problem = f"has no column for `{setting}`" if key is None else f"has no column '{key}'"
    listed = ", ".join(name[:40] for name in names[:40]) + ", …" * (len(names) > 40)
    raise ColumnError(
        f"{get_source_name(table)} {problem}.",
        path=get_source_name(table),
        column=None if key is None else str(key),
        setting=setting,
        expected=f"a column position or one of: {listed}",
    )


def reject_value(table: pa.Table, column: str, row: int, problem: str, **details: Any) -> NoReturn:
    """Raise `InvalidValueError` for the 0-based `row`. `details` are further error attributes."""
    path, value = get_source_name(table), table[column][row].as_py()
    message = f"{path}, column '{column}', row {row + 1}: '{str(value)[:60]}' {problem}"
    raise InvalidValueError(message, path=path, column=column, row=row + 1, value=value, **details)


def is_text(data_type: pa.DataType) -> bool:
    return data_type in (pa.string(), pa.large_string())


def is_prose(values: Sequence[Any]) -> bool:
    """Return whether more than half of `values` are distinct strings of four or more words."""
    texts = {value for value in values if isinstance(value, str) and any(map(str.isalpha, value))}
    return 2 * sum(len(text.split(maxsplit=3)) > 3 for text in texts) > len(values)


def mask_missing_values(values: pa.Array) -> pa.Array:
    """Replace markers such as "n/a" with null, if `values` are strings."""
    if not is_text(values.type):
        return values
    return pc.if_else(pc.is_in(values, pa.array(_MISSING_SPELLINGS)), None, values)


def to_text(table: pa.Table, column: str) -> pa.Array:
    """Return `column` as trimmed strings, with null for empty and missing values."""
    try:
        texts = get_values(table, column).cast(pa.large_string())
    except pa.ArrowException:
        path = get_source_name(table)
        message = f"{path}: column '{column}' must hold scalar values, got {table[column].type}."
        raise InvalidValueError(message, path=path, column=column) from None
    return mask_missing_values(pc.utf8_trim(texts, _PADDING))


def to_ids(table: pa.Table, column: str) -> pa.Array:
    """Return `column` as typed but trimmed, with null if empty. The float 7.0 becomes "7"."""
    values = get_values(table, column)
    if not (is_text(values.type) or pa.types.is_integer(values.type)):
        return to_labels(table, column)
    texts = pc.utf8_trim(values.cast(pa.string()), _PADDING)
    return pc.if_else(pc.equal(texts, ""), None, texts)


def to_label(value: Any) -> str | None:
    """Return one spelling for 1, 1.0, "1" and "+1", one for True and "TRUE", and None if empty."""
    if value is None or value != value:
        return None
    text = str(value).strip(_PADDING)
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})([.,]0{1,2}|\.0*|\.\d+[eE][-+]?\d\d?)?", text):
        number = int(text) if text.lstrip("+-").isdecimal() else float(text.replace(",", "."))
        return str(int(number)) if number == int(number) else text
    return text.lower() if text.lower() in ("true", "false") else text or None


def to_labels(table: pa.Table, column: str) -> pa.Array:
    """Apply `to_label` to each value of `column`, or to each item if the column holds lists."""
    values = get_values(table, column)
    if pa.types.is_nested(values.type):
        lists = [items if isinstance(items, list) else [items] for items in values.to_pylist()]
        labels = [list(filter(None, map(to_label, items))) for items in lists]
        return pa.array(labels, pa.list_(pa.string()))
    coded = values.dictionary_encode()
    return pa.array(map(to_label, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
