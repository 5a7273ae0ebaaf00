"""The score table: one row per cell, with its test metrics and its PU estimates of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pusift.learn.lee_liu import compute_lee_liu

TASK_KEYS = ["dataset", "task", "split", "seed"]
_CELL_KEYS = [*TASK_KEYS, "selector", "requested_size", "learner"]
_ROW_KEYS = [*TASK_KEYS, "selector", "size", "learner"]
_METRICS = ["precision", "recall", "f1"]
_COUNTS = ["tp", "fp", "fn", "tn"]
_COLUMNS = [
    *["dataset", "task", "seed", "selector", "size", "learner", *_METRICS, "note", "estimated"],
    *["split", "requested_sizes", "average_precision", *_COUNTS],
    *["rn_size", "rn_purity", "rounds", "kept"],
    *["estimated_precision", "estimated_recall", "estimated_f1", "lee_liu"],
]
_NOTES = {False: "estimated from held-out P and U", True: "P or U is too small for an estimate"}
"""The note of a cell without a test set, by whether its estimated F1 is NaN."""
_INTEGER_DTYPES = dict.fromkeys(["size", *_COUNTS, "rn_size", "rounds"], "Int64")


def build_score_table(cells: pd.DataFrame, tasks: pd.DataFrame) -> pd.DataFrame:
    """Join the `full` and `holdout` folds in `cells`, using the class prior of each of `tasks`.

    A task without a test set reports its PU estimates in place of test metrics.
    """
    holdout = cells[cells.fold == "holdout"].merge(tasks[[*TASK_KEYS, "estimated_share"]])
    estimates = _estimate_metrics(holdout)
    tested = cells[cells.fold == "full"].assign(estimated=False)
    has_test = holdout.set_index(TASK_KEYS).index.isin(tested.set_index(TASK_KEYS).index)
    # The holdout's counts and average precision refer to P and U, not to the true labels.
    untested = holdout[~has_test].drop(columns=[*_COUNTS, "average_precision"])
    notes = estimates.estimated_f1[~has_test].isna().map(_NOTES)
    untested = untested.assign(
        estimated=True,
        note=untested.note.mask(untested.note == "", notes),
        **{metric: estimates[f"estimated_{metric}"][~has_test] for metric in _METRICS},
    )
    table = pd.concat([tested, untested]).merge(estimates, on=_CELL_KEYS, how="left")
    return _merge_equal_sizes(table)[_COLUMNS].astype(_INTEGER_DTYPES)


def sort_in_study_order(table: pd.DataFrame, **orders: Sequence[object]) -> pd.DataFrame:
    """Sort `table` by its keys. `orders` gives the order of values for some of the key columns."""

    def get_sort_key(column: pd.Series) -> pd.Series:
        order = orders.get(str(column.name))
        return column.map({value: i for i, value in enumerate(order)}) if order else column

    return table.sort_values(_ROW_KEYS, key=get_sort_key, ignore_index=True)


def _estimate_metrics(holdout: pd.DataFrame) -> pd.DataFrame:
    """Estimate the metrics on U. Under SCAR, recall on held-out P is recall on all positives."""
    tp, fp, fn, tn = (holdout[count].astype(float) for count in _COUNTS)
    recall, predicted_rate, prior = tp / (tp + fn), fp / (fp + tn), holdout.estimated_share
    tp_fraction = np.minimum(prior * recall, predicted_rate)
    precision = tp_fraction / predicted_rate
    return holdout[_CELL_KEYS].assign(
        estimated_precision=precision.mask((predicted_rate == 0) & tp_fraction.notna(), 0.0),
        estimated_recall=recall,
        estimated_f1=2 * tp_fraction / (prior + predicted_rate).clip(lower=1e-12),
        lee_liu=compute_lee_liu(recall, (tp + fp) / (tp + fp + fn + tn)),
    )


def _merge_equal_sizes(table: pd.DataFrame) -> pd.DataFrame:
    """Merge the rows whose requested sizes resulted in the same features."""
    table["size"] = table["size"].fillna(pd.to_numeric(table.requested_size, errors="coerce"))
    table["requested_sizes"] = table.requested_size
    is_duplicate = table.duplicated(_ROW_KEYS, keep=False)
    groups = table[is_duplicate].groupby(_ROW_KEYS, dropna=False)
    table.loc[is_duplicate, "requested_sizes"] = groups.requested_size.transform(" ".join)
    return table.drop_duplicates(_ROW_KEYS)
