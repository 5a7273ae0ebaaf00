"""Detection of the rows that continue a header: units, questions and further levels of names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from pusift.files.columns import normalize_name
from pusift.files.header import (
    Row,
    has_code_pattern,
    is_common_column_name,
    is_missing_value,
    is_numeric_column,
    is_numeric_value,
)

_MAX_EXTRA_ROWS = 3
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
_SURVEYMONKEY_NAMES = {"Response", "Open-Ended Response"}
_UNIT_SYMBOL = (
    r"(?:[kMGhdcmµμunp]?(?:m|g|s|[lL]|N|Pa|bar|V|A|Wh?|J|Hz|mol|Ω|Nm|B)|K|t|h|d|°[CF]?|%|‰|[$€£¥]"
    r"|(?i:deg ?[CF]?|rad|sec|min|hrs?|yrs?|(?:second|minute|hour|day|week|month|year|degree)s?"
    r"|in|inch|ft|lbs?|oz|psi|rpm|pp[mb]|mph|bpm|mmHg|dB|kcal|pcs|count|percent|usd|eur|gbp|chf))"
    r"(?:[²³]|\^?-?[123])?"
)
_UNIT = re.compile(
    rf"\[\D.{{0,20}}\]|\(\D.{{0,20}}\)|(?:1/)?{_UNIT_SYMBOL}(?:[/·* ]{_UNIT_SYMBOL}){{0,3}}"
    r"|(?i:(?:yy|mm|dd|hh)[-ymdhs/.: ]{3,20})"
)


class _Field(NamedTuple):
    """A field of the row in question, with the name above it and the values below it."""

    name: str
    text: str
    values: set[str]

    @property
    def resembles_values(self) -> bool:
        return not is_missing_value(self.text) and (
            is_numeric_value(self.text)
            or self.text in self.values
            or has_code_pattern(self.text, self.values)
        )

    @property
    def is_only_blank(self) -> bool:
        """Whether this is the only blank field of its column."""
        return not self.text and "" not in self.values


def explain_extra_header_rows(rows: Sequence[Row]) -> list[str]:
    """Return the evidence for each row that continues the header `rows[0]`."""
    for index, row in enumerate(rows[1 : _MAX_EXTRA_ROWS + 1], start=1):
        if _IMPORT_ID.match(row[0]):
            return ["Qualtrics' question text"] * (index - 1) + ["Qualtrics' import ids"]
    explanations: list[str] = []
    for index, row in enumerate(rows[1 : _MAX_EXTRA_ROWS + 1], start=1):
        has_number = any(map(is_numeric_value, row))
        if len(row) != len(rows[0]) or (has_number and row[0].strip()):
            break
        body = _select_body(rows, index)
        if not body or not (explanation := _explain_row(rows[0], row, body, index)):
            break
        explanations.append(explanation)
    return explanations


def merge_header_rows(rows: Sequence[Row]) -> list[str]:
    """Return the names in `rows[0]`, extended by those below where one spans several columns."""
    levels = [row for row in rows[1:] if not _IMPORT_ID.match(row[0])]
    columns = list(zip_longest(rows[0], *levels, fillvalue=""))[: len(rows[0])]
    subnames = [" ".join(column[1:]).strip() for column in columns]
    # A merged cell has its value in the first of its columns.
    names, span = [], ""
    for name, subname in zip(rows[0], subnames, strict=True):
        span = name.strip() or span
        names.append(span if subname else name)
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} {subname}"
        for name, subname in zip(names, subnames, strict=True)
    ]


def _select_body(rows: Sequence[Row], index: int) -> list[Row]:
    """Return the rows below `index`, without further header rows or repetitions of the header."""
    following = range(index + 1, min(_MAX_EXTRA_ROWS + 2, len(rows)))
    start = next((i for i in following if any(map(is_numeric_value, rows[i]))), index + 1)
    header_rows = rows[:start]
    body = [row for row in rows[start:] if len(row) == len(rows[0])]
    # Only a concatenated file repeats its header. Elsewhere, an equal row is evidence of data.
    return [row for row in body if row not in header_rows] if rows[0] in body else body


def _explain_row(header: Row, row: Row, body: Sequence[Row], index: int) -> str | None:
    """Return why `row`, which is `index` rows below `header`, is not data like `body`, or None."""
    fields = [
        _Field(name.strip(), text.strip(), set(map(str.strip, values)))
        for name, text, *values in zip(header, row, *body, strict=True)
    ]
    first, filled = fields[0], [field for field in fields if field.text]
    if all(re.fullmatch("[-=_]{3,}", field.text) for field in filled):
        return "a horizontal rule"
    if first.is_only_blank and _SURVEYMONKEY_NAMES.intersection(row):
        return "SurveyMonkey's answer types"
    has_spans = _has_spanning_names(fields)
    if has_spans and first.is_only_blank:
        return "names below a name that spans several columns"
    if any(field.resembles_values for field in fields):
        return None
    if has_spans and any(map(is_common_column_name, row)):
        return "names below a name that spans several columns"
    if index > 1 and filled == [first] and (not first.name or len(set(header)) < len(header)):
        return "the name of a pandas index"
    return _explain_words_above_numbers(fields, has_spans)


def _has_spanning_names(fields: Sequence[_Field]) -> bool:
    """Return whether some names are repeated or blank, and the row has a name for each of them."""
    counts = Counter(field.name for field in fields)
    used = [field for field in fields[1:] if field.text or any(field.values)]
    spanned = [field for field in used if not field.name or counts[field.name] > 1]
    has_numbers = any(is_numeric_value(field.text) for field in used)
    is_index_unnamed = not fields[0].name
    return bool(spanned) and all(x.text for x in spanned) and (is_index_unnamed or not has_numbers)


def _explain_words_above_numbers(fields: Sequence[_Field], has_spans: bool) -> str | None:
    """Distinguish units and descriptions from a data row with a word such as "refused"."""
    numeric = [field for field in fields if is_numeric_column(field.values)]
    words = [field for field in numeric if not is_missing_value(field.text)]
    if unit := next((field for field in words if _UNIT.fullmatch(field.text)), None):
        return f"units, such as '{unit.text}' above the numbers of '{unit.name}'"
    if not words:
        texts = {field.text for field in fields}
        is_dashes = texts <= {"", "-", "–", "—"} and any(field.text for field in numeric)
        # In a single column, or one with other gaps, a dash is a missing value.
        has_key = len(fields) > 1 and not any(map(is_missing_value, fields[0].values))
        return "dashes for units" if is_dashes and has_key else None
    has_only_words = sum(not is_missing_value(field.text) for field in fields) == len(words)
    distinct_count = len({field.text for field in words})
    if (
        has_spans
        or distinct_count > (1 if has_only_words else 2)
        or (has_only_words and fields[0].is_only_blank)
        or normalize_name(fields[0].text) in ("unit", "units")
        or any(len(x.name) > 2 and normalize_name(x.name) in normalize_name(x.text) for x in words)
    ):
        return f"no number, and '{words[0].text[:40]}' above the numbers of '{words[0].name}'"
    return None
