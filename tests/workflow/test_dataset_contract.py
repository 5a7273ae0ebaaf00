"""Every kind of data set discovers files, reads archives and names partitions in the same way."""

import shutil

import numpy as np
import pandas as pd
import pytest
from studies import run_study

from pusift.split.settings import PuDataset
from pusift.study.kinds import KINDS

pytestmark = pytest.mark.slow

FILE_PARTITIONS = {"train": "train", "validation": "train", "test": "test"}
ROWS_PER_FILE = 12
SOURCES = {
    "directory": "{kind}",
    "home": "~/{kind}",
    "glob": "{kind}/*.csv",
    "recursive_glob": "{kind}/**/*.csv",
    "zip": "{kind}.zip",
    "tar": "{kind}.tar.gz",
    "glob_in_archive": "{kind}.zip/*.csv",
}
IGNORED_FILES = [".ipynb_checkpoints/train.csv", "Thumbs.db", ".DS_Store", "~$train.csv"]


def make_records(kind, file_index):
    """Return one file's table, which holds `ROWS_PER_FILE` records."""
    rng = np.random.default_rng(file_index)
    numbers = np.arange(ROWS_PER_FILE) + file_index * ROWS_PER_FILE
    values, labels = rng.normal(50, 5, (3, ROWS_PER_FILE)).round(3), numbers % 2
    columns = {
        "text": {"text": [f"about {'a' * (number + 2)}" for number in numbers], "label": labels},
        "table": {"width": values[0], "height": values[1], "label": labels},
        "series": {"label": labels, "x1": values[0], "x2": values[1], "x3": values[2]},
        "panel": {
            "account": "a",
            "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(numbers, "h"),
            "amount": values[0],
            "label": labels,
        },
        "process": {"value": values[0]},
    }
    return pd.DataFrame(columns[kind])


def get_output(kind):
    return "rows.parquet" if issubclass(KINDS[kind].settings, PuDataset) else "charts.csv"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The data set directories of one study, which reads each kind through each of `SOURCES`."""
    directory, datasets = tmp_path_factory.mktemp("contract"), {}
    for kind in KINDS:
        (directory / kind / ".ipynb_checkpoints").mkdir(parents=True)
        for index, name in enumerate(FILE_PARTITIONS):
            make_records(kind, index).to_csv(directory / kind / f"{name}.csv", index=False)
        for name in IGNORED_FILES:
            make_records(kind, 9).to_csv(directory / kind / name, index=False)
        for archive_format in "zip", "gztar":
            shutil.make_archive(directory / kind, archive_format, directory / kind)
        key = KINDS[kind].input_keys[-1]
        for name, source in SOURCES.items():
            datasets[f"{kind}-{name}"] = {"kind": kind, key: source.format(kind=kind)}
    targets = [f"results/datasets/{name}/{get_output(d['kind'])}" for name, d in datasets.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(directory))
        run_study(directory, {"datasets": datasets}, "--", *targets)
    return directory / "results/datasets"


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("kind", KINDS)
def test_source_yields_every_record_and_no_ignored_file(results, kind, source):
    output = results / f"{kind}-{source}" / get_output(kind)
    if kind == "process":
        charts = pd.read_csv(output)
        values = charts.value[charts.chart == charts.chart[0]]
        expected = pd.concat(make_records(kind, index) for index in range(3)).value
        assert sorted(values) == sorted(expected)
    else:
        digests = pd.read_parquet(output).digest
        assert len(digests) == digests.nunique() == ROWS_PER_FILE * len(FILE_PARTITIONS)
        assert set(digests) == set(pd.read_parquet(results / f"{kind}-glob/rows.parquet").digest)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("kind", [kind for kind in KINDS if get_output(kind) == "rows.parquet"])
def test_validation_file_is_training_data(results, kind, source):
    partitions = pd.read_parquet(results / f"{kind}-{source}/rows.parquet").part
    assert partitions.value_counts().to_dict() == {
        "train": 2 * ROWS_PER_FILE,
        "test": ROWS_PER_FILE,
    }
