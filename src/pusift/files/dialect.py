"""Detection of the delimiter and quoting of a delimited file from its first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from pusift.files.header import (
    SAMPLE_ROWS,
    Row,
    has_header,
    has_unambiguous_header,
    is_blank,
    is_common_column_name,
    is_numeric_value,
)
from pusift.files.streams import MAX_LINE_BYTES

csv.field_size_limit(MAX_LINE_BYTES)

NO_SEPARATOR = "\x1f"
"""The placeholder delimiter of a file with one column."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False
    """Whether spaces may follow a separator."""

    def iter_rows(
        self, text: str, strict: bool = False, keep_blank_rows: bool = False
    ) -> Iterator[tuple[int, Row]]:
        """Yield each row of `text` with the number of lines before it."""
        lines: Iterator[str] = io.StringIO(text, newline="")
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )
        offset = 0
        for row in reader:
            if keep_blank_rows or not is_blank(row):
                yield offset, row
            offset = reader.line_num

    def sample_rows(self, text: str, strict: bool = False) -> list[Row]:
        return [row for _, row in islice(self.iter_rows(text, strict), SAMPLE_ROWS)]


def compute_modal_width(rows: Sequence[Row]) -> tuple[int, float]:
    """Return the most frequent field count above 1, and the fraction of `rows` that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    return width, count / max(len(rows), 1)


def sniff_dialect(text: str, separator: str | None) -> Dialect:
    """Detect the quoting of `text`, and its delimiter unless `separator` is given."""
    if separator:
        return _detect_quoting(text, separator)
    # The comma loses ties to other punctuation, because it may be a decimal separator.
    candidates = (_detect_quoting(text, delimiter) for delimiter in "\t;|, " if delimiter in text)
    scores, splits_first_row = {}, False
    for dialect in candidates:
        if not _is_column_delimiter(dialect.separator, rows := dialect.sample_rows(text)):
            continue
        if dialect.separator == " " and len(rows[0]) == 1 and splits_first_row:
            continue  # the first row is a header, not a title above lines with equal word counts
        width, fraction = compute_modal_width(rows)
        scores[dialect] = any(map(is_common_column_name, rows[0])), fraction
        splits_first_row |= len(rows[0]) == width
    return max(scores, key=scores.__getitem__) if scores else _detect_quoting(text, NO_SEPARATOR)


def _detect_quoting(text: str, separator: str) -> Dialect:
    dialect = Dialect(separator, padded=separator == " ")
    if separator != " " and re.search(f'{re.escape(separator)} +"', text[:50_000]):
        padded = replace(dialect, padded=True)
        fields = chain.from_iterable(dialect.sample_rows(text))
        if any(re.match(' +"', field) for field in fields) and _has_valid_quoting(padded, text):
            return padded
    if separator in ("\t", NO_SEPARATOR) and not _has_valid_quoting(dialect, text):
        return replace(dialect, quoted=False)
    return dialect


def _has_valid_quoting(dialect: Dialect, text: str) -> bool:
    for sample in text, f'{text}"':  # the sample may end inside a quoted field
        with suppress(csv.Error):
            dialect.sample_rows(sample, strict=True)
            return True
    return False


def _is_column_delimiter(separator: str, rows: Sequence[Row]) -> bool:
    """Return whether `separator` delimits columns, as opposed to occurring within one column."""
    width, fraction = compute_modal_width(rows)
    if width == 1:
        return False
    table = rows[list(map(len, rows)).index(width) :]
    is_regular = compute_modal_width(table)[1] > 0.9
    if separator == " " and not (is_regular and _has_numeric_or_categorical_column(table)):
        return False
    if len(rows[0]) > 1:
        return fraction >= 0.5 or any(map(is_common_column_name, rows[0]))
    if is_common_column_name(rows[0][0]):
        return False
    # The first line is either a title above a table or the name of the only column.
    is_tabular = is_regular and len(table) > 1 and (width > 2 or has_header(table))
    return is_tabular or has_unambiguous_header(table)


def _has_numeric_or_categorical_column(rows: Sequence[Row]) -> bool:
    """Distinguish a space-delimited table from lines of prose with equal word counts."""
    return any(
        all(map(is_numeric_value, values)) or len(set(values)) < len(values) / 4
        for values in zip(*rows[1:], strict=False)
    )
