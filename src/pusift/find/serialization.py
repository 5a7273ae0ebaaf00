"""The model format: a tree of dataclasses as JSON, with its arrays in a NumPy archive.

Loading runs no code from the files, which can name only `CLASSES` and featurizers. A field is
stored under its name, or under `stored_as` in its metadata.
"""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from pusift.core.hashing import digest_buffers, digest_json
from pusift.core.interval import Interval
from pusift.core.storage import check_format_version, read_arrays, write_arrays
from pusift.errors import CorruptFileError, FileAccessError, InputError

FORMAT_VERSION = 2
"""Format 1 has no `tokens` or `join_title` for text, and no `seen_categories` or
`merge_spellings` for tables. Their defaults reproduce its predictions."""
_TREE_FILE, _ARRAY_FILE = "model.json", "arrays.npz"

# The keys are part of the format. If a class is moved or renamed, change only its value.
CLASSES = {
    "assessment": "pusift.learn.auto.model:Assessment",
    "blend": "pusift.learn.auto.numeric_model:AveragingEnsemble",
    "calibration": "pusift.learn.auto.model:Calibration",
    "candidate": "pusift.learn.auto.model:Candidate",
    "classifier": "pusift.learn.auto.model:Classifier",
    "committee": "pusift.find.calibrated:FoldEnsemble",
    "finder": "pusift.find.pipeline:FittedPipeline",
    "interval": "pusift.core.interval:Interval",
    "linear_model": "pusift.learn.sample:LinearModel",
    "linear_scorer": "pusift.learn.auto.numeric_model:LinearScorer",
    "mixed_preprocessor": "pusift.learn.preprocessing:MixedPreprocessor",
    "moments": "pusift.learn.naive_bayes:QuadraticFeatures",
    "standardised": "pusift.learn.preprocessing:Standardizer",
    "table_encoder": "pusift.tables.encode:Encoder",
    "tf_idf": "pusift.learn.preprocessing:TfIdf",
    "topics": "pusift.learn.auto.lsa:LsaEmbedding",
    "trade_off": "pusift.learn.auto.model:ThresholdCurve",
    "trees": "pusift.learn.trees:BoostedTrees",
    "word_scorer": "pusift.learn.auto.text_model:TextScorer",
}


def save_object(directory: Path, value: Any) -> None:
    arrays: dict[str, Any] = {}
    tree = _encode_value(value, arrays)
    directory.mkdir(parents=True, exist_ok=True)
    write_arrays(directory / _ARRAY_FILE, arrays)
    stored = {"pusift_model": FORMAT_VERSION, "digest": _digest_model(tree, arrays), "tree": tree}
    (directory / _TREE_FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")


def load_object(directory: Path, expected_type: type = object) -> Any:
    if not (directory / _TREE_FILE).is_file():
        message = f"{directory} has no {_TREE_FILE}. Pass the `model` directory that `find` wrote."
        raise FileAccessError(message, path=directory)
    try:
        stored = json.loads((directory / _TREE_FILE).read_bytes())
        check_format_version(directory, stored["pusift_model"], FORMAT_VERSION)
        with zipfile.ZipFile(directory / _ARRAY_FILE) as archive:
            if any(member.compress_type for member in archive.infolist()):
                raise ValueError("its arrays are compressed")  # and could exhaust the memory
        arrays = read_arrays(directory / _ARRAY_FILE)
        if stored["digest"] != _digest_model(stored["tree"], arrays):
            raise ValueError("its checksum does not match")
        if not isinstance(value := _decode_value(stored["tree"], arrays), expected_type):
            raise ValueError(f"it holds a {type(value).__name__}")
        return value
    except InputError:
        raise
    except Exception as error:  # json, zipfile and NumPy raise many types for a corrupt file
        message = f"Cannot load the model {directory}: {error}. Copy it again, or rerun `find`."
        raise CorruptFileError(message, path=directory) from None


@cache
def _get_classes() -> dict[str, str]:
    """Return `CLASSES` and the featurizers of the kinds that `find` supports."""
    # An import statement would add the settings of every kind to the code digest of `find`'s jobs.
    kinds = resolve_name("pusift.study.kinds:KINDS")
    return CLASSES | {
        f"{name}_features": k.featurizer for name, k in kinds.items() if k.supports_find
    }


def _digest_model(tree: Any, arrays: Mapping[str, Any]) -> str:
    ordered = [arrays[name] for name in sorted(arrays)]
    layouts = [(array.dtype.str, array.shape) for array in ordered]
    return digest_json(tree, layouts, digest_buffers(array.ravel() for array in ordered))


def _encode_value(value: Any, arrays: dict[str, Any]) -> Any:
    """Return `value` as JSON, and add the arrays that it contains to `arrays`."""
    match value:
        case np.generic():
            return value.item()
        case None | str() | int() | float():
            return value
        case np.ndarray():
            arrays[name := str(len(arrays))] = value
            return {"array": name}
        case list() | tuple() if not isinstance(value, Interval):
            return [_encode_value(item, arrays) for item in value]
        case Mapping():
            return {"mapping": {key: _encode_value(item, arrays) for key, item in value.items()}}
    class_keys = {target: key for key, target in _get_classes().items()}
    class_key = class_keys[f"{type(value).__module__}:{type(value).__qualname__}"]
    names = _get_field_names(type(value))
    content = {key: _encode_value(getattr(value, name), arrays) for key, name in names.items()}
    return {"class": class_key, "fields": content}


def _decode_value(tree: Any, arrays: Mapping[str, Any]) -> Any:
    match tree:
        case str() | int() | float() | None:
            return tree
        case list():
            return [_decode_value(item, arrays) for item in tree]
        case {"array": name}:
            return arrays[name]
        case {"mapping": content}:
            return {key: _decode_value(item, arrays) for key, item in content.items()}
        case {"class": class_key, "fields": content} if class_key in _get_classes():
            names = _get_field_names(cls := resolve_name(_get_classes()[class_key]))
            return cls(**{names[key]: _decode_value(item, arrays) for key, item in content.items()})
    raise ValueError(f"it has an unknown node, {str(tree)[:60]}")


def _get_field_names(cls: Any) -> dict[str, str]:
    """Return the name of each field of a dataclass or named tuple, by its stored key."""
    if not is_dataclass(cls):
        return {name: name for name in cls._fields}
    return {field.metadata.get("stored_as", field.name): field.name for field in fields(cls)}
