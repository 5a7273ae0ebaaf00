"""Encoding of a table's columns as a numeric matrix, fitted to training rows only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ColumnError, InsufficientDataError, InvalidValueError, LimitExceededError
from pusift.files.columns import find_column, get_source_name, normalize_name
from pusift.files.numbers import to_numbers
from pusift.tables.categories import align_yes_no, parse_yes_no_column, to_categories
from pusift.tables.settings import Encoding
from pusift.tables.transforms import (
    apply_box_cox,
    compute_bin_edges,
    fit_box_cox,
    select_frequent_categories,
)
from pusift.tables.type_inference import index_columns, infer_column_types

MISSING, OTHER = "(missing)", "(other)"
_MAX_MATRIX_ELEMENTS = 1 << 28  # 2 GiB of float64
_MAX_STORED_CATEGORIES = 10_000
_BLOCK_ROWS = 2048  # small enough to be transposed within the CPU cache


@dataclass(frozen=True, eq=False)
class Encoder:
    """A fitted encoding, whose fields are JSON values.

    The lists after `numeric_columns` and after `categorical_columns` have one item per such column.
    """

    numeric_columns: list[str] = field(metadata={"stored_as": "numeric"})
    medians: list[float]
    """The imputed value for missing numbers."""
    has_missing_indicator: list[bool] = field(metadata={"stored_as": "has_gaps"})
    box_cox: list[list[float]]
    """The result of `fit_box_cox`. Empty if the column is not transformed."""
    bin_edges: list[list[float]] = field(metadata={"stored_as": "edges"})
    """Empty if the column is not discretized."""
    offsets: list[float] = field(metadata={"stored_as": "centres"})
    scales: list[float] = field(metadata={"stored_as": "spreads"})
    categorical_columns: list[str] = field(metadata={"stored_as": "categorical"})
    categories: list[list[str]]
    has_other: list[bool]
    """Whether there is an indicator for merged and unseen categories."""
    exclusions: list[str] = field(metadata={"stored_as": "left_out"})
    """The name of each column that yields no feature, followed by the reason."""
    seen_categories: dict[str, list[str]] = field(default_factory=dict)
    """All training values by column, unless they are too many. Empty in a format 1 model."""
    merge_spellings: bool = True

    @classmethod
    def fit(cls, table: pa.Table, encoding: Encoding | None = None) -> "Encoder":
        """Infer the column types of `table` and fit. Exclude identifiers, labels and timestamps."""
        encoding = encoding or Encoding()
        columns, exclusions = infer_column_types([table], merge_spellings=encoding.merge_spellings)
        return cls.fit_typed_columns(columns, encoding, exclusions)

    @classmethod
    def fit_typed_columns(
        cls, table: pa.Table, encoding: Encoding, exclusions: Sequence[str] = ()
    ) -> "Encoder":
        """Fit to the `table` and `exclusions` that `infer_column_types` returns."""
        encoder = cls(
            [], [], [], [], [], [], [], [], [], [], list(exclusions), {}, encoding.merge_spellings
        )
        numeric = table.select([f.name for f in table.schema if pa.types.is_floating(f.type)])
        numeric = numeric.replace_schema_metadata({"source": "The numeric part of the table"})
        box_cox_names = _resolve_columns(numeric, encoding.box_cox, "box_cox")
        binned_names = _resolve_columns(numeric, encoding.discretise, "discretise")
        for name, column in zip(table.column_names, table.itercolumns(), strict=True):
            if pa.types.is_floating(column.type):
                encoder._fit_numeric(
                    name, column.to_numpy(), name in box_cox_names, name in binned_names, encoding
                )
            else:
                encoder._fit_categorical(name, column, encoding)
        if not encoder.feature_names:
            raise InsufficientDataError(
                f"No column yields a feature: {'; '.join(encoder.exclusions[:10])}. "
                "Add rows or other columns."
            )
        return encoder

    @property
    def feature_names(self) -> list[str]:
        names = []
        for i, name in enumerate(self.numeric_columns):
            names += _format_bin_names(name, self.bin_edges[i]) if self.bin_edges[i] else [name]
            names += [f"{name}={MISSING}"] * self.has_missing_indicator[i]
        for i, name in enumerate(self.categorical_columns):
            names += [
                f"{name}={level}" for level in self.categories[i] + [OTHER] * self.has_other[i]
            ]
        return names

    def transform(self, table: pa.Table) -> Array:
        """Encode `table`. Match columns by name in any case and order, and ignore extra ones."""
        row_count, feature_count = len(table), len(self.feature_names)
        if row_count * feature_count > _MAX_MATRIX_ELEMENTS:
            raise LimitExceededError(
                f"A matrix of {row_count:,} rows and {feature_count:,} features exceeds the limit "
                "of 2 GiB. Use fewer rows, `ignore` some columns, or lower `most_categories`."
            )
        X, features = np.empty((row_count, feature_count)), list(self._iter_features(table))
        for start in range(0, row_count, _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            X[rows] = np.array([feature[rows] for feature in features]).T
        return X

    def list_unseen_categories(self, table: pa.Table) -> dict[int, list[str]]:
        """Return by row index the columns of `table` whose value no training row had."""
        unseen: dict[int, list[str]] = {}
        for i, name in enumerate(_match_columns(table, self.categorical_columns)):
            if seen := self.seen_categories.get(self.categorical_columns[i]):
                values = self._read_categories(table, name, i)
                rows = pc.indices_nonzero(pc.invert(pc.is_in(values, pa.array(seen))))
                for row in rows.to_pylist():
                    unseen.setdefault(row, []).append(self.categorical_columns[i])
        return unseen

    def _read_categories(self, table: pa.Table, name: str, index: int) -> pa.Array:
        """Return the column `name` in the spelling of the categorical column at `index`."""
        values = to_categories(table, name, self.merge_spellings)
        if self.merge_spellings:
            known = self.seen_categories.get(
                self.categorical_columns[index], self.categories[index]
            )
            values = align_yes_no(values, [level for level in known if level != MISSING])
        return values.fill_null(MISSING)

    def _read_numbers(self, table: pa.Table, name: str, index: int) -> Array:
        """Return the column `name` as numbers. A column of 0 and 1 may be spelled no and yes."""
        try:
            return to_numbers(table, name)
        except InvalidValueError:
            may_be_binary = self.medians[index] in (0, 0.5, 1)
            if not may_be_binary or (numbers := parse_yes_no_column(table, name)) is None:
                raise
            return numbers

    def _iter_features(self, table: pa.Table) -> Iterator[Array]:
        for i, name in enumerate(_match_columns(table, self.numeric_columns)):
            x = self._read_numbers(table, name, i)
            is_missing = ~np.isfinite(x)
            x = np.where(is_missing, self.medians[i], x)
            x = apply_box_cox(x, *self.box_cox[i]) if self.box_cox[i] else x
            if edges := self.bin_edges[i]:
                bin_indices = np.where(is_missing, -1, np.searchsorted(edges, x))
                yield from (bin_indices == index for index in range(len(edges) + 1))
            else:
                yield (x - self.offsets[i]) / self.scales[i]
            if self.has_missing_indicator[i]:
                yield is_missing
        for i, name in enumerate(_match_columns(table, self.categorical_columns)):
            categories = pa.array(self.categories[i], pa.string())
            values = self._read_categories(table, name, i)
            codes = pc.index_in(values, categories).fill_null(len(categories)).to_numpy()
            yield from (codes == code for code in range(len(categories) + self.has_other[i]))

    def _fit_numeric(
        self, name: str, column: Array, use_box_cox: bool, use_bins: bool, encoding: Encoding
    ) -> None:
        x = column[~np.isnan(column)]
        has_missing = len(x) < len(column)
        if not len(x) or not (has_missing or np.ptp(x)):
            self.exclusions.append(f"{name} does not vary")
            return
        self.numeric_columns.append(name)
        self.medians.append(float(np.median(x)))
        self.has_missing_indicator.append(has_missing)
        self.box_cox.append(list(fit_box_cox(x)) if use_box_cox and not use_bins else [])
        x = apply_box_cox(x, *self.box_cox[-1]) if self.box_cox[-1] else x
        edges = compute_bin_edges(x, encoding.bins, encoding.binning).tolist() if use_bins else []
        self.bin_edges.append(edges)
        offset, scale = 0.0, 1.0
        if encoding.scale != "none" and np.ptp(x):
            offset, scale = (
                (x.min(), np.ptp(x)) if encoding.scale == "range" else (x.mean(), x.std())
            )
        self.offsets.append(float(offset))
        self.scales.append(float(scale))

    def _fit_categorical(self, name: str, column: pa.ChunkedArray, encoding: Encoding) -> None:
        values, frequencies = pc.value_counts(column.fill_null(MISSING)).flatten()
        counts = dict(zip(values.to_pylist(), frequencies.to_pylist(), strict=True))
        frequent = select_frequent_categories(counts, encoding.rare_below, encoding.most_categories)
        if len(counts) < 2 or not frequent:
            reason = "has no common value" if counts and not frequent else "does not vary"
            self.exclusions.append(f"{name} {reason}")
            return
        self.categorical_columns.append(name)
        if len(counts) <= _MAX_STORED_CATEGORIES:
            self.seen_categories[name] = sorted(counts)
        # A binary column gets one indicator, because a second would be collinear with it.
        self.categories.append(frequent[-1:] if len(counts) == 2 else frequent)
        self.has_other.append(len(counts) > max(len(frequent), 2))


def _resolve_columns(table: pa.Table, requested: Sequence[str] | None, setting: str) -> set[str]:
    if requested == "all":
        return set(table.column_names)
    return {find_column(table, name, setting=setting) for name in requested or ()}


def _match_columns(table: pa.Table, training_names: Sequence[str]) -> Iterator[str]:
    """Yield the name in `table` of each of `training_names`."""
    names_by_key, path = index_columns(table), get_source_name(table)
    for name in training_names:
        if not (match := names_by_key.get(name) or names_by_key.get(normalize_name(name))):
            raise ColumnError(
                f"{path} has no column '{name}', which the training data had.",
                path=path,
                column=name,
            )
        yield match


def _format_bin_names(name: str, edges: Sequence[float]) -> list[str]:
    """Name each bin by its edges, with 4 significant digits unless that makes two edges equal."""
    bounds = [f"{edge:.4g}" for edge in edges]
    if len(set(bounds)) < len(bounds):
        bounds = [f"{edge:.17g}" for edge in edges]
    inner_names = [f"{lower}<{name}≤{upper}" for lower, upper in pairwise(bounds)]
    return [f"{name}≤{bounds[0]}", *inner_names, f"{name}>{bounds[-1]}"]
