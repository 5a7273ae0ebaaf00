"""The JSON and JSON Lines formats."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa

from pusift.errors import InsufficientDataError, InvalidValueError, LimitExceededError
from pusift.files.formats import TableInput
from pusift.files.header import make_column_names
from pusift.files.streams import MIB, read_table_text

MAX_JSON_BYTES = 512 * MIB

_FIRST_OBJECT = re.compile(rb'[\xef\xbb\xbf\xfe\xff]*\s*(\[\s*)?\{\s*"')
"""An optional byte-order mark, and the start of an object or of a list of objects."""


def is_json(file: TableInput, has_extension: bool) -> bool:
    return has_extension or starts_with_json(file.head)


def starts_with_json(head: bytes) -> bool:
    """Return whether `head` starts with a JSON record. Dropping NUL bytes covers UTF-16."""
    return bool(_FIRST_OBJECT.match(head[:4096].replace(b"\0", b"")))


def read_json(file: TableInput) -> Iterator[pa.Table]:
    """Yield a table for each block of JSON Lines, or one table for a JSON document."""
    name = file.name
    text, blocks = read_table_text(file.stream, name, file.encoding)
    if not text.strip():
        raise InsufficientDataError(f"{name} is empty.", path=name)
    if re.match(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{", text):
        yield from _read_json_lines(chain([text], blocks), name)
        return
    for block in blocks:
        text += block
        if len(text) > MAX_JSON_BYTES:
            message = f"{name} is larger than {MAX_JSON_BYTES // MIB} MiB. Save it as JSON Lines."
            raise LimitExceededError(message, path=name)
    yield _to_table(_extract_records(_parse_json(text, name, 1), name), {}, name)


def to_typed_array(values: Sequence[Any]) -> pa.Array:
    """Convert `values`. Mixed types become text, or lists of text if any value is a list."""
    types = set(map(type, values)) - {type(None)}
    if len(types) <= 1 or types == {int, float}:
        with suppress(pa.ArrowException, OverflowError, UnicodeEncodeError):
            return pa.array(values)
    if list in types:
        lists = (value if isinstance(value, list) else [value] for value in values)
        texts = [[_to_string(item) for item in items if item is not None] for items in lists]
        return pa.array(texts, pa.list_(pa.string()))
    return pa.array([None if value is None else _to_string(value) for value in values], pa.string())


def _read_json_lines(blocks: Iterator[str], name: str) -> Iterator[pa.Table]:
    first_line = 1
    keys: dict[str, None] = {}
    for block in blocks:
        lines = block.split("\n" if "\n" in block else "\r")
        records = [_parse_json(x, name, i) for i, x in enumerate(lines, first_line) if x.strip()]
        yield _to_table(records, keys, name)
        first_line += len(lines) - 1


def _parse_json(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        message = f"{name}, line {line}, character {error.colno}: invalid JSON ({error.msg})."
        raise InvalidValueError(message, path=name, line=line) from None
    except (RecursionError, ValueError):
        message = f"{name} exceeds the JSON parser's limit on nesting depth or integer length."
        raise LimitExceededError(message, path=name) from None


def _extract_records(document: Any, name: str) -> list[Any]:
    """Return the records of a list, of the only key with a list, or of a pandas `orient`."""
    match document:
        case list():
            return [{"text": item} if isinstance(item, str) else item for item in document]
        case {"columns": list(columns), "data": [list(), *_] as rows}:
            return [dict(zip(map(str, columns), row, strict=False)) for row in rows]
        case dict():
            values = list(document.values())
            lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
            if len(lists) > 1:
                message = f"{name} has {len(lists)} lists of records. Save each in its own file."
                raise InvalidValueError(message, path=name)
            if lists:
                return lists[0]
            if all(isinstance(v, dict) for v in values):
                if not all(key.isdecimal() for column in values for key in column):
                    return [{"id": key} | record for key, record in document.items()]
                index = dict.fromkeys(chain.from_iterable(values))
                return [{key: v.get(row) for key, v in document.items()} for row in index]
            if all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
                return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _to_table(records: list[Any], keys: dict[str, None], name: str) -> pa.Table:
    """Convert `records`, flattening objects to `outer.inner`. `keys` accumulates across batches."""
    if not all(isinstance(record, dict) for record in records):
        message = f'Each record of {name} must be an object, such as {{"text": "…"}}.'
        raise InvalidValueError(message, path=name)
    keys |= dict.fromkeys(chain.from_iterable(records))
    columns = [to_typed_array([record.get(key) for record in records]) for key in keys]
    table = pa.table(columns, list(map(_to_string, keys)))
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table.rename_columns(make_column_names(table.column_names))


def _to_string(value: Any) -> str:
    """Return `str(value)` with lone surrogates replaced, which Arrow rejects."""
    return str(value).encode(errors="replace").decode()
