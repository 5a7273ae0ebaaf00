"""Assembly of the rendered parts of a report into one HTML page."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from pusift.core.paths import RESOURCES


def write_page(
    path: Path,
    title: str,
    parts: Sequence[Path],
    cells: Any = None,
    *,
    subtitle: str = "",
    link_exports: bool = False,
) -> None:
    """Write the sections of the directories `parts` to the HTML file `path`.

    `cells` is the data of the sortable score table, or None to omit it. If `link_exports` is true,
    the captions link to the exported files in the sibling directories `figures` and `tables`.
    """
    sections = [s for part in parts for s in json.loads((part / "sections.json").read_text())]
    loader = jinja2.FileSystemLoader(RESOURCES / "templates")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").render(
        title=title, subtitle=subtitle, sections=sections, cells=cells, link_exports=link_exports
    )
    path.write_text(page, encoding="utf-8")


def collect_exports(parts: Sequence[Path], subdirectory: str, output_directory: Path) -> None:
    """Copy the files in `subdirectory` ("figures" or "tables") of `parts` to `output_directory`."""
    output_directory.mkdir()
    for source in filter(Path.is_dir, (part / subdirectory for part in parts)):
        shutil.copytree(source, output_directory, dirs_exist_ok=True)
