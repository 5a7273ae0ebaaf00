"""A task's grid of cells: selectors × sizes × learners."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import pyarrow as pa

from pusift.core.features import infer_column_kinds
from pusift.core.hashing import digest_buffers, digest_json
from pusift.core.matrix import Array, Matrix, get_buffers
from pusift.core.progress import track_progress
from pusift.errors import CannotFit
from pusift.evaluate.cells import score_learners
from pusift.evaluate.store import CellStore
from pusift.learn.sample import Learner
from pusift.select.algebra import convert_storage
from pusift.select.reductions import Reduction
from pusift.split.task import GroundTruth

logger = logging.getLogger(__name__)

_CELL_SCHEMA = pa.schema(
    dict.fromkeys(["selector", "requested_size", "learner", "note", "kept"], pa.string())
    | dict.fromkeys(["size", "tp", "fp", "fn", "tn", "rn_size", "rounds"], pa.int64())
    | dict.fromkeys(["precision", "recall", "f1", "average_precision", "rn_purity"], pa.float64())
)


@dataclass(frozen=True)
class ConfiguredLearner:
    name: str
    digest: str
    """The digest of the learner's settings and code."""
    fit: Learner


@dataclass
class Grid:
    """The data and learners of one task. Cells that are in `store` are not refitted."""

    train: Matrix
    is_labeled: Array
    test: Matrix
    truth: GroundTruth
    seed: int
    learners: Sequence[ConfiguredLearner]
    store: CellStore
    column_kinds: Array | None = None
    """The `FeatureKind` of each column. If None, it is inferred from the storage of `train`."""

    def score(
        self,
        selections: Mapping[str, Callable[[int | None], Reduction]],
        sizes: Sequence[int | str],
        threads: int = 1,
    ) -> pa.Table:
        """Return one row per cell. `selections` maps selector names to `load_reductions(...)`."""
        rows: list[dict[str, Any]] = []
        reductions, learner_names = [], [learner.name for learner in self.learners]
        for (selector, reduce), size in product(selections.items(), sizes):
            keys = {"selector": selector, "requested_size": str(size)}
            try:
                reductions.append((keys, reduce(size if isinstance(size, int) else None)))
            except CannotFit as error:
                rows += [keys | {"learner": name, "note": str(error)} for name in learner_names]

        # Scheduling the largest feature sets first balances the load across threads.
        jobs = sorted({r.digest: r for _, r in reductions}.values(), key=lambda r: -r.size)
        with ThreadPoolExecutor(threads) as pool:
            fit_counts = pool.map(self._fit_cells, jobs)
            fit_count = sum(track_progress(fit_counts, "feature sets", len(jobs)))
        reuse_count = len(jobs) * len(self.learners) - fit_count
        logger.info("fitted %d cells, reused %d", fit_count, reuse_count)

        for (keys, reduction), learner in product(reductions, self.learners):
            cell = self.store.cells[self._digest_cell(reduction, learner)]
            rows.append({**keys, "size": reduction.size, "learner": learner.name, **cell})
        return pa.Table.from_pylist(rows, _CELL_SCHEMA)

    def _fit_cells(self, reduction: Reduction) -> int:
        """Fit and store the cells of `reduction` that are not in `store`. Return their count."""
        learners = {self._digest_cell(reduction, learner): learner.fit for learner in self.learners}
        if missing := {key: fit for key, fit in learners.items() if key not in self.store.cells}:
            kinds, fits = reduction.reduce_column_kinds(self._column_kinds), missing.values()
            matrices = reduction.apply(self.train, self.test)
            train, test = (convert_storage(X, kinds) for X in matrices)
            cells = score_learners(fits, train, self.is_labeled, test, self.truth, self.seed, kinds)
            for key, cell in zip(missing, cells, strict=True):
                self.store.add_cell(key, cell)
        return len(missing)

    def _digest_cell(self, reduction: Reduction, learner: ConfiguredLearner) -> str:
        return digest_json(self._task_digest, self.seed, reduction.digest, learner.digest)

    @cached_property
    def _column_kinds(self) -> Array:
        return infer_column_kinds(self.train) if self.column_kinds is None else self.column_kinds

    @cached_property
    def _task_digest(self) -> str:
        features = [*get_buffers(self.train), *get_buffers(self.test), self._column_kinds]
        true_labels = [labels for labels in vars(self.truth).values() if labels is not None]
        return digest_buffers([*features, self.is_labeled, *true_labels])
