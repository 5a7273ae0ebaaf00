"""The summary statistics and sample series that the report shows."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.serial.series.series import Example

_MAX_SAMPLES, _MAX_POINTS, _MAX_CLASSES = 4, 400, 60


def build_overview(
    examples: Sequence[Example], features: pa.Table, is_windowed: bool
) -> dict[str, Any]:
    """Return the content of overview.json. Lengths, gaps and samples are of the first channel."""
    rows_by_class = defaultdict(list)
    for row, example in enumerate(examples):
        labels = example.series.labels or ["no label"]
        for name in labels if example.role == "labeled" else [example.role.replace("_", " ")]:
            rows_by_class[name].append(row)
    channel = min(examples[0].series.channels)
    lengths, gap_fractions = features[0].to_numpy(), np.nan_to_num(features[1].to_numpy())
    classes = [
        {
            "name": name,
            "count": len(rows),
            "shortest": int(lengths[rows].min()),
            "longest": int(lengths[rows].max()),
            "gap_share": float(gap_fractions[rows].mean()),
            "samples": [
                _subsample_points(examples[row].series.channels[channel])
                for row in rows[:: ceil(len(rows) / _MAX_SAMPLES)]
            ],
        }
        for name, rows in sorted(rows_by_class.items(), key=lambda x: -len(x[1]))[:_MAX_CLASSES]
    ]
    return {
        "unit": "windows" if is_windowed else "series",
        "count": len(examples),
        "channel": channel,
        "features": features.num_columns,
        "undefined": float(np.mean([np.isnan(x.to_numpy()).mean() for x in features.columns])),
        "classes": classes,
    }


def _subsample_points(values: Array) -> tuple[list[int], list[float]]:
    """Return at most `_MAX_POINTS` equally spaced time steps, and their values."""
    steps = np.arange(0, len(values), ceil(len(values) / _MAX_POINTS))
    return steps.tolist(), values[steps].tolist()
