"""Conversion of in-memory tables to Arrow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.arrow import to_arrow_array
from pusift.errors import InvalidValueError


def to_arrow_table(data: Any) -> pa.Table:
    """Convert a data frame, a mapping of columns or a two-dimensional array."""
    import pandas as pd

    if isinstance(data, pa.Table):
        return data
    if isinstance(data, np.ndarray) and data.ndim == 2:
        data = {f"column_{number}": column for number, column in enumerate(data.T, start=1)}
    try:
        return pa.Table.from_pandas(pd.DataFrame(data), preserve_index=False)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"Expected a data frame or a dense array: {error}.") from None


def build_table(rows: Sequence[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    """Build a table from `rows` without importing pandas, which `pa.table` would do."""
    columns = [to_arrow_array([row[i] for row in rows], t) for i, t in enumerate(schema.types)]
    return pa.Table.from_batches([pa.RecordBatch.from_arrays(columns, schema=schema)])
