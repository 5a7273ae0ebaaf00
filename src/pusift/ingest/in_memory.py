"""Documents from in-memory texts."""

from typing import Any

import numpy as np
import pyarrow as pa

from pusift.errors import InputError
from pusift.ingest.documents import Document

_EXPECTED = "Expected a list or a single column of strings"


def to_documents(data: Any) -> list[Document]:
    """Convert an iterable of strings. A missing value becomes an empty text."""
    if getattr(data, "shape", ())[1:] == (1,):
        data = np.asarray(data, object)[:, 0]
    if isinstance(data, str | bytes | dict) or getattr(data, "ndim", 1) != 1:
        raise InputError(f"{_EXPECTED}, got a {type(data).__name__}.")
    try:
        texts = pa.array(list(data), pa.large_string(), from_pandas=True).fill_null("")
    except (TypeError, ValueError) as error:
        raise InputError(f"{_EXPECTED}: {error}.") from None
    return [Document("", "", text) for text in texts.to_pylist()]
