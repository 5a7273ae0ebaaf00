import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from pusift.core.storage import write_table
from pusift.split.task import TaskIndices
from pusift.tables.encode import Encoder
from pusift.tables.featurizer import TableFeaturizer


def test_fit_task_is_independent_of_test_rows(frame):
    task = TaskIndices(np.arange(30), np.arange(30) < 9, np.arange(30, 40))
    settings = {"box_cox": ["size"], "discretise": ["weight"], "scale": "standard"}
    columns, path, results = frame.drop(columns="label"), Path("columns.parquet"), []
    for _ in range(2):
        write_table(path, dict(columns))
        results.append(TableFeaturizer.fit_task(path, task, settings))
        columns.loc[30:] = [-1e6, np.nan, "green"]
    original, modified = results
    assert original.featurizer.feature_names == modified.featurizer.feature_names
    assert np.array_equal(original.train, modified.train)
    assert np.isfinite(modified.test).all()


@pytest.mark.parametrize(
    ("source", "expected_paths"),
    [
        ({"path": "data"}, ["data/a/b.csv", "data/a.csv"]),
        ({"path": "d*a/a.csv"}, ["./data/a.csv"]),
        ({"path": "single.zip"}, ["single.zip"]),
        ({"path": "data.zip"}, ["data.zip/a.csv", "data.zip/a/b.csv"]),
        ({"path": "data.zip/a/*.csv"}, ["data.zip/a/b.csv"]),
        ({"path": "d*.zip/a/*.csv"}, ["data.zip/a/b.csv"]),
        ({"archive": "data.zip", "path": "a.csv"}, ["data.zip/a.csv"]),
    ],
)
def test_read_batches_numbers_rows_per_file_and_drops_footers(source, expected_paths, frame):
    Path("data/a").mkdir(parents=True)
    for path in "data/a.csv", "data/a/b.csv":
        Path(path).write_text("name,size\na,1\nb,2\nc,4\nTotal,7\n")
    shutil.make_archive("data", "zip", "data")
    shutil.make_archive("single", "zip", "data/a")
    featurizer = TableFeaturizer(Encoder.fit(pa.table(frame[["size"]])))
    ids = [row_id for batch in featurizer.read_batches([source]) for row_id in batch.ids]
    assert ids == [f"{path}:{row}" for path in expected_paths for row in (1, 2, 3)]
