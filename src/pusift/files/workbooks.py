"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pusift.errors import ConfigurationError, InputError, InsufficientDataError, suggest_name
from pusift.files.formats import TableInput
from pusift.files.header import SAMPLE_ROWS, make_column_names
from pusift.files.inferences import record_inference
from pusift.files.layout import RepeatedHeaderFilter, detect_layout
from pusift.files.records import to_typed_array
from pusift.files.sheet_dimensions import check_sheet_dimensions
from pusift.files.streams import make_corrupt_file_error, open_seekable

Sheet = dict[int, list[Any]]
"""The non-blank rows by their row number."""

_NOTES_TITLE = re.compile(r"note|read.?me|about|info|cover|source|licen[cs]e", re.IGNORECASE)
_MAX_NOTES_ROWS = 5


def is_workbook(file: TableInput, has_extension: bool) -> bool:
    """Check only the zip or OLE signature, because delimited exports are often named .xls."""
    return file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(file: TableInput) -> Iterator[pa.Table]:
    sheet = {n: row for n, row in _load_sheet(file).items() if n > (file.skip_rows or 0)}
    if not sheet:
        raise InsufficientDataError(f"{file.name} is empty.", path=file.name)
    numbers, rows = list(sheet), list(sheet.values())
    indices = _find_filled_columns(rows)
    sample = [_to_fields(row, indices) for row in rows[:SAMPLE_ROWS]]
    layout = detect_layout(file, sample, numbers)

    header_filter = RepeatedHeaderFilter(file, layout)
    first_number = numbers[layout.start - 1] + 1 if layout.start else numbers[0]
    data: list[list[Any] | None] = []
    for row in map(sheet.get, range(first_number, numbers[-1] + 1)):
        if row and header_filter.is_header_value(row[indices[0]]):
            if not header_filter.should_drop(_to_fields(row, indices)):
                data.append(row)
        elif row or layout.keeps_blank_rows:
            data.append(row)
    header_filter.record_dropped_rows()
    # Omit the columns that only a title occupies.
    filled = set(_find_filled_columns(rows[len(layout.titles) :]))
    columns = [to_typed_array([row and row[i] for row in data]) for i in indices if i in filled]
    names = [field for field, i in zip(layout.fields, indices, strict=True) if i in filled]
    yield pa.table(columns, make_column_names(names), metadata=layout.metadata)


def _find_filled_columns(rows: list[list[Any]]) -> list[int]:
    return [i for i in range(len(rows[0])) if any(row[i] is not None for row in rows)]


def _to_fields(row: list[Any], indices: list[int]) -> list[str]:
    return ["" if row[i] is None else str(row[i]) for i in indices]


def _load_sheet(file: TableInput) -> Sheet:
    with open_seekable(file.stream) as stream:
        try:
            with check_sheet_dimensions(stream, file.name) as checked:
                workbook = CalamineWorkbook.from_filelike(checked)
            return _select_sheet(workbook, file.name, file.sheet)
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a Rust panic is not an Exception, and cannot be imported
            raise make_corrupt_file_error(file.name, "a workbook", error) from None


def _select_sheet(workbook: CalamineWorkbook, name: str, requested: str | None) -> Sheet:
    """Return the `requested` sheet, or the only visible sheet that holds more than notes."""
    if requested is not None:
        if requested in workbook.sheet_names:
            return _read_sheet(workbook, requested)
        message = f"{name} has no sheet '{requested}'. "
        message += suggest_name(requested, workbook.sheet_names)
        raise ConfigurationError(message, path=name, setting="sheet", value=requested)
    worksheets = [x for x in workbook.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet]
    hidden = [x.name for x in worksheets if x.visible != SheetVisibleEnum.Visible]
    visible = (x.name for x in worksheets if x.name not in hidden)
    sheets = {title: rows for title in visible if (rows := _read_sheet(workbook, title))}
    max_row_count = max(map(len, sheets.values()), default=0)
    notes = [t for t in sheets if _is_notes_sheet(t, list(sheets[t].values()), max_row_count)]
    titles = [title for title in sheets if title not in notes]
    if not titles:  # a visible cover sheet must not replace a hidden table
        sizes = {title: len(_read_sheet(workbook, title)) for title in hidden}
        titles = [*sheets, *(title for title in hidden if sizes[title] > max_row_count)]
    if not titles:
        raise InsufficientDataError(f"{name} is empty.", path=name)
    if len(titles) > 1:
        message, expected = f"{name} has tables on several sheets.", f"one of: {', '.join(titles)}"
        raise ConfigurationError(message, path=name, setting="sheet", expected=expected)
    reasons = dict.fromkeys(notes, "holds only notes") | dict.fromkeys(hidden, "is hidden")
    if evidence := ", ".join(f"'{t}' {reason}" for t, reason in reasons.items() if t != titles[0]):
        record_inference(name, "sheet", f"sheet '{titles[0]}'", evidence)
    return sheets.get(titles[0]) or _read_sheet(workbook, titles[0])


def _read_sheet(workbook: CalamineWorkbook, title: str) -> Sheet:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
    rows = (list(map(_normalize_value, row)) for row in sheet.to_python())
    numbered = enumerate(rows, start=(sheet.start or (0, 0))[0] + 1)
    return {number: row for number, row in numbered if row.count(None) < len(row)}


def _is_notes_sheet(title: str, rows: list[list[Any]], max_row_count: int) -> bool:
    """Return whether the sheet has one column, and few rows or a title such as "Readme"."""
    has_one_column = sum(len(row) - row.count(None) > 1 for row in rows) <= 1
    has_notes_title = len(rows) < max_row_count and bool(_NOTES_TITLE.search(title))
    return has_one_column and (len(rows) <= _MAX_NOTES_ROWS or has_notes_title)


def _normalize_value(value: Any) -> Any:
    """Convert blanks to None, integral floats to int and dates to datetime."""
    if isinstance(value, str):
        return value if value.strip() else None
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return datetime.combine(value, time()) if type(value) is date else value
