"""Copying of results to the output directory, which overwrites only unmodified earlier results."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pusift.core.atomic import replace_atomically, write_atomically
from pusift.core.hashing import digest_file
from pusift.errors import OutputConflictError

SUMMARY_FILE = "summary.json"
FORMAT_VERSION = 1
RESULT_FILES = ("found.csv", "skipped.csv", "report.html", "model/model.json", "model/arrays.npz")


def check_output_directory(output: Path) -> None:
    """Raise `OutputConflictError` for a file that does not match its digest in summary.json."""
    conflicts = [path for path in (output, output / "model") if path.exists() and not path.is_dir()]
    digests = {}
    try:
        digests = json.loads((output / SUMMARY_FILE).read_bytes())["pusift_find"]["files"]
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError):
        conflicts.append(output / SUMMARY_FILE)
    existing = (name for name in RESULT_FILES if (output / name).exists())
    conflicts += [output / n for n in existing if digest_file(output / n) != digests.get(n)]
    if conflicts:
        raise OutputConflictError(
            f"{conflicts[0]} was modified or not written by `find`, and would be overwritten. "
            "Move it, or choose another --output.",
            path=conflicts[0],
        )


def publish_results(results: Path, output: Path, summary: Mapping[str, Any]) -> None:
    """Copy `results` so that, at every moment, each existing file matches summary.json."""
    check_output_directory(output)
    for name in RESULT_FILES:
        (output / name).unlink(missing_ok=True)
    digests = {name: digest_file(results / name) for name in RESULT_FILES}
    content = {**summary, "pusift_find": {"format": FORMAT_VERSION, "files": digests}}
    write_atomically(output / SUMMARY_FILE, json.dumps(content, indent=1).encode())
    for name in RESULT_FILES:
        with replace_atomically(output / name, is_locked=True) as temporary:
            shutil.copyfile(results / name, temporary)  # editing a link would modify the cache
