"""The data of the report's sortable score table."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

_KEY_HEADERS = {"dataset": "Data set"} | {
    name: name.title() for name in ("task", "split", "seed", "selector", "size", "learner")
}
_TEST_SCORE_HEADERS = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
_DETAIL_HEADERS = {
    "estimated_f1": "Estimated F1",
    "rn_size": "RN size",
    "rn_purity": "RN purity",
    "rounds": "Iterations",
    "kept": "Model kept",
    "note": "Note",
}


def build_cell_data(
    scores: pa.Table, labels: Mapping[str, Mapping[str, str]]
) -> list[dict[str, Any]]:
    """Dictionary-encode the columns of `scores`, so that the page sorts and filters integers.

    Each column has its sorted distinct `values`, and `codes` with the index of each row's value
    (-1 if missing). `labels` maps a column name to the display labels of its values.
    """
    is_estimated = scores["estimated"].to_pylist()
    columns = []
    for name, header in (_KEY_HEADERS | _TEST_SCORE_HEADERS | _DETAIL_HEADERS).items():
        values = scores[name].to_pylist()
        if name in labels:
            values = [labels[name][value] for value in values]
        if name in _TEST_SCORE_HEADERS:  # estimates must not be sorted among test scores
            values = [None if skip else x for x, skip in zip(values, is_estimated, strict=True)]
        is_float = scores[name].type == "double"
        rounded = {x: round(x, 3) if is_float else x for x in set(values) - {None, ""}}
        if distinct := sorted(set(rounded.values())):
            codes = {value: code for code, value in enumerate(distinct)}
            columns.append(
                {
                    "header": header,
                    "isNumeric": not isinstance(distinct[0], str),
                    "hasDropdown": name in _KEY_HEADERS and len(distinct) > 1,
                    "values": [f"{value:.3f}" if is_float else str(value) for value in distinct],
                    "codes": [codes.get(rounded.get(value), -1) for value in values],
                }
            )
    return columns
