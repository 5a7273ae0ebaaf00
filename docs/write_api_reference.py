"""Print docs/api.md from the numpydoc docstrings of the public API. `make reference` saves it."""

import re
from collections.abc import Iterator
from functools import cache

import griffe

import pusift
from pusift import errors
from pusift.core.paths import ROOT

HEADER = """\
# API reference

[The library](library.md) introduces these objects, and the [glossary](glossary.md) defines P, U and
the other terms. `make reference` generates this page from the docstrings.
"""
NAMES_BY_MODULE = {
    "pusift": pusift.__all__,
    "pusift.find.library": ["FindResult"],
    "pusift.find.pipeline": ["FittedPipeline"],
    "pusift.learn.build": ["build_learner"],
    "pusift.learn.sample": ["Rows", "Sample", "LinearModel"],
    "pusift.learn.prior": ["estimate_share", "levelling_curve", "best_bin", "elkan_noto"],
    "pusift.select.training": ["TrainingSet", "Ranking", "Projection"],
    "pusift.ingest.read": ["read_documents"],
    "pusift.ingest.documents": ["Document", "Skipped"],
    "pusift.text.settings": ["TextSettings"],
    "pusift.text.terms": ["Analyzer"],
    "pusift.text.counts": ["Counter"],
    "pusift.files.tables": ["read_table"],
    "pusift.tables.estimators": ["BoxCox", "Discretiser", "RareCategoryMerger", "TableEncoder"],
    "pusift.serial.series.features": ["series_features"],
    "pusift.serial.panel.pci": ["RollingPci"],
    "pusift.process.settings": ["Specification"],
    "pusift.process.subgroups": ["Subgroups"],
    "pusift.process.capability": ["capability"],
    "pusift.process.charts": ["control_charts"],
    "pusift.errors": [
        name
        for name, cls in vars(errors).items()
        if isinstance(cls, type) and issubclass(cls, Exception)
    ],
}


@cache
def load_package() -> griffe.Module:
    options = {"docstring_parser": "numpy", "docstring_options": {"warnings": False}}
    return griffe.load("pusift", search_paths=[ROOT / "src"], **options)


def iter_objects(module: str) -> Iterator[tuple[str, griffe.Object]]:
    """Yield the name and definition of each public object, and of its methods with numpydoc."""
    for name in NAMES_BY_MODULE[module]:
        definition = load_package().modules_collection[f"{module}.{name}"]
        yield name, definition
        for method in definition.functions.values() if definition.is_class else []:
            is_public = method.name == "__call__" or not method.name.startswith("_")
            if is_public and method.docstring and len(method.docstring.parsed) > 1:
                yield f"{name}.{method.name}", method


def get_parameters(definition: griffe.Object) -> list[griffe.Parameter]:
    """Return the parameters of a function or constructor, or the fields of a record class."""
    if definition.is_attribute or definition.path.startswith("pusift.errors."):
        return []
    if definition.is_function or "__init__" in definition.all_members:
        return [p for p in definition.parameters if p.name not in ("self", "cls")]
    parameters = []
    for field in definition.attributes.values():
        if field.annotation and field.is_public and "property" not in field.labels:
            # The default of a pydantic field is the first argument of Field().
            default = getattr(field.value, "arguments", [field.value])[0]
            parameters.append(griffe.Parameter(field.name, default=default))
    return parameters


def format_signature(name: str, definition: griffe.Object) -> str:
    items = []
    for parameter in get_parameters(definition):
        kind = parameter.kind and parameter.kind.name
        if kind == "keyword_only" and not any(item.startswith("*") for item in items):
            items.append("*")
        if prefix := {"var_positional": "*", "var_keyword": "**"}.get(kind):
            items.append(prefix + parameter.name)
        else:
            items.append(parameter.name + (f"={parameter.default}" if parameter.default else ""))
    if definition.is_attribute:
        return f"`{name}`"
    base = str(definition.bases[0]) if definition.is_class and definition.bases else ""
    if base.endswith(("Error", "Warning", "CannotFit", "Protocol")):
        return f"Subclass of `{base}`."
    return f"`{name}({', '.join(items)})`"


def format_section(section: griffe.DocstringSection) -> str:
    match section.kind.name:
        case "text":
            return section.value
        case "admonition":
            contents = section.value.contents
            entries = re.sub(r"^(\.\. \[\w+\] )?(?=\S)", "- ", contents, flags=re.M)
            is_list = contents.startswith("..") or section.title == "See Also"
            return f"**{section.title}**\n\n{entries if is_list else contents}"
        case "examples":
            blocks = [
                text if kind.name == "text" else f"```pycon\n{text}\n```"
                for kind, text in section.value
            ]
            return "\n\n".join(["**Examples**", *blocks])
    lines = [f"**{section.kind.value.capitalize()}**\n"]
    for item in section.value:
        name, description = getattr(item, "name", ""), " ".join(item.description.split())
        label = " ".join(
            filter(None, [name and f"**`{name}`**", item.annotation and f"`{item.annotation}`"])
        )
        lines.append(f"- {label}: {description}".removesuffix(": "))
    return "\n".join(lines)


def generate_api_reference() -> Iterator[str]:
    yield HEADER
    for module in NAMES_BY_MODULE:
        yield f"## {module}\n"
        for name, definition in iter_objects(module):
            yield f"{'####' if '.' in name else '###'} `{name}`\n"
            yield f"{format_signature(name, definition)}\n"
            for section in definition.docstring.parsed if definition.docstring else []:
                yield f"{format_section(section)}\n"


if __name__ == "__main__":
    print("\n".join(generate_api_reference()), end="")
