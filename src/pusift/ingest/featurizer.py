"""The featurizer of text: counts of the terms that occur in P ∪ U."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from pusift.core.features import FeatureBlock, FeatureKind
from pusift.core.storage import open_table
from pusift.ingest.documents import Document, Skipped, iter_batches
from pusift.ingest.in_memory import to_documents
from pusift.split.featurizer import Featurizer, RecordBatch, RecordNote, TaskFeatures
from pusift.split.task import TaskIndices
from pusift.text.counts import Counter, Counts, count_terms
from pusift.text.placeholders import is_placeholder
from pusift.text.terms import Analyzer

_SPELLING_SAMPLE_SIZE = 30_000
"""Documents searched for the unstemmed forms of terms. A term that is not found stays a stem."""


@dataclass(frozen=True, eq=False)
class TextFeaturizer(Featurizer):
    record_noun = "documents"
    feature_noun = "words"

    analyzer_arguments: Mapping[str, Any] = field(metadata={"stored_as": "analysis"})
    terms: list[str]
    spellings: Mapping[str, str]
    """The most frequent word for each stem, where it differs from the stem."""
    source_defaults: Mapping[str, Any] = field(metadata={"stored_as": "reading"})
    """Keys of U's source, such as the text column, that also apply to new sources."""

    @classmethod
    def fit_task(cls, records_file: Path, task: TaskIndices, settings: Any) -> TaskFeatures:
        counts = Counts.from_file(records_file)
        train, test, terms = counts.matrix[task.train], counts.matrix[task.test], counts.terms
        del counts
        is_used = np.zeros(len(terms), bool)
        is_used[train.indices] = True
        columns = np.flatnonzero(is_used)
        # The training rows keep all their entries, so only the column indices change.
        indices = (np.cumsum(is_used, dtype=train.indices.dtype) - 1)[train.indices]
        train = sparse.csr_array(
            (train.data, indices, train.indptr), (len(task.train), len(columns))
        )
        featurizer = cls(terms=[terms[i] for i in columns.tolist()], spellings={}, **settings)
        return TaskFeatures(featurizer, train, test[:, columns])

    @property
    def feature_names(self) -> list[str]:
        return self.terms

    @property
    def blocks(self) -> list[FeatureBlock]:
        return [FeatureBlock(FeatureKind.COUNTS, len(self.terms))]

    def transform(self, records: list[Document]) -> sparse.csr_array:
        batches = (([d.text for d in batch], batch[0].counted) for batch in iter_batches(records))
        return self._counter.count_batches(batches).matrix

    def read_batches(self, sources: Iterable[Mapping[str, Any]]) -> Iterator[RecordBatch]:
        from pusift.ingest.read import read_documents
        from pusift.ingest.settings import Source

        reasons: dict[Document, str] = {}

        def replace_skipped(item: Document | Skipped) -> Document:
            if isinstance(item, Document):
                return item
            reasons[placeholder := Document(item.file, item.id, "")] = item.reason
            return placeholder

        defaults = {"join_title": False, **self.source_defaults}  # format 1 read a single column
        items = read_documents(*(Source(**defaults | dict(source)) for source in sources))
        for batch in iter_batches(map(replace_skipped, items)):
            skip_reasons = {row: reasons[d] for row, d in enumerate(batch) if not d.text}
            yield RecordBatch([document.id for document in batch], batch, skip_reasons)

    def convert_records(self, data: Any) -> list[Document]:
        return to_documents(data)

    def list_notes(self, records: list[Document]) -> dict[int, RecordNote]:
        return {
            row: RecordNote("empty", is_scorable=False)
            for row, document in enumerate(records)
            if not document.text or document.text.isspace() or is_placeholder(document.text)
        }

    def format_records(self, records: list[Document]) -> pa.Array:
        return pa.array([document.text for document in records], pa.large_string())

    def format_stored_records(self, batch: pa.RecordBatch) -> pa.Array:
        return batch["text"]

    @property
    def display_names(self) -> list[str]:
        return [self.spellings.get(term, term) for term in self.terms]

    def with_display_names(self, record_files: Sequence[Path]) -> Self:
        size = _SPELLING_SAMPLE_SIZE // len(record_files) + 1
        batches = (next(open_table(file).iter_batches(size), None) for file in record_files)
        unstemmed = self._build_analyzer(stemmer="none")
        counts = count_terms((batch["text"] for batch in batches if batch), unstemmed)
        order = np.argsort(counts.matrix.sum(axis=0), kind="stable").tolist()
        analyzer, terms = self._build_analyzer(), set(self.terms)
        words = {
            stem: counts.terms[i] for i in order for stem in analyzer.extract_terms(counts.terms[i])
        }
        spellings = {stem: word for stem, word in words.items() if stem != word and stem in terms}
        return replace(self, spellings=spellings)

    @cached_property
    def _counter(self) -> Counter:
        return Counter(self._build_analyzer(), self.terms)

    def _build_analyzer(self, **overrides: Any) -> Analyzer:
        format_1_defaults: dict[str, Any] = {"tokens": "letters"}
        return Analyzer(**{**format_1_defaults, **self.analyzer_arguments, **overrides})
