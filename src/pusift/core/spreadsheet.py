"""CSV output that is safe from formula injection in spreadsheets."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[+-](?!\d+(\.\d+)?\Z)")


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], mode: str = "w"
) -> None:
    """Write UTF-8 CSV. Formula-like text gets a leading apostrophe. None and NaN are empty."""
    with path.open(mode, encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_escape_value, header))
        writer.writerows(map(_escape_value, row) for row in rows)


def _escape_value(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return None if value != value else value
