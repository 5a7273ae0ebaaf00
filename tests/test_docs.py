"""The manual's examples run, its links resolve, and its generated pages are current.

Blocks fenced as `console` are not run, because they need the reader's own data.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from write_api_reference import (
    NAMES_BY_MODULE,
    generate_api_reference,
    get_parameters,
    iter_objects,
)
from write_reference import generate_reference

from pusift.core.paths import ROOT
from pusift.study.load import check_study, load_study

PAGES = [
    *[ROOT / name for name in ("README.md", "CONTRIBUTING.md", "config/README.md")],
    *sorted(ROOT.glob("docs/*.md")),
]
STUDIES = [*sorted(ROOT.glob("config/**/*.yaml")), *sorted(ROOT.glob("examples/*/*.yaml"))]


def extract_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def extract_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def get_documented_names(definition, *section_kinds):
    sections = [s for s in definition.docstring.parsed if s.kind.name in section_kinds]
    return [item.name.lstrip("*") for section in sections for item in section.value]


def parametrize_paths(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(ROOT)))


@pytest.mark.slow
@parametrize_paths([p for p in PAGES if extract_blocks(p, "sh") or extract_blocks(p, "python")])
def test_shell_and_python_blocks_run(path, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for interpreter, language in (["bash", "-e"], "sh"), ([sys.executable], "python"):
        command = [*interpreter, "-c", "\n".join(extract_blocks(path, language))]
        process = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert process.returncode == 0, process.stdout + process.stderr


@parametrize_paths([page for page in PAGES if extract_blocks(page, "yaml")])
def test_yaml_blocks_are_valid_studies(path):
    for block in extract_blocks(path, "yaml"):
        assert check_study(yaml.safe_load(block), path.name).datasets


@parametrize_paths(STUDIES)
def test_bundled_studies_are_valid(path):
    assert load_study([path]).datasets


@parametrize_paths(PAGES)
def test_relative_links_and_anchors_resolve(path):
    broken_links = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target_path = path.parent / target if target else path
        if not target_path.exists() or (anchor and anchor not in extract_anchors(target_path)):
            broken_links.append((target, anchor))
    assert broken_links == []


@pytest.mark.parametrize(
    ("name", "generate_page"),
    [("config/README.md", generate_reference), ("docs/api.md", generate_api_reference)],
)
def test_generated_page_is_current(name, generate_page):
    """`make reference` regenerates both pages."""
    assert (ROOT / name).read_text().splitlines() == "\n".join(generate_page()).splitlines()


def test_api_reference_covers_every_import_in_the_manual():
    code = "\n".join(block for page in PAGES for block in extract_blocks(page, "python"))
    for module, names in re.findall(r"^from (pusift\S*) import (.*)", code, re.M):
        assert set(names.split(", ")) <= set(NAMES_BY_MODULE[module])


@pytest.mark.parametrize("module", NAMES_BY_MODULE)
def test_public_docstrings_match_signatures(module):
    mismatches = {}
    for name, definition in iter_objects(module):
        assert definition.docstring, name
        expected = [parameter.name for parameter in get_parameters(definition)]
        documented = get_documented_names(definition, "parameters")
        if not documented:  # A record class may document its fields as attributes.
            documented = [
                n for n in get_documented_names(definition, "attributes") if n in expected
            ]
        if "options" in expected and "options" not in documented:  # **options, listed by keyword
            expected = {*expected, *documented} - {"options"}
        if sorted(documented) != sorted(expected):
            mismatches[name] = {"documented": documented, "expected": expected}
    assert mismatches == {}
