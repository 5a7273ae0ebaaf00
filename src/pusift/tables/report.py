"""The report section of a table data set: its column types and excluded columns."""

import json
from collections.abc import Sequence

import pyarrow as pa

from pusift.core.storage import read_table
from pusift.report.blocks import Block, Section
from pusift.report.dataset import DatasetResults

_MAX_LISTED_EXCLUSIONS = 40


def build_table_section(results: DatasetResults) -> Section:
    columns = read_table(results.directory / "columns.parquet")
    summaries = [json.loads((fold / "summary.json").read_text()) for fold in results.folds]
    numeric_count = sum(map(pa.types.is_floating, columns.schema.types))
    missing_count = sum(column.null_count for column in columns.itercolumns())
    blocks: list[Block] = [
        f"{numeric_count:,} numeric and {columns.num_columns - numeric_count:,} categorical "
        f"columns, with {missing_count:,} missing values, yield up to "
        f"{max(summary['features'] for summary in summaries):,} features."
    ]
    if exclusions := json.loads((results.directory / "excluded_columns.json").read_text()):
        blocks.append(
            f"Excluded columns: {_format_exclusions(exclusions)}. "
            "To use one, list it under `numeric` or `categorical` in the study file."
        )
    if exclusions := sorted({text for s in summaries for text in s["learned"]["left_out"]}):
        blocks.append(f"Excluded in the P ∪ U of some tasks: {_format_exclusions(exclusions)}.")
    return Section(f"Columns of {results.name}", blocks)


def _format_exclusions(exclusions: Sequence[str]) -> str:
    omitted_count = len(exclusions) - _MAX_LISTED_EXCLUSIONS
    suffix = f"; and {omitted_count:,} more" if omitted_count > 0 else ""
    return "; ".join(exclusions[:_MAX_LISTED_EXCLUSIONS]) + suffix
