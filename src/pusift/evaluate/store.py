"""A cache of scored cells by digest, so that a repeated job fits only the missing cells."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

CELL_CACHE = Path("results/.cells")


class CellStore:
    """An append-only file with one JSON line per cell. A line truncated by a crash is ignored."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.cells: dict[str, dict[str, Any]] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):
                self.cells |= json.loads(line)

    def add_cell(self, digest: str, cell: dict[str, Any]) -> None:
        """Append `cell` with one unbuffered write, so that concurrent writes do not interleave."""
        self.cells[digest] = cell
        with self._path.open("ab", buffering=0) as file:
            # The leading newline terminates a preceding truncated line.
            file.write(b"\n" + json.dumps({digest: cell}).encode())
