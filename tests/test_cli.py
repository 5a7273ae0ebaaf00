import os
import subprocess
import sys
from importlib.metadata import version
from unittest.mock import Mock

import pytest
from studies import run_pusift

from pusift.core.paths import WORKFLOW
from pusift.runner import launch
from pusift.runner.launch import resolve_profiles

HEAVY_MODULES = {"numpy", "scipy", "pandas", "pyarrow", "sklearn", "nltk", "numba", "snakemake"}


@pytest.mark.parametrize(
    "arguments", ["--help", "find --help", "predict --help", "run --configfile invalid.yaml"]
)
@pytest.mark.slow
def test_help_and_invalid_study_import_no_heavy_module(arguments, tmp_path):
    (tmp_path / "invalid.yaml").write_text("seedz: [0]")
    command = [sys.executable, "-X", "importtime", "-m", "pusift", *arguments.split()]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "pusift.cli" in imported and not imported & HEAVY_MODULES
    assert "usage: pusift" in process.stdout or "Did you mean 'seeds'?" in process.stderr


@pytest.mark.slow
def test_version_option_prints_package_version(tmp_path):
    assert run_pusift(tmp_path, "--version") == f"pusift {version('pusift')}\n"


@pytest.mark.slow
def test_run_forwards_every_option_to_snakemake(tmp_path):
    options = ["--version", "-h", "--config", "seeds=[1]", "--co", "2", "--", "scores"]
    program = (
        "import sys, snakemake.cli, pusift.cli\n"
        "snakemake.cli.main = lambda: print(*sys.argv[1:], sep='\\n')\n"
        "pusift.cli.main()"
    )
    command = [sys.executable, "-c", program, "run", *options]
    forwarded = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    subsample = f"--scheduler-subsample={4 * os.cpu_count()}"
    assert forwarded == ["--snakefile", str(WORKFLOW / "Snakefile"), subsample, *options]


@pytest.mark.parametrize(
    ("options", "subsample"),
    [
        ("--cores 64", 256),
        ("-c1 --executor slurm --jobs 500", 500),
        ("--profile mine", None),
        ("--jobs unlimited", None),
    ],
)
def test_scheduler_subsample_follows_concurrency(tmp_path, monkeypatch, options, subsample):
    monkeypatch.setattr(launch, "run_snakemake", lambda: None)
    monkeypatch.setattr(launch, "COMPLETION_RECORDS", tmp_path)
    monkeypatch.setattr(launch, "gc", Mock())
    monkeypatch.setattr(sys, "argv", [])
    launch.run_workflow(options.split())
    flags = [argument for argument in sys.argv if argument.startswith("--scheduler-subsample")]
    assert flags == ([f"--scheduler-subsample={subsample}"] if subsample else [])


@pytest.mark.slow
def test_run_prints_snakemake_version_and_help(tmp_path):
    assert run_pusift(tmp_path, "run", "--version") == f"{version('snakemake')}\n"
    assert "--dry-run" in run_pusift(tmp_path, "run", "-h")


def test_profile_name_resolves_to_bundled_profile_unless_user_has_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS":
        monkeypatch.setenv(variable, str(tmp_path / "config"))
    bundled = str(WORKFLOW / "profiles/slurm")
    (tmp_path / "slurm").mkdir()  # a directory without a profile
    assert resolve_profiles(["--profile", "slurm", "slurm"]) == ["--profile", bundled, "slurm"]
    assert resolve_profiles(["--profile=slurm"]) == [f"--profile={bundled}"]
    assert resolve_profiles(["--profile", "mine"]) == ["--profile", "mine"]

    user_profile = tmp_path / "config/snakemake/slurm"
    user_profile.mkdir(parents=True)
    (user_profile / "config.yaml").write_text("jobs: 1")
    assert resolve_profiles(["--profile", "slurm"]) == ["--profile", "slurm"]
