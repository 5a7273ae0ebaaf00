"""Blank rows in a file with one column, which are missing measurements or only spacing."""

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.errors import InvalidValueError
from pusift.files.columns import get_source_name
from pusift.files.inferences import record_inference
from pusift.files.layout import has_blank_rows, mask_blank_rows
from pusift.process.settings import ProcessDataset


def drop_spacing_rows(table: pa.Table, dataset: ProcessDataset) -> pa.Table:
    """Drop the blank rows of `table` that do not represent a missing measurement."""
    if dataset.blank_rows or not has_blank_rows(table) or (mask := mask_blank_rows(table)) is None:
        return table
    is_blank, path = mask.to_numpy(), get_source_name(table)
    if not (result := _find_spacing(is_blank, dataset.subgroup_size or 1)):
        raise InvalidValueError(
            f"The blank rows of {path} may be missing measurements or spacing: neither reading "
            f"gives complete subgroups of {dataset.subgroup_size}. Write NA for each missing "
            "measurement and delete the other blank rows.",
            path=path,
            row=int(is_blank.argmax()) + 1,
            setting="blank_rows",
            expected="missing or skip",
        )
    is_spacing, evidence = result
    if count := is_spacing.sum():
        record_inference(path, "blank_rows", "blank rows skipped", f"{count:,} rows: {evidence}")
    if count := (is_missing := is_blank & ~is_spacing).sum():
        evidence = f"{count:,} rows fit no pattern of spacing, first row {is_missing.argmax() + 1}"
        record_inference(path, "blank_rows", "blank rows are missing measurements", evidence)
    return table.filter(~is_spacing)


def _find_spacing(is_blank: Array, size: int) -> tuple[Array, str] | None:
    """Return a mask of the spacing and its evidence, or None if the blank rows are ambiguous.

    `size` is the number of rows per subgroup. The last row is not blank.
    """
    filled = np.flatnonzero(~is_blank)
    steps, offsets = np.diff(filled), np.arange(len(is_blank)) - filled[0]
    if len(steps) > 1 and (stride := steps.min()) > 1:
        is_spacing = is_blank if (steps % stride).any() else offsets % stride != 0
        return is_spacing, "the file is double-spaced"

    runs = np.diff(np.flatnonzero(np.r_[True, steps > 1, True]))  # counts of consecutive values
    if len(runs) > 2:
        period = size if size > 1 else runs[0]
        if not (runs[:-1] % period).any():
            return is_blank, f"they separate groups of {period} values"
        is_separator = (offsets % (size + 1) == size) | (offsets < 0)
        if size > 1 and (is_separator[filled[0] :].sum() > 1) and is_blank[is_separator].all():
            return is_separator, f"one follows every {size} rows"
        if size > 1 and 2 * (runs == size).sum() > len(runs):
            return None
    if len(runs) == 2 and size > 1 and runs[0] % size == 0:
        if runs[1] % size == 0:
            return is_blank, f"they separate groups of {size} values"
        if len(is_blank) % size and (offsets[-1] + 1) % size:
            return None
    # Blank rows above the first value are missing only if they complete the subgroups.
    if filled[0] == 0 or (offsets[-1] + 1) % size == 0:
        return offsets < 0, "they precede the first value"
    return None if len(is_blank) % size else (np.zeros_like(is_blank), "")
