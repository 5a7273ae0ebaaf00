"""The division of a delimited file or a sheet into titles, header rows and data."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.arrow import to_arrow_array
from pusift.errors import InvalidValueError
from pusift.files.columns import get_metadata, is_text
from pusift.files.extra_headers import explain_extra_header_rows, merge_header_rows
from pusift.files.formats import TableInput
from pusift.files.header import (
    Row,
    count_single_column_titles,
    count_title_rows,
    has_header,
    is_blank,
    is_numeric_value,
    make_column_names,
)
from pusift.files.inferences import record_inference

_BLANK_ROWS_METADATA = {"blank_rows": "kept"}


class Layout(NamedTuple):
    titles: Sequence[Row]
    header_rows: Sequence[Row]
    fields: Row
    """The name of each column as the file gives it, or ""."""
    keeps_blank_rows: bool
    """Whether blank rows are requested, and may be missing values: the table has one column."""

    @property
    def start(self) -> int:
        """The index of the first data row."""
        return len(self.titles) + len(self.header_rows)

    @property
    def columns(self) -> list[str]:
        return make_column_names(self.fields)

    @property
    def metadata(self) -> dict[str, str]:
        return _BLANK_ROWS_METADATA if self.keeps_blank_rows else {}


def detect_layout(file: TableInput, rows: Sequence[Row], line_numbers: Sequence[int]) -> Layout:
    """Detect what `file` does not set, from its first non-blank `rows` and their `line_numbers`."""
    has_one_column, start = _has_one_column(rows), 0
    if file.skip_rows is None:
        start = (
            count_single_column_titles(rows, line_numbers)
            if has_one_column
            else count_title_rows(rows)
        )
    if start:
        evidence = f"the table starts in line {line_numbers[start]}, below {_quote_row(rows[0])}"
        record_inference(file.name, "skip_rows", "title rows dropped", evidence)
    titles, rows, line_numbers = rows[:start], rows[start:], line_numbers[start:]
    if _has_row_names(rows):
        evidence = "the header lacks one field, and each row starts with a distinct integer"
        record_inference(file.name, "header", "the first column holds R's row names", evidence)
        return Layout(titles, rows[:1], ["", *rows[0]], False)

    header_rows = rows[: _count_header_rows(file, rows, line_numbers)]
    fields = merge_header_rows(header_rows) if len(header_rows) > 1 else rows[0]
    keeps_blank_rows = file.keep_blank_rows and _has_one_column(rows)
    return Layout(
        titles, header_rows, fields if header_rows else [""] * len(fields), keeps_blank_rows
    )


def has_blank_rows(table: pa.Table) -> bool:
    """Return whether the reader kept the blank rows of `table`."""
    return bool(get_metadata(table, "blank_rows"))


def get_layout_metadata(table: pa.Table) -> dict[str, str]:
    return _BLANK_ROWS_METADATA if has_blank_rows(table) else {}


def mask_blank_rows(table: pa.Table) -> pa.ChunkedArray | None:
    """Return a mask of the rows with only null, empty or whitespace values, or None if none."""
    return _mask_rows(table, _mask_blank_values)


class RepeatedHeaderFilter:
    """Drops the rows that repeat a title or a header row, as concatenated files do."""

    def __init__(self, file: TableInput, layout: Layout) -> None:
        rows = [*layout.header_rows, *layout.titles] if layout.header_rows else []
        if file.keep_repeated_headers or all(map(is_numeric_value, filter(None, layout.fields))):
            rows = []
        self._name, self._dropped_count = file.name, 0
        self._keys = list(map(_normalize_row, rows))
        fields = {field for row in rows for field in row}
        fields |= {case(x) for x in fields for case in (str.strip, str.lower, str.upper, str.title)}
        # A byte-order mark in the middle of a file also hides the quote that follows it.
        marked = (form.format(row[0]) for row in rows for form in ("\ufeff{}", '\ufeff"{}"'))
        self._spellings = fields.union(marked)
        self._spelling_array = to_arrow_array(list(self._spellings), pa.string())

    def is_header_value(self, value: Any) -> bool:
        """Return whether `value` can be a field of a dropped row. Faster than `should_drop`."""
        return ("" if value is None else value) in self._spellings

    def should_drop(self, row: Row) -> bool:
        """Return whether `row` is a repetition. Rejects a header with reordered columns."""
        if (key := _normalize_row(row)) in self._keys:
            self._dropped_count += 1
            return True
        if sorted(key) == sorted(self._keys[0]):
            raise InvalidValueError(
                f"{self._name} repeats its header with the columns in another order: "
                f"{_quote_row(row)}. Save each table in its own file.",
                path=self._name,
                setting="keep_repeated_headers",
                expected="true if this row is data",
            )
        return False

    def filter_table(self, table: pa.Table) -> pa.Table:
        """Drop the repetitions from `table`, whose columns are strings."""
        if not self._keys:
            return table
        mask = _mask_rows(table, lambda column: pc.is_in(column, self._spelling_array))
        if mask is None:
            return table
        rows = zip(*(column.to_pylist() for column in table.filter(mask).columns), strict=True)
        are_dropped = pa.array(map(self.should_drop, rows), pa.bool_())
        mask = mask.combine_chunks()
        return table.filter(pc.invert(pc.replace_with_mask(mask, mask, are_dropped)))

    def record_dropped_rows(self) -> None:
        if self._dropped_count:
            evidence = f"rows that equal a row above the data: {self._dropped_count:,}"
            decision = "repeated headers dropped"
            record_inference(self._name, "keep_repeated_headers", decision, evidence)


def _count_header_rows(file: TableInput, rows: Sequence[Row], line_numbers: Sequence[int]) -> int:
    if file.header is False:
        return 0
    if file.header_rows:
        return file.header_rows
    explanations = explain_extra_header_rows(rows)
    if not (file.header or has_header([rows[0], *rows[len(explanations) + 1 :]])):
        evidence = f"line {line_numbers[0]} resembles the rows below it: {_quote_row(rows[0])}"
        record_inference(file.name, "header", "no header", evidence)
        return 0
    if explanations:
        numbered = zip(line_numbers[1:], explanations, strict=False)
        evidence = "; ".join(f"line {number} has {text}" for number, text in numbered)
        record_inference(file.name, "header_rows", f"{len(explanations) + 1} header rows", evidence)
    return len(explanations) + 1


def _has_row_names(rows: Sequence[Row]) -> bool:
    """Return whether each row starts with a distinct integer that has no field in the header."""
    header, *body = rows
    if len(body) < 2 or any(len(row) != len(header) + 1 for row in body):
        return False
    return len({row[0] for row in body if row[0].isdecimal() and row[-1].strip()}) == len(body)


def _has_one_column(rows: Sequence[Row]) -> bool:
    """Return whether the same field is the only non-blank one of each of `rows`."""
    first = next(index for index, field in enumerate(rows[0]) if field.strip())
    return all(is_blank(row[:first]) and is_blank(row[first + 1 :]) for row in rows)


def _normalize_row(row: Row) -> list[str]:
    fields = [field.strip('\ufeff" \t') for field in row]
    return fields if len(fields) == 1 else list(map(str.casefold, fields))


def _quote_row(row: Row) -> str:
    return repr(", ".join(filter(None, map(str.strip, row)))[:60])


def _mask_blank_values(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_text(values.type):
        return values.is_null()
    # Comparing with "" would make Arrow import pandas.
    is_empty = pc.invert(pc.binary_length(values).cast("bool"))
    return pc.or_kleene(pc.or_(is_empty, pc.utf8_is_space(values)), values.is_null())


def _mask_rows(table: pa.Table, mask_values: Callable[[Any], Any]) -> pa.ChunkedArray | None:
    """Return a mask of the rows for which `mask_values` is true in every column, or None."""
    mask = None
    for index in range(table.num_columns):
        column_mask = mask_values(table[index])
        mask = column_mask if mask is None else pc.and_(mask, column_mask)
        if not pc.any(mask).as_py():  # typically after the first column
            return None
    return mask
