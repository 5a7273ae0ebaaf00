"""Provenance of the results: settings, versions, and digests of the input and the code."""

import platform
from collections.abc import Iterable, Mapping
from importlib import metadata
from itertools import islice
from typing import Any

import yaml

from pusift.core.hashing import digest_json
from pusift.files.streams import decode_file_name
from pusift.report.blocks import Block, Listing, Section, Table

_FORMAT_VERSION = 1
_MAX_SHOWN_FILES, _MAX_EXPORTED_FILES = 20, 10_000


def build_provenance(study: Any, specs: Iterable[Any], downloads: Mapping[str, str]) -> Any:
    """Return the content of provenance.json, given the parsed `specs` of all upstream jobs."""
    inputs, code = dict(downloads), dict[str, str]()
    versions = {name: _find_version(name) for name in ("pusift", "snakemake")}
    for spec in specs:
        code |= spec["modules"] | spec["resource_digests"]
        versions |= spec["versions"]
        for name, digest in spec["input_digests"].items():
            inputs["/".join(filter(None, [spec["input_root"], name]))] = digest
    return {
        "format": _FORMAT_VERSION,
        "study": study,
        "versions": {"python": platform.python_version()} | dict(sorted(versions.items())),
        "inputs": {decode_file_name(name): inputs[name] for name in sorted(inputs)},
        "code": dict(sorted(code.items())),
    }


def build_provenance_section(record: Any) -> Section:
    inputs = record["inputs"]
    study, data, code = (digest_json(record[key])[:16] for key in ("study", "inputs", "code"))
    blocks: list[Block] = [
        f"Versions: {', '.join(f'{n} {v}' for n, v in record['versions'].items() if v)}.",
        f"Digests: settings {study}, input {data}, code {code}. "
        "The complete record is in results/provenance.json.",
    ]
    if rows := list(islice(inputs.items(), _MAX_EXPORTED_FILES)):
        caption = f"The first {len(rows):,} of {len(inputs):,} input files."
        caption = caption if len(rows) < len(inputs) else "The input files."
        blocks.append(
            Table("inputs", caption, ["File", "Digest (XXH3-128)"], rows, _MAX_SHOWN_FILES)
        )
    settings = yaml.safe_dump(
        record["study"], allow_unicode=True, sort_keys=False, default_flow_style=None
    )
    return Section("Provenance", [*blocks, Listing("The study, with every default", settings)])


def _find_version(name: str) -> str | None:
    """Return None for a package that is not installed, as in the jobs' conda environment."""
    return next((distribution.version for distribution in metadata.distributions(name=name)), None)
