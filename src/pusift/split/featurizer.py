"""The interface between a kind of data set and the selectors and learners."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import pyarrow as pa

from pusift.core.features import FeatureBlock, expand_blocks
from pusift.core.matrix import Array, Matrix
from pusift.split.task import TaskIndices


class RecordBatch(NamedTuple):
    """New records to predict: documents, or the rows of a table."""

    ids: list[str]
    records: Any
    skip_reasons: Mapping[int, str] = {}
    """By row index, why a record is an empty placeholder."""


class RecordNote(NamedTuple):
    """A remark on one new record, for the `note` column of its prediction."""

    text: str
    is_scorable: bool = True
    """If false, the record gets no probability and is not predicted positive."""


class TaskFeatures(NamedTuple):
    """A featurizer that was fitted to P ∪ U, and its output for the task's rows."""

    featurizer: "Featurizer"
    train: Matrix
    test: Matrix
    details: Mapping[str, Any] = {}
    """JSON values that describe the fit, for the task's summary."""

    def get_training_arrays(self, task: TaskIndices) -> dict[str, Matrix]:
        """Return the arguments of `Sample`, as train.npz stores them."""
        column_kinds = expand_blocks(self.featurizer.blocks)
        return {"X": self.train, "labelled": task.is_labeled, "column_kinds": column_kinds}


class Featurizer(ABC):
    """Maps records to a matrix. A study, `find` and `predict` all use it.

    Subclasses are dataclasses, whose fields a saved model stores.
    """

    record_noun: ClassVar[str] = "rows"
    feature_noun: ClassVar[str] = "features"

    @classmethod
    @abstractmethod
    def fit_task(cls, records_file: Path, task: TaskIndices, settings: Any) -> TaskFeatures:
        """Fit to the training rows of `task` only, and transform its training and test rows."""

    @property
    @abstractmethod
    def feature_names(self) -> list[str]: ...

    @property
    @abstractmethod
    def blocks(self) -> Sequence[FeatureBlock]:
        """The kinds of the output columns, from left to right."""

    @abstractmethod
    def transform(self, records: Any) -> Matrix: ...

    @abstractmethod
    def read_batches(self, sources: Iterable[Mapping[str, Any]]) -> Iterator[RecordBatch]:
        """Read new records from `sources`, which have the keys of a study file's sources."""

    @abstractmethod
    def convert_records(self, data: Any) -> Any:
        """Convert in-memory `data` to the records that `transform` accepts."""

    @abstractmethod
    def format_records(self, records: Any) -> pa.Array:
        """Return a string for each record, from which its snippet is taken."""

    def list_notes(self, records: Any) -> Mapping[int, RecordNote]:
        """Return the notes on `records` by row index. A row without a note has no entry."""
        return {}

    def format_stored_records(self, batch: pa.RecordBatch) -> pa.Array:
        """Like `format_records`, for a batch of the Parquet files that the reader wrote."""
        return self.format_records(pa.table(batch))

    @property
    def display_names(self) -> list[str]:
        return self.feature_names

    def with_display_names(self, record_files: Sequence[Path]) -> Self:
        """Return a copy with `display_names` learned from the stored records."""
        return self

    def label_contributions(self, contributions: Matrix, X: Array) -> tuple[Matrix, pa.Array]:
        """Return `contributions` to the scores of `X`, and a name for each of their columns."""
        return contributions, self._display_name_array

    @cached_property
    def _display_name_array(self) -> pa.Array:
        return pa.array(self.display_names, pa.string())
