"""Loading and validation of study files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from pusift.core.method import is_plugin
from pusift.core.paths import ROOT
from pusift.errors import ConfigurationError, FileAccessError, suggest_name
from pusift.study.kinds import KINDS
from pusift.study.schema import KIND_TAGS, METHODS, Study
from pusift.study.typed_yaml import parse_yaml

DEFAULT_STUDY = ROOT / "config" / "config.yaml"


def load_study(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Study:
    """Merge `files`, then `overrides`. A later top-level key replaces an earlier one."""
    files = files or [DEFAULT_STUDY]
    entries = {key: value for file in files for key, value in _read_yaml(file).items()}
    source_name = ", ".join([*map(str, files), *(["--config"] if overrides else [])])
    return check_study(entries | dict(overrides or {}), source_name)


def check_study(entries: Mapping[str, Any], source_name: str) -> Study:
    """Validate `entries`. A `ConfigurationError` names `source_name` and every invalid key."""
    study: Study = validate_settings(Study, entries, source_name)
    for name, values in study.settings.items():
        if name in METHODS:
            validate_settings(METHODS[name].settings, values, source_name, "settings", name)
        elif not is_plugin(name):
            problem = f"'{name}' is not a method. {suggest_name(name, METHODS)}"
            raise _build_error(source_name, [("settings", problem)])
    return study


def validate_settings(model: type[BaseModel], entry: Any, source_name: str, *prefix: str) -> Any:
    """Return `entry` as a `model`. `prefix` is its key path in the study file."""
    try:
        return model.model_validate(entry)
    except ValidationError as error:
        problems = [_describe_problem(details, model, prefix) for details in error.errors()]
        raise _build_error(source_name, problems) from None


def _build_error(source_name: str, problems: list[tuple[str, str]]) -> ConfigurationError:
    lines = dict.fromkeys(f"{key_path}: {message}" for key_path, message in problems)
    message = "\n  ".join([f"{source_name} is invalid:", *lines])
    return ConfigurationError(message, path=source_name, setting=problems[0][0])


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            entries = parse_yaml(stream, Study)
    except OSError as error:
        message = f"Cannot read {file}: {error.strerror}. Check the path."
        raise FileAccessError(message, path=file) from None
    except yaml.YAMLError as error:
        raise ConfigurationError(f"{file} is not valid YAML:\n{error}", path=file) from None
    if not isinstance(entries, dict):
        raise ConfigurationError(f"{file} must be a mapping, such as `seeds: [0]`.", path=file)
    return entries


def _describe_problem(
    details: Any, model: type[BaseModel], prefix: Sequence[str]
) -> tuple[str, str]:
    """Return the key path and message of one of pydantic's error details."""
    # A location also names the members of unions: <text>, list[str], [key].
    keys = [str(key) for key in details["loc"] if not set(str(key)) & set("<[")]
    message = details["msg"]
    if details["type"] == "value_error":
        message = str(details["ctx"]["error"])
    elif details["type"] == "extra_forbidden":
        valid_keys = _list_valid_keys(model, details["loc"][:-1])
        message = (
            f"unknown key. {suggest_name(keys[-1], valid_keys) if valid_keys else 'Remove it.'}"
        )
    elif details["type"] == "union_tag_invalid" and keys[0] == "datasets" and len(keys) == 2:
        kind = str(details["input"].get("kind"))
        message = f"unknown kind '{kind}'. {suggest_name(kind, KINDS)}"
    elif details["type"] == "model_type":
        message = "expected a mapping, such as {key: value}"
    return ".".join([*prefix, *keys]), message


def _list_valid_keys(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    models = [model]
    for key in map(str, location):
        if key in KIND_TAGS:
            models = [KIND_TAGS[key]]
        elif fields := [m.model_fields[key] for m in models if key in m.model_fields]:
            models = [inner for field in fields for inner in iter_models(field.annotation)]
    return [key for m in models for key in m.model_fields]


def iter_models(annotation: Any) -> Iterator[type[BaseModel]]:
    """Yield the pydantic models that occur in a type annotation."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from iter_models(argument)
