"""Detection of rows that two stray quotes have merged into one well-formed quoted field."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from pusift.files.dialect import Dialect
from pusift.files.header import SAMPLE_ROWS, Row, is_missing_value, is_numeric_value

_MAX_CHECKED_ROWS = 20
"""After this many valid rows with line breaks, the writer of the file evidently quotes fields."""
_MAX_COINCIDENTAL_LINES = 3
"""This many lines of a correctly quoted field may look like complete rows by chance."""
_LINE_BREAK = re.compile("[\r\n]")
_CODE = re.compile(r"(?=\S*\d)\S{1,80}")


class StrayQuoteDetector:
    """Checks the consecutive blocks of one file."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self._valid_count = dialect, 0

    def find_merged_rows(self, table: pa.Table, text: str) -> str | None:
        """Return a field of `table`, which was parsed from `text`, whose lines look like rows."""
        if self._valid_count >= _MAX_CHECKED_ROWS or table.num_columns == 1 or '"' not in text:
            return None
        separator = self._dialect.separator
        if (text.count("\n") or text.count("\r")) + (text[-1] not in "\r\n") <= len(table):
            return None
        masks = (pc.match_substring_regex(x, _LINE_BREAK.pattern) for x in table.columns)
        indices = {i for x in masks for i in pc.indices_nonzero(x)[:_MAX_CHECKED_ROWS].to_pylist()}
        if not indices:
            return None
        kinds = [_collect_kinds(column[:SAMPLE_ROWS].to_pylist()) for column in table.columns]
        suspects = []
        for index in sorted(indices):
            row = [column[index].as_py() for column in table.columns]
            field = next(filter(_LINE_BREAK.search, row))
            fields = (x if _LINE_BREAK.search(x) else x.replace(separator, " ") for x in row)
            lines = list(filter(str.strip, _LINE_BREAK.split(separator.join(fields))))
            # A writer that doubles quotes is correct, and punctuation is followed by a space.
            is_prose = '"' in field or (f"{separator} " in field and not self._dialect.padded)
            if not is_prose and _are_rows([line.split(separator) for line in lines], kinds):
                suspects.append((len(lines), field))
            else:
                self._valid_count += 1
        min_line_count = _MAX_COINCIDENTAL_LINES + 1 if self._valid_count else 2
        return next((field for count, field in suspects if count >= min_line_count), None)


def _are_rows(rows: Sequence[Row], kinds: Sequence[set[str] | None]) -> bool:
    """Return whether `rows` are complete, and their values are of the `kinds` of their columns."""
    if len(rows) < 2 or any(len(row) != len(kinds) for row in rows):
        return False
    matches = [
        all(_get_kind(value) in expected for value in values)
        for expected, values in zip(kinds, zip(*rows, strict=True), strict=True)
        if expected
    ]
    return 2 * sum(matches) >= len(matches)


def _collect_kinds(values: Sequence[str]) -> set[str] | None:
    """Return the kinds of a column of numbers, codes or categories, or None for free text."""
    kinds = set(map(_get_kind, values))
    is_categorical = len(kinds) <= len(values) / 2 and not any(map(_LINE_BREAK.search, values))
    return kinds if is_categorical or kinds <= {"<number>", "<code>", "<missing>"} else None


def _get_kind(value: str) -> str:
    if is_missing_value(value := value.strip()):
        return "<missing>"
    return "<number>" if is_numeric_value(value) else "<code>" if _CODE.fullmatch(value) else value
