"""The paths of `find`'s working directory."""

import json
from pathlib import Path

CACHE_DIRECTORY = ".pusift"
"""The workflow's working directory, inside the output directory. The other paths are below it."""
DATASET_NAME = "data"
REQUEST_FILE = "request.json"
FIND_RESULTS = "results/find"


def read_request() -> dict[str, str]:
    """Return the report's `title`, and the `path_prefix` of the user's relative paths."""
    return json.loads(Path(REQUEST_FILE).read_text())
