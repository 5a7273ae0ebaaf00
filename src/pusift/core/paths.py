"""Paths of the installed workflow, and of the state in a working directory."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
"""The parent of workflow/, scripts/ and resources/, in a wheel or in a checkout."""
RESOURCES = ROOT / "resources"
SCRIPTS = ROOT / "scripts"
WORKFLOW = ROOT / "workflow"

JOB_ENTRY_POINT = ["-P", str(SCRIPTS / "run_job.py"), str(PACKAGE)]
"""The interpreter arguments that precede the arguments of a job."""

STATE_DIRECTORY = Path(".snakemake/pusift")
"""Caches and job specs. Deleting it changes no result."""
COMPLETION_RECORDS = Path("results/.receipts")
"""A copy of the job spec of each job that has succeeded."""
