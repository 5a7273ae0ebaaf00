"""YAML whose scalars get their type from a schema, so that names such as 010 stay as typed."""

from collections.abc import Iterable, Iterator
from typing import IO, Annotated, Any, Literal, NamedTuple, get_args, get_origin

import yaml
from pydantic import BaseModel


def parse_yaml(document: str | IO[bytes], annotation: Any) -> Any:
    """Parse `document`, which is to be validated as the type `annotation`.

    Keys are strings. So is a scalar, unless its field takes a number, a Boolean or None instead.
    Raises `yaml.YAMLError`.
    """
    try:
        return _resolve_scalars(yaml.load(document, _Loader), [annotation])
    except RecursionError:
        raise yaml.YAMLError("it is nested too deeply, or an alias contains itself") from None


class _Scalar(NamedTuple):
    """A scalar that is not a string in YAML 1.1."""

    text: str
    value: Any


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = set()
        for key, _ in node.value:
            if str(key.value) in keys:  # PyYAML would silently keep the last value
                problem = f"duplicate key '{key.value}'"
                raise yaml.MarkedYAMLError(None, None, problem, key.start_mark)
            keys.add(str(key.value))
        return super().construct_mapping(node, deep)


def _construct_scalar(loader: _Loader, node: yaml.ScalarNode) -> _Scalar | str:
    try:
        return _Scalar(node.value, yaml.SafeLoader.yaml_constructors[node.tag](loader, node))
    except (ValueError, LookupError):  # such as 0x_, which has the pattern of an integer
        return node.value


def _construct_text(loader: _Loader, node: yaml.ScalarNode) -> str:
    return node.value


for _name in "null", "bool", "int", "float":
    _Loader.add_constructor(f"tag:yaml.org,2002:{_name}", _construct_scalar)
for _name in "timestamp", "value":
    _Loader.add_constructor(f"tag:yaml.org,2002:{_name}", _construct_text)


def _resolve_scalars(data: Any, annotations: list[Any], is_item: bool = False) -> Any:
    """Replace each `_Scalar` in `data`, which may have any of the types `annotations`."""
    if isinstance(data, list):
        return [_resolve_scalars(item, annotations, is_item=True) for item in data]
    types = list(_flatten_types(annotations))
    if isinstance(data, dict):
        entries = {k.text if isinstance(k, _Scalar) else k: value for k, value in data.items()}
        return {
            key: _resolve_scalars(value, list(_iter_value_types(types, key)))
            for key, value in entries.items()
        }
    if not isinstance(data, _Scalar):
        return data
    if any(map(_is_model, types)):  # a scalar is then a shorthand, such as a path or a count
        types += [str, int]
    if not data.text or str not in types:
        return data.value
    if data.value is None:
        return None if type(None) in types and not is_item else data.text
    is_lossless = type(data.value) in types and str(data.value) == data.text
    return data.value if is_lossless else data.text  # such as a column position, or else a name


def _flatten_types(annotations: Iterable[Any]) -> Iterator[Any]:
    """Yield the members of unions and the item types of lists, without their metadata."""
    for annotation in annotations:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Literal:
            yield from map(type, arguments)
        elif origin in (None, dict):
            yield annotation
        else:
            yield from _flatten_types(arguments[:1] if origin is Annotated else arguments)


def _iter_value_types(types: Iterable[Any], key: str) -> Iterator[Any]:
    for type_ in types:
        if get_origin(type_) is dict:
            yield get_args(type_)[1]
        elif _is_model(type_) and key in type_.model_fields:
            yield type_.model_fields[key].annotation


def _is_model(type_: Any) -> bool:
    return get_origin(type_) is None and isinstance(type_, type) and issubclass(type_, BaseModel)
