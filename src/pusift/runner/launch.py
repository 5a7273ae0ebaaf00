"""`pusift run`: Snakemake on the installed workflow."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pusift.core.paths import COMPLETION_RECORDS, WORKFLOW
from pusift.runner.fork_server import start_server
from pusift.runner.snakemake_internals import run_snakemake


def run_workflow(arguments: Sequence[str]) -> None:
    """Run Snakemake with `arguments` in this process, and exit with its status."""
    gc.set_threshold(100_000)  # collections take a third of Snakemake's start-up, and free little
    atexit.register(gc.freeze)
    parser = argparse.ArgumentParser(prog="pusift run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    parser.add_argument("--config", "-C", nargs="*")
    parser.add_argument("--profile", default=os.environ.get("SNAKEMAKE_PROFILE"))
    parser.add_argument("--cores", "-c", nargs="?", const="all", default="all")
    parser.add_argument("--jobs", "-j", nargs="?", const="all", default="")
    options, _ = parser.parse_known_args(arguments)
    if options.configfile and not options.config:  # report errors before importing Snakemake
        from pusift.study.load import load_study

        load_study(options.configfile)
    if not COMPLETION_RECORDS.exists():  # probably a first run, so preload during start-up
        start_server(["ingest_documents", "count_terms"])
    defaults = ["--snakefile", str(WORKFLOW / "Snakefile")]
    if options.jobs.isdecimal() or not (
        options.profile or options.jobs
    ):  # else the limit is unknown
        # Without it, each scheduling round reads the metadata of the files of every ready job.
        core_count = int(options.cores) if options.cores.isdecimal() else os.cpu_count() or 1
        defaults.append(f"--scheduler-subsample={max(4 * core_count, int(options.jobs or 0))}")
    sys.argv = ["pusift run", *defaults, *resolve_profiles(arguments)]
    run_snakemake()


def resolve_profiles(arguments: Sequence[str]) -> list[str]:
    """Point `--profile NAME` to the bundled profile, unless the user has one of that name."""
    resolved: list[str] = []
    for argument in arguments:
        if resolved[-1:] == ["--profile"]:
            argument = _resolve_profile(argument)
        elif argument.startswith("--profile="):
            argument = "--profile=" + _resolve_profile(argument.removeprefix("--profile="))
        resolved.append(argument)
    return resolved


def _resolve_profile(name: str) -> str:
    bundled = {directory.name: directory for directory in (WORKFLOW / "profiles").iterdir()}
    if name not in bundled:
        return name
    from platformdirs import AppDirs

    config = AppDirs("snakemake", "snakemake")
    search_path = [Path.cwd(), config.user_config_path, config.site_config_path]  # Snakemake's
    has_user_profile = any(any((parent / name).glob("*.yaml")) for parent in search_path)
    return name if has_user_profile else str(bundled[name])
