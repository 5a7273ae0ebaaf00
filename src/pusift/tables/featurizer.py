"""The featurizer of tables: numeric and one-hot columns, with an encoding fitted to P ∪ U."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pusift.core.features import FeatureBlock, FeatureKind
from pusift.core.matrix import Array, Matrix
from pusift.core.storage import read_table
from pusift.files.columns import find_column, to_text
from pusift.files.frames import to_arrow_table
from pusift.files.numbers import set_decimal_separator
from pusift.files.roles import find_role_column
from pusift.split.featurizer import Featurizer, RecordBatch, RecordNote, TaskFeatures
from pusift.split.task import TaskIndices
from pusift.tables.encode import Encoder
from pusift.tables.settings import Encoding, TableFile
from pusift.tables.sources import build_row_ids, stream_table_files

_SNIPPET_COLUMN_COUNT = 12
_MAX_BATCH_VALUES = 1 << 23


@dataclass(frozen=True, eq=False)
class TableFeaturizer(Featurizer):
    encoder: Encoder

    @classmethod
    def fit_task(cls, records_file: Path, task: TaskIndices, settings: Any) -> TaskFeatures:
        train, test = map(read_table(records_file).take, (task.train, task.test))
        return cls.fit_columns(train, test, Encoding(**settings))

    @classmethod
    def fit_columns(cls, train: pa.Table, test: pa.Table, encoding: Encoding) -> TaskFeatures:
        """Fit to `train`, and transform it and `test`. Their columns are float64 or strings."""
        encoder = Encoder.fit_typed_columns(train, encoding)
        box_cox = zip(encoder.numeric_columns, encoder.box_cox, strict=True)
        powers = {name: parameters[0] for name, parameters in box_cox if parameters}
        details = {"left_out": encoder.exclusions, "box_cox": powers}
        return TaskFeatures(
            cls(encoder), encoder.transform(train), encoder.transform(test), details
        )

    @property
    def feature_names(self) -> list[str]:
        return self.encoder.feature_names

    @property
    def blocks(self) -> list[FeatureBlock]:
        return [FeatureBlock(FeatureKind.NUMERIC, len(self.feature_names))]

    def transform(self, records: pa.Table) -> Array:
        return self.encoder.transform(records)

    def read_batches(self, sources: Iterable[Mapping[str, Any]]) -> Iterator[RecordBatch]:
        max_rows = max(_MAX_BATCH_VALUES // len(self.feature_names), 1)
        for source in sources:
            file = TableFile(**{key: source.get(key) for key in TableFile.model_fields})
            for row_offset, table in stream_table_files(file):
                if separator := source.get("decimal"):
                    table = set_decimal_separator(table, separator)
                id_column = find_role_column(table, "table", "id", source.get("id"))
                ids = build_row_ids(table, id_column, row_offset).to_pylist()
                for start in range(0, len(table), max_rows):
                    yield RecordBatch(ids[start : start + max_rows], table.slice(start, max_rows))

    def convert_records(self, data: Any) -> pa.Table:
        return to_arrow_table(data)

    def list_notes(self, records: pa.Table) -> dict[int, RecordNote]:
        unseen = self.encoder.list_unseen_categories(records).items()
        return {row: RecordNote(f"unseen category in {', '.join(names)}") for row, names in unseen}

    def format_records(self, records: pa.Table) -> pa.Array:
        """Format the first columns that the model uses as name=value."""
        names = self.encoder.numeric_columns + self.encoder.categorical_columns
        columns = {
            name: to_text(records, find_column(records, name, setting=name)).cast(pa.string())
            for name in names[:_SNIPPET_COLUMN_COUNT]
        }
        pairs = (pc.binary_join_element_wise(n, c.fill_null(""), "=") for n, c in columns.items())
        return pc.binary_join_element_wise(*pairs, ", ")

    def label_contributions(self, contributions: Matrix, X: Array) -> tuple[Matrix, pa.Array]:
        """Attribute the contribution of an indicator that is 0 to an extra column, "not <name>"."""
        names, numeric = self.feature_names, set(self.encoder.numeric_columns)
        negated = [name if name in numeric else f"not {name}" for name in names]
        entries = sparse.coo_array(contributions)
        columns = entries.col + len(names) * (X[entries.row, entries.col] == 0)
        widened = sparse.coo_array((entries.data, (entries.row, columns)), (len(X), 2 * len(names)))
        return widened, pa.array(names + negated)
