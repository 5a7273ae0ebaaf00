"""The propagation of `column_kinds` from a task to its cells."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from pusift.core.features import FeatureKind
from pusift.evaluate.grid import ConfiguredLearner, Grid
from pusift.evaluate.store import CellStore
from pusift.learn.sample import LinearModel
from pusift.select.reductions import load_reductions
from pusift.select.stored import save_components, save_ranking
from pusift.select.training import Ranking
from pusift.split.task import GroundTruth

COUNTS, NUMERIC, EMBEDDING = FeatureKind
X = sparse.csr_array(np.arange(1, 13, dtype=np.float32).reshape(4, 3))
IS_LABELED = np.array([True, True, False, False])


@pytest.fixture
def ranking_path(tmp_path):
    path = tmp_path / "ranking.parquet"
    save_ranking(path, Ranking(np.array([2, 0, 1]), np.ones(3)), pa.chunked_array([list("abc")]))
    return path


def collect_samples(selection_path, size, column_kinds):
    """Score one cell, and return the samples that its learner received: none if it was cached."""
    samples = []

    def record_sample(sample, seed):
        samples.append(sample)
        return LinearModel(np.ones(sample.X.shape[1]), 0.0)

    learners = [ConfiguredLearner("recorder", "digest", record_sample)]
    store = CellStore(selection_path.with_name("cells.jsonl"))
    kinds = column_kinds and np.array(column_kinds, np.int8)
    grid = Grid(X, IS_LABELED, X, GroundTruth(IS_LABELED), 0, learners, store, column_kinds=kinds)
    grid.score({"selector": load_reductions(selection_path)}, [size])
    return samples


@pytest.mark.parametrize(("size", "expected"), [(1, [EMBEDDING]), (2, [COUNTS, EMBEDDING])])
def test_selection_slices_kinds_and_is_sparse_only_with_counts(ranking_path, size, expected):
    (sample,) = collect_samples(ranking_path, size, [COUNTS, NUMERIC, EMBEDDING])
    assert sample.column_kinds.tolist() == expected
    assert sparse.issparse(sample.X) == (COUNTS in expected)


def test_extracted_components_are_numeric(tmp_path):
    path = tmp_path / "components.parquet"
    save_components(path, [2], lambda size: (X.toarray(), X.toarray()))
    (sample,) = collect_samples(path, 2, [COUNTS] * 3)
    assert sample.column_kinds.tolist() == [NUMERIC] * 2


def test_cell_is_refitted_only_when_kinds_change(ranking_path):
    assert collect_samples(ranking_path, "all", None)
    assert not collect_samples(ranking_path, "all", [COUNTS] * 3)
    assert collect_samples(ranking_path, "all", [NUMERIC] * 3)
