"""Rule files are independent, and a kind of data set is one module and one registry entry."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from studies import read_scores

pytestmark = pytest.mark.slow

# A kind whose records are embeddings, as lines of space-separated numbers.
VECTOR_KIND = """
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from pusift.core.features import FeatureBlock, FeatureKind
from pusift.core.hashing import hash_name
from pusift.core.storage import read_table
from pusift.report.blocks import Section
from pusift.split.featurizer import Featurizer, RecordBatch, TaskFeatures
from pusift.split.rows import ROW_SCHEMA
from pusift.split.settings import PuDataset
from pusift.tables.settings import TableFiles


class VectorDataset(PuDataset):
    kind: Literal["vectors"]
    positive: TableFiles
    unlabeled: TableFiles


def read_lines(path):
    return Path(path).read_text().splitlines()


def read_vectors(dataset, files):
    lines = [(role, line) for role in files for f in files[role] for line in read_lines(f.path)]
    rows = [{"id": line, "role": role, "digest": hash_name(line)} for role, line in lines]
    return {
        "rows.parquet": pa.Table.from_pylist(rows, ROW_SCHEMA),
        "skipped.parquet": dict.fromkeys(["file", "id", "reason"], pa.array([], pa.string())),
        "lines.parquet": {"line": [line for _, line in lines]},
    }


def build_vector_section(results):
    return Section(f"Vectors of {results.name}", ["Two dimensions."])


@dataclass(frozen=True)
class VectorFeaturizer(Featurizer):
    feature_names = ["x", "y"]
    blocks = [FeatureBlock(FeatureKind.EMBEDDING, 2)]

    @classmethod
    def fit_task(cls, records_file, task, settings):
        X = cls().transform(read_table(records_file))
        return TaskFeatures(cls(), X[task.train], X[task.test])

    def transform(self, records):
        return np.loadtxt(records["line"].to_pylist(), ndmin=2)

    def read_batches(self, sources):
        for lines in (read_lines(source["path"]) for source in sources):
            yield RecordBatch(lines, self.convert_records(lines))

    def convert_records(self, data):
        return pa.table({"line": data})

    def format_records(self, records):
        return records["line"].combine_chunks()
"""
REGISTRY_ENTRY = """
from pusift.vectors import VectorDataset

KINDS["vectors"] = DatasetKind(
    VectorDataset,
    ("rows.parquet", "skipped.parquet", "lines.parquet"),
    reader="pusift.vectors:read_vectors",
    featurizer="pusift.vectors:VectorFeaturizer",
    supports_find=True,
    report="pusift.vectors:build_vector_section",
)
"""


def test_new_kind_works_in_study_find_and_predict(sandbox):
    package, directory = sandbox.checkout / "src/pusift", sandbox.working_directory
    (package / "vectors.py").write_text(VECTOR_KIND)
    with (package / "study/kinds.py").open("a") as file:
        file.write(REGISTRY_ENTRY)
    is_positive = np.arange(500) < 200
    X = np.random.default_rng(0).normal(5 * is_positive[:, None], size=(500, 2))
    np.savetxt(directory / "p.vec", X[:100])
    np.savetxt(directory / "u.vec", X[100:])

    dataset = {"kind": "vectors", "positive": "p.vec", "unlabeled": "u.vec"}
    sandbox.update_study(datasets={"mine": dataset}, selectors=["variance"], sizes=["all"])
    sandbox.run_workflow("all")
    assert read_scores(directory).recall.max() > 0.9
    assert "Vectors of mine" in (directory / "results/report/index.html").read_text()

    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    for command in (
        "find --kind vectors --positive p.vec --unlabeled u.vec --output out",
        "predict out/model u.vec --output predicted.csv --explain",
    ):
        arguments = [sys.executable, "-m", "pusift", *command.split()]
        subprocess.run(arguments, cwd=directory, env=environment, check=True)
    assert pd.read_csv(directory / "out/found.csv").positive.sum() == pytest.approx(100, abs=15)
    predicted = pd.read_csv(directory / "predicted.csv").positive
    assert np.mean(predicted == is_positive[100:]) > 0.95


def test_rule_files_can_be_included_in_reverse_order(sandbox):
    expected = sandbox.run_workflow("all", "--dry-run", "--forceall").rules
    snakefile = sandbox.checkout / "workflow/Snakefile"
    _, *stages = re.findall(r"^include: .*\n", snakefile.read_text(), re.M)
    sandbox.replace_text(snakefile, "".join(stages), "".join(reversed(stages)))
    assert "assemble_report" in expected
    assert sandbox.run_workflow("all", "--dry-run", "--forceall").rules == expected
