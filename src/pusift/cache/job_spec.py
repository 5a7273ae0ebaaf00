"""Job specs and completion records.

A job spec holds everything that a job depends on except the outputs of other jobs. A job that
succeeds stores a copy as its completion record, and is stale when the two differ. Staleness
therefore depends neither on file timestamps nor on `.snakemake/`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pusift.cache.code_digest import digest_code
from pusift.core.atomic import write_atomically
from pusift.core.hashing import digest_json
from pusift.core.paths import COMPLETION_RECORDS, STATE_DIRECTORY

SPEC_DIRECTORY = STATE_DIRECTORY / "specs"


@dataclass(frozen=True)
class JobSpec:
    script: str
    """The name of a file in scripts/, without its extension."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the script's `Parameters` class, as JSON values."""
    code_targets: Sequence[str] = ()
    """The `module:object` names that the script resolves at run time."""
    input_digests: Mapping[str, str] = field(default_factory=dict)
    """The digest of each user file that the job reads, by its path relative to `input_root`."""
    input_root: str = ""
    resource_digests: Mapping[str, str] = field(default_factory=dict)
    """The digest of each of pusift's own non-Python files that the job uses, by name."""

    @cached_property
    def text(self) -> str:
        content = {name: getattr(self, name) for name in self.__dataclass_fields__}
        code = digest_code(f"scripts/{self.script}", *self.code_targets)
        return json.dumps(content | code, sort_keys=True)

    @cached_property
    def path(self) -> Path:
        """The stored spec. It is content-addressed, so no run changes what another's jobs read."""
        path = SPEC_DIRECTORY / f"{self.script}-{digest_json(self.text)[:16]}.json"
        if not path.exists():
            write_atomically(path, self.text.encode())
        return path

    def list_changes(self, wildcards: Mapping[str, str]) -> list[str] | None:
        """Return the key paths that differ from the completion record, or None if there is none."""
        try:
            record = get_completion_record(self.script, wildcards).read_text()
            if record == self.text:
                return []
            return list(_find_differences(json.loads(record), json.loads(self.text)))
        except (FileNotFoundError, ValueError):
            return None


def get_script_name(spec_file: str) -> str:
    return Path(spec_file).name.partition("-")[0]


def get_completion_record(script: str, wildcards: Mapping[str, str]) -> Path:
    return COMPLETION_RECORDS / script / f"{digest_json(dict(wildcards))}.json"


def _find_differences(old: Any, new: Any, *key_path: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _find_differences(old.get(key, ...), new.get(key, ...), *key_path, key)
    elif old != new:
        yield " > ".join(key_path)
