"""Sources given as command-line arguments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from pusift.errors import ConfigurationError, OutputConflictError
from pusift.files.discovery import PathFilter, resolve_location
from pusift.ingest.settings import Source
from pusift.study.typed_yaml import parse_yaml
from pusift.tables.settings import TableFile


def parse_source(argument: str) -> dict[str, Any]:
    """Parse a path, or a YAML flow mapping with the keys of a study file's source."""
    if not argument.startswith("{") or Path(argument).exists():
        return {"path": argument}
    try:
        return dict(parse_yaml(argument, Source | TableFile))
    except (yaml.YAMLError, ValueError, TypeError):
        message = f"Expected a path or a source such as {{urls: FILE}}, got {argument}."
        raise ConfigurationError(message, value=argument) from None


def check_paths_disjoint(source: str, outputs: Sequence[Path]) -> None:
    """Check that `source` exists, and that no output would replace it or become part of it."""
    if not source:
        raise ConfigurationError("A path is empty. Pass a file or a directory.", value=source)
    location = resolve_location(source)
    root, path_filter = Path(location.root).resolve(), PathFilter(location.pattern, None)
    for output in outputs:
        path = output.resolve()
        if path.is_relative_to(root) and path_filter.matches_name(
            path.relative_to(root).as_posix()
        ):
            message = f"{output} would be part of the input {source}. Choose another --output."
            raise OutputConflictError(message, path=output)
