"""Formatting of table values, and export of a `Table` block to CSV and LaTeX."""

from collections.abc import Sequence
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from pusift.core.interval import Interval
from pusift.core.spreadsheet import write_csv
from pusift.report.blocks import PValue, Table

NUMERIC_TYPES = (Real, Interval)
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "\n": " ", "−": "$-$"}
    | {"α": r"$\alpha$", "γ": r"$\gamma$", "σ": r"$\sigma$", "∪": r"$\cup$", "×": r"$\times$"}
)


def format_value(value: Any) -> str:
    """Format a table value. An `Interval` becomes "value (lower to upper)"."""
    if isinstance(value, Interval):
        estimate, bounds = format_field(value)
        return f"{estimate} ({bounds})" if bounds else estimate
    if value is None or value != value:
        return "–"
    if isinstance(value, PValue) and value < 0.001:
        return "< 0.001"
    if isinstance(value, Integral):
        return f"{value:,}"
    return f"{float(value):z.3f}" if isinstance(value, Real) else str(value)


def format_field(value: Any) -> tuple[str, str]:
    """Return the text of `value` and of its bounds, which is empty if they are absent or equal."""
    if not isinstance(value, Interval):
        return format_value(value), ""
    estimate, lower, upper = map(format_value, value)
    return estimate, f"{lower} to {upper}" if lower != upper else ""


def match_column_types(table: Table, types: type | tuple[type, ...]) -> list[bool]:
    """Return, for each column of `table`, whether it contains an instance of `types`."""
    return [any(isinstance(row[i], types) for row in table.rows) for i in range(len(table.header))]


def save_table(table: Table, directory: Path) -> None:
    """Write `table` to `directory` as CSV, and as LaTeX that requires booktabs."""
    directory.mkdir(parents=True, exist_ok=True)
    _save_csv(table, directory / f"{table.name}.csv")
    header, *rows = (
        " & ".join(format_value(value).translate(_LATEX_ESCAPES) for value in row) + r" \\"
        for row in [table.header, *table.rows]
    )
    alignment = "".join("r" if x else "l" for x in match_column_types(table, NUMERIC_TYPES))
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows]
    lines += [r"\bottomrule", r"\end{tabular}", ""]
    (directory / f"{table.name}.tex").write_text("\n".join(lines), encoding="utf-8")


def _save_csv(table: Table, path: Path) -> None:
    """Write `table` to `path`, expanding each `Interval` column to value, lower and upper."""
    widths = [3 if has_bounds else 1 for has_bounds in match_column_types(table, Interval)]
    header = [
        f"{name}{suffix}"
        for name, width in zip(table.header, widths, strict=True)
        for suffix in ("", " lower", " upper")[:width]
    ]
    write_csv(path, header, (list(chain(*map(_expand_value, row, widths))) for row in table.rows))


def _expand_value(value: Any, width: int) -> Sequence[Any]:
    return value if isinstance(value, Interval) else (value, None, None)[:width]
