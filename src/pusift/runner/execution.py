"""Execution of one job: its script, log, outputs and completion record."""

import json
import logging
import os
import resource
import runpy
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from pusift.cache.job_spec import get_completion_record
from pusift.core import progress
from pusift.core.atomic import replace_atomically, write_atomically
from pusift.core.lock import acquire_lock
from pusift.core.paths import SCRIPTS
from pusift.errors import InputError, JobError
from pusift.runner.events import record_error, record_event
from pusift.runner.job import Job


def run_job(script: str, *arguments: str) -> int:
    """Run `script` and return its exit status.

    `arguments` are `section:name=value` for each wildcard, input and output, then the thread count
    and the log file.
    """
    *assignments, threads, log = arguments
    sections: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for assignment in assignments:
        key, value = assignment.split("=", maxsplit=1)
        section, name = key.split(":")
        sections[section][name].append(value)

    terminal, log_file = os.fdopen(os.dup(2), "w", buffering=1), Path(log).absolute()
    progress.logger.addHandler(_ProgressHandler(terminal))
    try:
        _redirect_output(log_file)
        start_time = time.monotonic()
        _run_script(script, sections, int(threads))
        _log_resource_usage(time.monotonic() - start_time)
        return 0
    except InputError as error:
        failure = error
    except OSError as error:
        message = f"{error}. Fix that and rerun the command. The log is {log_file}"
        failure = JobError(message, path=log_file)
    except Exception as error:
        traceback.print_exc()
        message = f"{type(error).__name__}: {error}. The traceback is in {log_file}"
        failure = JobError(message, path=log_file)
    report_failure(failure, terminal)
    with suppress(OSError):
        print(failure, flush=True)
    return 1


def report_failure(error: InputError, terminal: TextIO) -> None:
    print(f"\npusift: error: {error}\n", file=terminal)
    record_error(error)


@cache
def load_script(script: str) -> tuple[Callable[[Job[Any]], None], Any]:
    """Return the script's `main`, and its `Parameters` class or None."""
    namespace = runpy.run_path(str(SCRIPTS / f"{script}.py"))
    if parameter_class := namespace.get("Parameters"):
        parameter_class.model_rebuild()  # once in the fork server, instead of once per job
    return namespace["main"], parameter_class


class _ProgressHandler(logging.StreamHandler):
    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        record_event("progress", record.getMessage())


def _run_script(script: str, sections: dict[str, Any], threads: int) -> None:
    spec_text = Path(*sections["input"].pop("spec")).read_bytes()
    spec = json.loads(spec_text)
    wildcards = {name: value for name, (value,) in sections["wildcard"].items()}
    inputs = defaultdict(list, {name: list(map(Path, v)) for name, v in sections["input"].items()})
    record = get_completion_record(script, wildcards)

    with acquire_lock(record.with_suffix(".lock")):  # the same job of a killed run may be running
        record.unlink(missing_ok=True)
        sys.path.insert(0, str(Path.cwd()))  # for plug-ins
        main, parameter_class = load_script(script)
        parameters = parameter_class and parameter_class(**spec["parameters"])
        with ExitStack() as stack:
            outputs = {
                name: stack.enter_context(replace_atomically(Path(path), is_locked=True))
                for name, (path,) in sections["output"].items()
            }
            main(Job(parameters, list(spec["input_digests"]), wildcards, inputs, outputs, threads))
        write_atomically(record, spec_text)


def _redirect_output(log_file: Path) -> None:
    with log_file.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    logging.basicConfig(format="%(message)s", force=True)
    logging.getLogger("pusift").setLevel(logging.INFO)


def _log_resource_usage(seconds: float) -> None:
    """Print the job's times and peak memory as one line of JSON, the last of its log."""
    max_rss = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    usage = {"wall_seconds": round(seconds, 3), "cpu_seconds": round(time.process_time(), 3)}
    print(json.dumps(usage | {"peak_mib": max_rss >> (20 if sys.platform == "darwin" else 10)}))
