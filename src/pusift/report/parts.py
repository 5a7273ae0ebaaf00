"""Report parts. A part is a directory with rendered sections and their figure and table files.

Each part is a separate job, so parts render in parallel, and only when their inputs change.
"""

import json
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pusift.report.blocks import Block, Figure, Findings, Heading, Listing, Section, Table
from pusift.report.figures import render_figure
from pusift.report.tables import NUMERIC_TYPES, format_field, match_column_types, save_table


def write_part(directory: Path, sections: Iterable[Section]) -> None:
    """Create `directory`, and write `sections.json` and the files of `sections` to it."""
    directory.mkdir(parents=True)
    rendered = [
        {"title": section.title, "blocks": [_render_block(b, directory) for b in section.blocks]}
        for section in sections
    ]
    (directory / "sections.json").write_text(json.dumps(rendered))


def _render_block(block: Block, directory: Path) -> dict[str, Any]:
    """Export the files of `block` to `directory`, and return its data for the HTML template."""
    match block:
        case Figure():
            svg = b64encode(render_figure(block, directory / "figures")).decode()
            return {"kind": "figure", "name": block.name, "caption": block.caption, "svg": svg}
        case Table():
            save_table(block, directory / "tables")
            rows = [list(map(format_field, row)) for row in block.rows[: block.max_page_rows]]
            return {
                "kind": "table",
                "name": block.name,
                "caption": block.caption,
                "header": block.header,
                "is_numeric": match_column_types(block, NUMERIC_TYPES),
                "has_bounds": [any(x for _, x in column) for column in zip(*rows, strict=True)],
                "rows": rows,
                "row_count": len(block.rows),
            }
        case Findings() | Heading() | Listing():
            return {"kind": type(block).__name__.lower(), **vars(block)}
    return {"kind": "paragraph", "text": block}
