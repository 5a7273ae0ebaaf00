"""Detection of title rows and of the header row from the first rows of a table."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from typing import TypeAlias

from pusift.files.columns import MISSING_VALUES, normalize_name

Row: TypeAlias = Sequence[str]

SAMPLE_ROWS = 200
_NUMERIC_VALUE = re.compile(r"[-+−(]?[$€£]?\.?\d[-+\d.,:/'’\seETZ]*[%€)]?|[-+]?(?i:inf|infinity)")
_DATE = re.compile(r"\d{4}-\d\d|\d\d?([/.])\d\d?\1\d\d")
_DIGITS = re.compile(r"\d+")
_COMMON_NAMES = {"id", "text", "label", "labels", "class", "name", "url", "content"}
_COMMON_NAMES |= {"body", "document", "message", "category", "target", "value", "date", "time"}


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def is_numeric_value(field: str) -> bool:
    """Return whether `field` looks like a number, a date or a time."""
    return _NUMERIC_VALUE.fullmatch(field.strip()) is not None


def is_missing_value(field: str) -> bool:
    return len(field) < 20 and field.lower() in MISSING_VALUES


def is_numeric_column(values: Collection[str]) -> bool:
    """Return whether `values` have a number, a date or a time, and otherwise are missing."""
    is_numeric = all(is_missing_value(value) or is_numeric_value(value) for value in values)
    return is_numeric and not all(map(is_missing_value, values))


def has_code_pattern(field: str, values: Collection[str]) -> bool:
    """Return whether `field` is a code such as T17, and differs from `values` only in digits."""
    if len(field) > 40 or is_numeric_value(field) or not _DIGITS.search(field):
        return False
    pattern = _DIGITS.sub("0", field)
    return bool(values) and all(_DIGITS.sub("0", value) == pattern for value in values)


def is_common_column_name(field: str) -> bool:
    return len(field) < 20 and normalize_name(field) in _COMMON_NAMES


def count_title_rows(rows: Sequence[Row]) -> int:
    """Count the titles and notes above the table. `rows` must contain no blank row."""
    if not any(map(is_common_column_name, rows[0])) and not is_numeric_value(rows[0][0]):
        for index, row in enumerate(rows[:10]):
            if sum(map(is_common_column_name, row)) > 1 and _is_header_below_titles(rows, index):
                return index
    field_counts = [sum(bool(field.strip()) for field in row) for row in rows]
    typical_count = sorted(field_counts)[3 * len(rows) // 4]
    count = len(list(takewhile(lambda row: _is_title_row(row, typical_count), rows)))
    if 0 < count < len(rows) and _is_upper_header_level(rows[count - 1], rows[count]):
        return count - 1
    # A line with several fields may be a malformed data row, unless a header follows it.
    has_titles = count < len(rows) and (
        set(field_counts[:count]) <= {1} or has_unambiguous_header(rows[count:])
    )
    return count if has_titles else 0


def count_single_column_titles(rows: Sequence[Row], line_numbers: Sequence[int]) -> int:
    """Count the titles above a table with one column, where a title looks like any other row."""
    fields = ["".join(row).strip() for row in rows]
    if is_common_column_name(fields[0]) or is_numeric_value(fields[0]):
        return 0
    for index, field in enumerate(fields[1:-1][:9], start=1):
        above, line, below = line_numbers[index - 1 : index + 2]
        follows_blank_line = line - above > below - line
        is_above_numbers = _is_word_above_numbers(field, set(fields[index + 1 :]) - {field})
        if is_common_column_name(field) + follows_blank_line + is_above_numbers > 1:
            return index
        if is_numeric_value(field):
            break
    return 0


def has_header(rows: Sequence[Row]) -> bool:
    """Return whether the first row is a header. It is, unless half of its fields look like data."""
    columns = _collect_columns(rows)
    if any(len(values) > 1 and has_code_pattern(name, values) for name, values in columns):
        return any(_is_word_above_numbers(name, values) for name, values in columns)
    if len(rows[0]) == 1 and rows[0] in rows[1:] and len(set(map(tuple, rows))) <= len(rows) / 2:
        return has_unambiguous_header(rows)  # a column of categories
    max_words = 6 if len(columns) > 1 else 3
    data_like_count = sum(
        is_numeric_value(name) or name in values or len(name.split()) > max_words or "://" in name
        for name, values in columns
    )
    return data_like_count < len(columns) / 2 or has_unambiguous_header(rows)


def has_unambiguous_header(rows: Sequence[Row]) -> bool:
    """Return whether the first row has a common name, a word or date above numbers, or 0, 1, 2."""
    columns = _collect_columns(rows)
    for name, values in columns:
        is_name = is_common_column_name(name) and name not in values
        if is_name or _is_word_above_numbers(name, values):
            return True
        others = values - MISSING_VALUES if _DATE.match(name) else ()
        if others and all(is_numeric_value(value) and not _DATE.match(value) for value in others):
            return True
    is_unseen = [name not in values for name, values in columns if is_numeric_value(name)]
    is_distinct = sum(is_unseen) > len(is_unseen) / 2
    return is_distinct and _is_consecutive(rows[0]) and not any(map(_is_consecutive, rows[1:2]))


def make_column_names(header: Row) -> list[str]:
    """Return a unique, non-empty name for each field of `header`."""
    counts: Counter[str] = Counter()
    names = []
    for position, field in enumerate(header, start=1):
        name = " ".join(field.split()) or f"column_{position}"
        counts[name] += 1
        names.append(name if counts[name] == 1 else f"{name} (column {position})")
    return names


def _is_word_above_numbers(name: str, values: set[str]) -> bool:
    return not (is_numeric_value(name) or is_missing_value(name)) and is_numeric_column(values)


def _is_header_below_titles(rows: Sequence[Row], index: int) -> bool:
    """Return whether `rows[index]` is the header, and not data with values such as "text"."""
    header, columns = rows[index], _collect_columns(rows[index:])
    if any(_is_word_above_numbers(name, values) for name, values in columns):
        return True
    if any(name in values or has_code_pattern(name, values) for name, values in columns):
        return False
    if "id" in map(normalize_name, header):
        return True
    is_split_sentence = all(x.startswith(" ") for x in rows[0][1:]) and header[1][:1] != " "
    is_narrower = len(rows[0]) != len(header) or not rows[0][-1].strip()
    return (
        is_split_sentence or is_narrower or (index == 1 and all(map(is_common_column_name, header)))
    )


def _is_upper_header_level(row: Row, below: Row) -> bool:
    """Return whether `row` has several names, among them those that the row `below` omits."""
    if len(row) != len(below) or below[0].strip() or sum(bool(x.strip()) for x in row) < 2:
        return False
    return all(x.strip() or y.strip() for x, y in zip(row[1:], below[1:], strict=True))


def _is_title_row(row: Row, typical_count: int) -> bool:
    """Return whether `row` is a title, given the `typical_count` of non-blank fields in a row."""
    fields = [field for field in row if field.strip()]
    is_sparse = len(fields) <= typical_count / 2 or len(row) < typical_count
    is_series_header = len(row) == 2 and not row[0].strip()  # pandas leaves the index unnamed
    return is_sparse and not (
        is_series_header or is_numeric_value(fields[0]) or any(map(is_common_column_name, fields))
    )


def _collect_columns(rows: Sequence[Row]) -> list[tuple[str, set[str]]]:
    """Pair each non-blank field of the first row with the set of values below it."""
    body = [row for row in rows[1:] if row != rows[0] and len(row) == len(rows[0])]
    names = enumerate(map(str.strip, rows[0]))
    return [(name, {row[index].strip() for row in body}) for index, name in names if name]


def _is_consecutive(row: Row) -> bool:
    """Return whether the numeric fields of `row` are three or more consecutive integers."""
    numbers = [field.strip() for field in row if is_numeric_value(field)]
    are_integers = len(numbers) > 2 and all(x.isdecimal() and len(x) < 9 for x in numbers)
    return are_integers and all(b - a == 1 for a, b in pairwise(map(int, numbers)))
