"""The distinct rows of a data set, in an order that depends only on their content."""

from collections import Counter
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.errors import ConfigurationError, InsufficientDataError, InvalidValueError, suggest_name
from pusift.split.settings import ROLES

_ROLE_NAMES = ("P", "U", "the test positives", "the test negatives", "the corpus")


class Examples:
    """Deduplicated rows. The copy that is kept is the first by `ROLES`, then by partition."""

    def __init__(self, rows: pa.Table) -> None:
        self._table = rows
        self._roles = pc.index_in(rows["role"], pa.array(ROLES)).to_numpy()
        digests = rows["digest"].to_numpy()
        self._is_test = pc.equal(rows["part"], "test").fill_null(False).to_numpy()
        order = np.lexsort((self._is_test, self._roles, digests))
        _, first, inverse = np.unique(digests[order], return_index=True, return_inverse=True)
        self.row_indices: Array = order[first]
        """The table row of each example."""
        self.example_indices: Array = inverse[np.argsort(order)]
        """The example of each table row."""
        self.times = self._take_column(rows["time"])
        self.groups = self._take_column(pc.utf8_lower(rows["group"]))

    def __len__(self) -> int:
        return len(self.row_indices)

    def has_role(self, role: str) -> Array:
        return self._roles[self.row_indices] == ROLES.index(role)

    def count_rows(self, role: str) -> int:
        """Return the number of rows with `role`, including duplicates."""
        return int((self._roles == ROLES.index(role)).sum())

    def get_test_mask(self) -> Array:
        """Return which examples are in the test partition of the data set's own split."""
        if unknown := set(pc.unique(self._table["part"]).to_pylist()) - {"train", "test", None}:
            message = f"the partition '{min(unknown)}' is neither train nor test. Fix those rows."
            raise InvalidValueError(message, value=min(unknown), setting="part")
        is_test = self._is_test[self.row_indices]
        if is_test.all() or not is_test.any():
            message = "`split: {keep: true}` requires a train and a test partition. Check `part`."
            raise InsufficientDataError(message, setting="keep")
        return is_test

    def has_label(self, topic: list[str], keep_partitions: bool = False) -> Array:
        """Return which examples have a label of `topic` on any of their copies.

        With `keep_partitions`, a test copy does not label a training example.
        """
        labels = self._table["labels"].combine_chunks()
        spellings = pa.array([label for name in topic for label in self._match_labels(name)])
        rows = pc.list_parent_indices(labels).filter(pc.is_in(labels.flatten(), spellings))
        rows = rows.to_numpy()
        if keep_partitions:
            originals = self.row_indices[self.example_indices[rows]]
            rows = rows[self._is_test[rows] == self._is_test[originals]]
        return np.isin(np.arange(len(self)), self.example_indices[rows])

    def count_duplicates(self) -> dict[str, int]:
        """Return the number of dropped duplicates, by reason."""
        copies = np.setdiff1d(np.arange(len(self._roles)), self.row_indices, assume_unique=True)
        originals = self.row_indices[self.example_indices[copies]]
        role_pairs = Counter(zip(self._roles[copies], self._roles[originals], strict=True))
        return {_describe_duplicate(*pair): count for pair, count in sorted(role_pairs.items())}

    def _take_column(self, column: pa.ChunkedArray) -> Array | None:
        is_absent = column.null_count == len(column)
        return None if is_absent else column.take(self.row_indices).to_numpy()

    @cached_property
    def _labels(self) -> list[str]:
        return list_labels(self._table)

    def _match_labels(self, name: str) -> list[str]:
        if matches := [x for x in self._labels if _normalize_label(x) == _normalize_label(name)]:
            return matches
        message = f"no row has the label '{name}'. {suggest_name(name, self._labels)}"
        raise ConfigurationError(message, value=name, setting="topics")


def list_labels(rows: pa.Table) -> list[str]:
    return sorted(pc.unique(pc.list_flatten(rows["labels"])).to_pylist())


def list_topics(rows: pa.Table) -> list[str]:
    """Return the labels that are not on every row, merging those that differ only in case."""
    counts = pc.value_counts(pc.list_flatten(rows["labels"])).to_pylist()
    labels = sorted(label["values"] for label in counts if label["counts"] < len(rows))
    return sorted({_normalize_label(label): label for label in labels}.values())


def _normalize_label(label: str) -> str:
    return label.strip().casefold()


def _describe_duplicate(copy_role: int, original_role: int) -> str:
    if copy_role == original_role:
        return f"repeated within {_ROLE_NAMES[copy_role]}"
    return f"left {_ROLE_NAMES[copy_role]}: also in {_ROLE_NAMES[original_role]}"
