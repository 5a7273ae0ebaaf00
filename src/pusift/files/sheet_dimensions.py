"""The extent of xlsx sheets. They load as dense arrays, so one distant value can fill memory."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import IO

from pusift.errors import LimitExceededError
from pusift.files.streams import MIB

MAX_SHEET_SIZE = 100_000_000
"""The limit on the number of rows times the number of columns."""

_HEAD_BYTES = 8192
_DIMENSION = re.compile(rb"""<(?:\w+:)?dimension\s+ref=["']([^"']*)["']\s*(?:/>|></[\w:]+>)""")
_RANGE = re.compile(rb"[A-Z]+[1-9]\d*(?::([A-Z]{1,9})([1-9]\d{0,11}))?")
_DISTANT_CELL = re.compile(rb"""c r=["'][A-Z](?:[A-Z]|\d{7})""")
"""Without such a cell, the last row of a block gives its extent closely enough."""
_CELL_REFERENCE = re.compile(rb"""<(?:\w+:)?c r=["']([A-Z]{1,9})(\d{1,12})["'][^>/]{0,200}>""")


@contextmanager
def check_sheet_dimensions(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """Enforce `MAX_SHEET_SIZE`, and yield the workbook without dimensions such as 1:3 or A:C.

    Excel accepts these, but Calamine rejects them. The element is optional.
    """
    if stream.read(2) != b"PK":  # xls sheets are small
        stream.seek(0)
        yield stream
        return
    with zipfile.ZipFile(stream) as archive:
        sheets = [x for x in archive.infolist() if re.search(r"worksheets/[^/]+\.xml$", x.filename)]
        invalid = [entry for entry in sheets if not _check_sheet(archive, entry, name)]
        if not invalid:
            stream.seek(0)
            yield stream
            return
        with tempfile.TemporaryFile() as copy:
            _copy_without_dimensions(archive, invalid, copy)
            copy.seek(0)
            yield copy


def _check_sheet(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bool:
    """Enforce `MAX_SHEET_SIZE`, and return whether the dimension is absent or a range of cells."""
    with archive.open(entry) as sheet:
        block = sheet.read(_HEAD_BYTES)
        dimension = _DIMENSION.search(block)
        cell_range = _RANGE.fullmatch(dimension[1]) if dimension else None
        corners = [(cell_range[1], cell_range[2])] if cell_range and cell_range[1] else []
        # Scanning a large sheet would slow every read, so its declared range is trusted.
        if not corners or entry.file_size < MIB // 4:
            while block := block + (more := sheet.read(MIB)):
                start = 0 if _DISTANT_CELL.search(block) else max(block.rfind(b"<row "), 0)
                corners = _find_corner([*corners, *_CELL_REFERENCE.findall(block, start)])
                block = block[-256:] if more else b""
    for column, row in corners:
        if (
            reduce(lambda total, letter: 26 * total + letter - 64, column, 0) * int(row)
            > MAX_SHEET_SIZE
        ):
            raise LimitExceededError(
                f"{name} has a sheet that extends to {(column + row).decode()}. Delete the rows "
                "and columns outside its table, or save the table as CSV.",
                path=name,
            )
    return bool(cell_range or not dimension)


def _find_corner(references: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """Return the last column and the last row of `references` as a list of at most one pair."""
    if not references:
        return []
    columns, rows = map(set, zip(*references, strict=True))
    return [(max(columns, key=lambda column: (len(column), column)), max(rows, key=int))]


def _copy_without_dimensions(
    archive: zipfile.ZipFile, sheets: list[zipfile.ZipInfo], destination: IO[bytes]
) -> None:
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for entry in archive.infolist():
            with archive.open(entry) as source, copy.open(entry.filename, "w") as target:
                if entry in sheets:
                    target.write(_DIMENSION.sub(b"", source.read(_HEAD_BYTES)))
                shutil.copyfileobj(source, target)
