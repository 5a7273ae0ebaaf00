"""Fails when a Snakemake release changes the private API that pusift uses."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

SNAKEFILE = """
import json
from pusift.runner.snakemake_internals import WorkflowAdapter

adapter = WorkflowAdapter(workflow)

onstart:
    scheduler = workflow.scheduler
    before = [scheduler.job_rate_limiter is None, type(scheduler._lock).__name__]
    adapter.patch_scheduler()
    observed = {
        "before": before,
        "after": [scheduler.job_rate_limiter is None, type(scheduler._lock).__name__],
        "subsample": scheduler.subsample,
        "pending": adapter.list_pending_inputs("spec"),
        "upstream": adapter.list_upstream_inputs("last"),
    }
    observed |= {name: value for name, value in vars(adapter).items() if name != "_workflow"}
    json.dump(observed, open("observed.json", "w"), default=str)

rule last:
    input: "middle.txt", spec="last.json"

rule first:
    input: spec="first.json"
    output: touch("middle.txt")
"""
PROGRAM = "from pusift.runner.snakemake_internals import run_snakemake; run_snakemake()"


@pytest.mark.parametrize("rate_options", [[], ["--max-jobs-per-timespan", "5/1s"]])
def test_adapter_reads_and_patches_workflow(tmp_path, rate_options):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    for name in "first.json", "last.json", "study.json":
        (tmp_path / name).write_text("{}")
    options = ["--cores=3", "--scheduler-subsample=7", "--configfile=study.json", "--config=seed=1"]
    subprocess.run(
        [sys.executable, "-c", PROGRAM, *options, *rate_options], cwd=tmp_path, check=True
    )
    observed = json.loads((tmp_path / "observed.json").read_text())
    (config_file,) = observed.pop("config_files")
    assert config_file.endswith("study.json")
    assert observed == {
        "before": [False, "lock"],
        "after": [not rate_options, "RLock"],
        "subsample": 7,
        "pending": ["last.json", "first.json"],
        "upstream": ["first.json"],
        "config_overrides": {"seed": 1},
        "core_count": 3,
        "deployment_methods": "set()",
        "is_main_process": True,
    }
