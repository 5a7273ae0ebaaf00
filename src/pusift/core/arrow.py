"""Arrow arrays from Python values, without the import of pandas that `pa.array` triggers."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa


def to_arrow_array(values: Sequence[Any], type: pa.DataType) -> pa.Array:
    """Convert nullable strings, or lists, Booleans or unsigned 64-bit integers."""
    children = None
    if all(value is None for value in values):
        return pa.nulls(len(values), type)
    if type == pa.bool_():
        buffers = [None, _pack_bits(values)]
    elif type == pa.uint64():
        buffers = [None, pa.py_buffer(np.array(values, np.uint64))]
    elif pa.types.is_list(type):
        buffers = [None, _compute_offsets(values, np.int32)]
        children = [to_arrow_array(list(chain.from_iterable(values)), type.value_type)]
    else:
        encoded = [(value or "").encode() for value in values]
        offsets = _compute_offsets(encoded, np.int64 if type == pa.large_string() else np.int32)
        validity = _pack_bits([value is not None for value in values])
        buffers = [validity, offsets, pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(type, len(values), buffers, children=children)


def _pack_bits(flags: Sequence[bool]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _compute_offsets(values: Sequence[Any], dtype: Any) -> pa.Buffer:
    return pa.py_buffer(np.cumsum([0, *map(len, values)], dtype=dtype))
