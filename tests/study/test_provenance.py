import json
from importlib.metadata import version

import pytest

from pusift.cache.job_spec import JobSpec
from pusift.report.blocks import Table
from pusift.study.report.provenance import build_provenance, build_provenance_section


@pytest.mark.parametrize("file_count", [10_000, 10_001])
def test_input_table_caption_reports_truncation(file_count):
    inputs = dict.fromkeys(map(str, range(file_count)), "0" * 32)
    section = build_provenance_section({"inputs": inputs, "versions": {}, "study": {}, "code": {}})
    (table,) = (block for block in section.blocks if isinstance(block, Table))
    assert len(table.rows) == 10_000
    assert ("10,001" in table.caption) == (file_count > 10_000)


def test_provenance_merges_code_versions_and_inputs_of_specs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    specs = [
        JobSpec("count_vocabulary", input_digests={"a/b.txt": "1"}, input_root="corpus"),
        JobSpec("list_topics", code_targets=["pusift.core.lock"], input_digests={"c.csv": "2"}),
    ]
    record = build_provenance({}, [json.loads(spec.text) for spec in specs], {})
    assert record["inputs"] == {"c.csv": "2", "corpus/a/b.txt": "1"}
    assert {"scripts/count_vocabulary", "pusift.core.lock"} <= record["code"].keys()
    assert record["versions"]["numpy"] == version("numpy")


def test_non_utf8_file_name_is_decoded():
    assert list(build_provenance({}, [], {"caf\udce9.txt": "0" * 32})["inputs"]) == ["café.txt"]
