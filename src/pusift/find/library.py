"""`find` as a Python function."""

import re
import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pusift.files.frames import to_arrow_table
from pusift.find.layout import CACHE_DIRECTORY
from pusift.find.pipeline import FittedPipeline, load_model
from pusift.find.request import FindRequest
from pusift.find.run import run_find
from pusift.find.summary import format_summary
from pusift.ingest.in_memory import to_documents

_FORMULA_GUARD = re.compile(r"^'(?=\s*[=@]|[\t\r]|\s*[+-](?!\d+(\.\d+)?\Z))")
"""The apostrophe that found.csv has before text that a spreadsheet would run as a formula."""


@dataclass(frozen=True, repr=False)
class FindResult:
    """The result of `find_positives`. Printing it shows the estimates.

    Attributes
    ----------
    pile : DataFrame
        The unlabeled set in order of decreasing probability, as in found.csv.
    summary : dict
        The content of summary.json.
    model : FittedPipeline
        The model, for predicting new data.
    """

    pile: pd.DataFrame
    summary: Mapping[str, Any]
    model: FittedPipeline

    def __repr__(self) -> str:
        return "\n".join(filter(None, [*format_summary(self.summary), self.summary["warning"]]))


def find_positives(
    positive: Any, unlabeled: Any, output: str | Path | None = None, **options: Any
) -> FindResult:
    """Rank an unlabeled set and estimate how many positives it holds, as `pusift find` does.

    Parameters
    ----------
    positive : str, Path, list of Path, list of str, DataFrame or ndarray
        The labelled positives, P: one or more paths, a list of texts, or rows.
    unlabeled : str, Path, list of Path, list of str, DataFrame or ndarray
        The unlabeled set, U. In-memory data get their position from 0 as their id, unless they
        have a column `id`.
    output : str or Path, optional
        The output directory. By default no file is kept.
    **options
        `kind`, `text_column`, `id_column`, `ignore`, `decimal`, `encoding`, `language`, `learner`,
        `seed`, `cores` and `configfile`, as for the command.

    Returns
    -------
    FindResult

    Raises
    ------
    InputError
        If the input or an option is invalid.
    """
    with nullcontext(output) if output else TemporaryDirectory() as name:
        directory, id_column = Path(name), options.get("id_column")
        p = _to_paths(positive, directory / CACHE_DIRECTORY / "positive.parquet", "P", id_column)
        u = _to_paths(unlabeled, directory / CACHE_DIRECTORY / "unlabeled.parquet", "", id_column)
        summary = run_find(FindRequest(p, u, directory, **options))
        table = pd.read_csv(directory / "found.csv", dtype=str, keep_default_na=False)
        table = table.map(lambda value: _FORMULA_GUARD.sub("", value))
        table = table.astype({"probability": float, "positive": int})
        result = FindResult(table, summary, load_model(directory / "model"))
    if summary["warning"]:
        warnings.warn(summary["warning"], stacklevel=2)
    return result


def _to_paths(data: Any, file: Path, id_prefix: str, id_column: str | None) -> list[str]:
    """Return the paths in `data`, or write in-memory `data` to `file` and return that."""
    if isinstance(data, str | PathLike):
        return [fspath(data)]
    if isinstance(data, list | tuple) and data and all(isinstance(d, PathLike) for d in data):
        return list(map(fspath, data))
    is_table = isinstance(data, pa.Table | dict) or getattr(data, "ndim", 1) == 2
    table = to_arrow_table(data if is_table else {"text": [d.text for d in to_documents(data)]})
    if not id_column and "id" not in map(str.casefold, table.column_names):
        table = table.append_column("id", pa.array([f"{id_prefix}{n}" for n in range(len(table))]))
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, file)
    return [str(file)]
