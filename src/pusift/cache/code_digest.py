"""The code that a result depends on: modules by syntax tree, and installed libraries by version."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from pusift.cache.file_digest import FileStatCache
from pusift.core.hashing import digest_json
from pusift.core.paths import PACKAGE, SCRIPTS, STATE_DIRECTORY
from pusift.errors import ConfigurationError

_DOCSTRING_OWNERS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "pyyaml"}


@cache
def digest_code(*targets: str) -> dict[str, dict[str, str]]:
    """Return digests of the `modules`, and `versions` of the libraries, that `targets` import.

    A target is a module, `module:object` or `scripts/<name>`. Imports are followed transitively,
    except under `TYPE_CHECKING`, so a method does not depend on other methods' settings classes.
    """
    pending = [target.partition(":")[0] for target in targets]
    if missing := next((module for module in pending if not _find_source(module)), None):
        raise ConfigurationError(
            f"Cannot find the module '{missing}'. Put it in the working directory or install it.",
            value=missing,
        )
    target_packages = {"pusift"} | {module.partition(".")[0] for module in pending}
    modules: dict[str, str] = {}
    versions = {}
    while pending:
        module = pending.pop()
        package = module.partition(".")[0]
        if module in modules or package in sys.stdlib_module_names:
            continue
        if package not in target_packages and _is_installed(package):
            versions[package] = _get_version(package)
        elif source := _find_source(module):
            modules[module], imports = _get_parsed_module(source)
            pending += _resolve_imports(imports, module, source)
    _get_module_cache().save_entries()
    return {"modules": modules, "versions": versions}


@cache
def _get_module_cache() -> FileStatCache:
    """Store it with the bytecode if possible, so that all working directories share it."""
    directory = PACKAGE / "__pycache__" if os.access(PACKAGE, os.W_OK) else STATE_DIRECTORY
    return FileStatCache(directory / f"code.{sys.implementation.cache_tag}.json", _parse_module)


@cache
def _get_parsed_module(source: str) -> Any:
    return _get_module_cache().get_values([source])[source]


@cache
def _find_source(module: str) -> str | None:
    """Return the path of the source file of `module`, without importing anything."""
    if module.startswith("scripts/"):
        return str(SCRIPTS / f"{module.removeprefix('scripts/')}.py")
    package, *submodules = module.split(".")
    spec = _find_package(package)
    for name in submodules:
        directories = list(spec.submodule_search_locations or []) if spec else []
        spec = PathFinder.find_spec(name, directories) if directories else None
    return spec.origin if spec and spec.origin and spec.origin.endswith(".py") else None


def _find_package(package: str) -> ModuleSpec | None:
    """Search the working directory first, as a job does."""
    spec = PathFinder.find_spec(package, [str(Path.cwd())]) if package != "pusift" else None
    return spec if spec and spec.origin else find_spec(package) or spec


def _resolve_imports(imports: Iterable[str], module: str, source: str) -> Iterator[str]:
    """Yield the absolute names of `imports`, and the parent package of `module`."""
    parent = module.rpartition(".")[0]
    package = module if source.endswith("__init__.py") else parent
    yield from (resolve_name(name, package) for name in imports if package or name[0] != ".")
    if parent and parent != "pusift":  # pusift/__init__.py only lists the public API
        yield parent


@cache
def _is_installed(package: str) -> bool:
    spec = _find_package(package)
    location = spec and (spec.origin or next(iter(spec.submodule_search_locations or []), ""))
    return bool(location and {"site-packages", "dist-packages"} & set(Path(location).parts))


@cache
def _get_version(package: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(package, package))
    except metadata.PackageNotFoundError:
        # Slow, because it reads the file list of every installed distribution.
        return " ".join(map(metadata.version, metadata.packages_distributions().get(package, [])))


def _parse_module(source: str) -> tuple[str, list[str]]:
    """Return a digest that ignores comments, docstrings and formatting, and the imported names."""
    try:
        tree = ast.parse(Path(source).read_bytes(), source)
    except SyntaxError as error:
        message = f"{source}, line {error.lineno}: {error.msg}. Fix the syntax error."
        raise ConfigurationError(message, path=source, line=error.lineno) from None
    imports: list[str] = []
    nodes: list[Any] = [tree]
    while nodes:
        match node := nodes.pop():
            case ast.Import(names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(module, names, level):
                base = "." * level + (module or "")
                imports += [base, *(f"{base}{'.' if module else ''}{a.name}" for a in names)]
            case ast.If(ast.Name("TYPE_CHECKING")):
                node.body = []
        if isinstance(node, _DOCSTRING_OWNERS):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
        for block in "body", "orelse", "finalbody", "handlers", "cases":
            nodes += getattr(node, block, [])
    return digest_json(ast.dump(tree)), imports


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
