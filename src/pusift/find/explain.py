"""Explanations of predictions: a snippet of each record, and its top contributions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array, Matrix

_TOP_COUNT = 5
_SNIPPET_LENGTH = 200
_WINDOW, _WIDE_WINDOW = 2 * _SNIPPET_LENGTH, 100 * _SNIPPET_LENGTH


def extract_snippets(texts: pa.Array) -> pa.Array:
    """Return the start of each text, on one line."""
    snippets = _collapse_whitespace(texts, _WINDOW)
    # The start of a web page may be mostly whitespace, so retry those with a wider window.
    is_truncated = pc.greater(pc.binary_length(texts), _WINDOW)
    is_short = pc.and_(is_truncated, pc.less(pc.utf8_length(snippets), _SNIPPET_LENGTH))
    retried = _collapse_whitespace(texts.filter(is_short), _WIDE_WINDOW)
    snippets = pc.replace_with_mask(snippets, is_short, retried)
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(snippets, r"\p{Cc}", " "))


def _collapse_whitespace(texts: pa.Array, window: int) -> pa.Array:
    prefixes = pc.utf8_slice_codeunits(pc.utf8_ltrim_whitespace(texts), 0, window)
    lines = pc.binary_join(pc.utf8_split_whitespace(prefixes.cast(pa.string())), " ")
    return pc.utf8_slice_codeunits(lines, 0, _SNIPPET_LENGTH)


def list_top_contributions(contributions: Matrix, names: pa.Array) -> list[pa.Array]:
    """Return each row's `names` with the most positive, and the most negative, contributions."""
    X = sparse.csr_array(contributions)
    tops = (_find_largest(values, X.indices, X.indptr, _TOP_COUNT) for values in (X.data, -X.data))
    lists = (pa.ListArray.from_arrays(offsets, names.take(columns)) for columns, offsets in tops)
    return [pc.binary_join(names_by_row, ", ") for names_by_row in lists]


@compile_kernel
def _find_largest(values: Array, indices: Array, indptr: Array, count: int) -> tuple[Array, Array]:
    """Return the columns of each row's `count` largest positive values, and the row offsets."""
    columns = np.empty((len(indptr) - 1) * count, np.int32)
    offsets = np.zeros(len(indptr), np.int32)
    largest = np.empty(count)
    for row in range(len(indptr) - 1):
        largest[:] = 0
        start = offsets[row]
        for k in range(indptr[row], indptr[row + 1]):
            rank = count - 1
            if values[k] > largest[rank]:
                while rank and values[k] > largest[rank - 1]:
                    largest[rank] = largest[rank - 1]
                    columns[start + rank] = columns[start + rank - 1]
                    rank -= 1
                largest[rank], columns[start + rank] = values[k], indices[k]
        offsets[row + 1] = start + np.count_nonzero(largest)
    return columns[: offsets[-1]], offsets
