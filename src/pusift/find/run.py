"""`pusift find`: write a study for the user's data, and run it inside the output directory."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from pusift.core.lock import acquire_lock
from pusift.errors import InputError, JobError
from pusift.find.layout import CACHE_DIRECTORY, FIND_RESULTS, REQUEST_FILE
from pusift.find.publish import check_output_directory, publish_results
from pusift.find.request import FindRequest
from pusift.runner.events import clear_events, read_errors, read_events

_COMMAND = [sys.executable, "-m", "pusift", "run", "find", "--configfile", "study.yaml"]
_POLL_SECONDS = 0.02


def run_find(request: FindRequest) -> dict[str, Any]:
    """Write the results to `request.output`, and return the content of its summary.json."""
    output, cache = request.output, request.output / CACHE_DIRECTORY
    # The path from the cache to the current directory. Its redundant first two components make it
    # distinct from any user path, so that it can be removed from ids and messages.
    relative_path = os.path.relpath(Path.cwd(), cache.resolve())
    prefix = f"../{CACHE_DIRECTORY}/{relative_path}/".replace("/./", "/")
    study = request.build_study(prefix)
    check_output_directory(output)
    with acquire_lock(cache / "find.lock", reject_for=output):
        (cache / "study.yaml").write_text(json.dumps(study, indent=1, ensure_ascii=False), "utf-8")
        (cache / REQUEST_FILE).write_text(
            json.dumps({"path_prefix": prefix, "title": request.title})
        )
        _run_workflow(cache, prefix, request.cores)
        summary = json.loads((cache / FIND_RESULTS / "summary.json").read_bytes())
        publish_results(cache / FIND_RESULTS, output, summary)
    return summary


def _run_workflow(cache: Path, prefix: str, cores: int | None) -> None:
    """Print the workflow's progress, and raise its first error with the others as notes."""
    # The user's profile for studies might submit the jobs to a cluster.
    environment = {key: value for key, value in os.environ.items() if key != "SNAKEMAKE_PROFILE"}
    command, log = [*_COMMAND, "--cores", str(cores or "all")], cache / "workflow.log"
    clear_events(cache)
    # Not a pipe: if this process died, Snakemake would block on it and keep the directory locked.
    with log.open("w") as file:
        process = subprocess.Popen(
            command, cwd=cache, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
        )
    try:
        printed_count = 0
        while process.poll() is None:
            for line in read_events("progress", cache)[printed_count:]:
                print(line.replace(prefix, ""), file=sys.stderr)
                printed_count += 1
            time.sleep(_POLL_SECONDS)
    finally:
        process.terminate()
        process.wait()
    if process.returncode:
        errors = [_remove_prefix(error, prefix) for error in read_errors(cache)]
        first, *others = errors or [JobError(f"The workflow failed. Its log is {log}", path=log)]
        for error in others:
            first.add_note(str(error))
        raise first


def _remove_prefix(error: InputError, prefix: str) -> InputError:
    error.args = (error.args[0].replace(prefix, ""),)
    error.path = error.path and error.path.removeprefix(prefix)
    return error
