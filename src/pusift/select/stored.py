"""Serialization of a selector's result.

A result is one Parquet file. It holds a ranking, or the components of the training and test rows,
or no rows and the `CannotFit` message. Values that are not columns are JSON in the file metadata.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.hashing import digest_buffers
from pusift.core.matrix import Array
from pusift.core.storage import open_table, read_table, write_table
from pusift.errors import CannotFit
from pusift.select.training import Ranking

_METADATA_KEY = b"pusift_selection"


@dataclass(frozen=True)
class Components:
    """An extractor's stored result, read lazily from `path`."""

    path: Path
    train_row_count: int
    """The training rows precede the test rows in the file."""
    digests: dict[str, str]
    """The digest of the components at each effective size, in ascending order of size."""

    def get_effective_size(self, size: int | None) -> int:
        """Return the largest stored size that does not exceed `size`. None means no limit."""
        return max(stored for stored in map(int, self.digests) if size is None or stored <= size)

    def read_components(self, size: int, max_components: int | None = None) -> tuple[Array, Array]:
        """Return the training and test components at `size`, at most `max_components`."""
        table = read_table(self.path, _list_column_names(size)[:max_components])
        rows = np.stack([column.to_numpy() for column in table.columns], axis=1, dtype=float)
        return rows[: self.train_row_count], rows[self.train_row_count :]


def save_ranking(path: Path, ranking: Ranking, names: pa.ChunkedArray) -> None:
    columns = {"term": names.take(ranking.order), "score": ranking.scores, "column": ranking.order}
    subsets = {size: subset.tolist() for size, subset in ranking.subsets.items()}
    _write_selection(path, columns, criterion=ranking.criterion, subsets=subsets)


def save_components(
    path: Path, sizes: Iterable[int | None], extract: Callable[[int | None], tuple[Array, Array]]
) -> None:
    """Write the training and test components that `extract(size)` returns for each of `sizes`."""
    columns: dict[str, Array] = {}
    digests = {}
    for size in sorted(sizes, key=lambda size: size or np.inf):
        train, test = extract(size)
        components = np.ascontiguousarray(np.vstack([train, test], dtype=np.float32).T[:size])
        if not len(components):
            raise CannotFit("the extractor returned no components")
        columns |= dict(zip(_list_column_names(len(components)), components, strict=True))
        digests[len(components)] = digest_buffers([components.ravel()])
        if len(components) != size:  # every larger size would give the same components
            break
    _write_selection(path, columns, train_rows=len(train), digests=digests)


def save_failure(path: Path, reason: CannotFit) -> None:
    _write_selection(path, {"term": pa.array([], pa.string())}, failure=str(reason))


def load_selection(path: Path) -> Ranking | Components | CannotFit:
    """Read the result at `path`. A stored failure is returned, not raised."""
    with open_table(path) as file:
        metadata = json.loads(file.schema_arrow.metadata[_METADATA_KEY])
        if "failure" in metadata:
            return CannotFit(metadata["failure"])
        if "digests" in metadata:
            return Components(path, metadata["train_rows"], metadata["digests"])
        order, scores = (column.to_numpy() for column in file.read(["column", "score"]).columns)
    subsets = {int(size): np.array(subset) for size, subset in metadata["subsets"].items()}
    return Ranking(order, scores, subsets, metadata["criterion"])


def _list_column_names(size: int) -> list[str]:
    return [f"{number} of {size}" for number in range(1, size + 1)]


def _write_selection(path: Path, columns: Mapping[str, Any], **metadata: Any) -> None:
    write_table(path, pa.table(columns, metadata={_METADATA_KEY: json.dumps(metadata)}))
