"""Document-term count matrices.

Arrow splits the text into chunks at ASCII separators and dictionary-encodes them. Only unseen
chunks are analyzed in Python, so the cost of normalization and stemming scales with the size of the
vocabulary, not of the corpus.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pusift.core.arrow import to_arrow_array
from pusift.core.matrix import Array
from pusift.core.storage import read_arrays, write_arrays
from pusift.text.settings import Tokens
from pusift.text.terms import Analyzer

Texts: TypeAlias = pa.Array | Sequence[str]

_ASCII_TRANSLATIONS = {
    tokens: bytes(
        byte if byte > 127 else ord(chr(byte).lower() if is_kept(chr(byte)) else " ")
        for byte in range(256)
    )
    for tokens, is_kept in [("letters", str.isalpha), ("alphanumeric", str.isalnum)]
}
_MAX_CACHED_TERMS = 1 << 22


@dataclass(frozen=True)
class Counts:
    """A document-term matrix with its vocabulary.

    Attributes
    ----------
    matrix : scipy.sparse.csr_array of shape (document_count, term_count)
        The counts, as float32, with sorted indices.
    terms : list of str
        The term of each column. Sorted, unless the `Counter` had a fixed vocabulary.
    """

    matrix: sparse.csr_array
    terms: list[str]

    def write_file(self, path: Path) -> None:
        """Write the matrix and the terms to `path`, as a NumPy archive."""
        terms = np.frombuffer("\n".join(self.terms).encode(), np.uint8)
        write_arrays(path, {"counts": self.matrix, "terms": terms})

    @classmethod
    def from_file(cls, path: Path) -> "Counts":
        """Read the counts that `save` wrote to `path`."""
        arrays = read_arrays(path)
        return cls(arrays["counts"], _decode_terms(arrays))


class Counter:
    """Count the terms of documents, caching the analysis of each distinct token across calls.

    Parameters
    ----------
    analyzer : Analyzer
        Converts text to terms.
    vocabulary : sequence of str, optional
        The terms of the columns, in order. Other terms are ignored. By default, the columns are
        all terms seen so far, sorted.

    Examples
    --------
    >>> from pusift.text.terms import Analyzer
    >>> counts = Counter(Analyzer(["the"], "porter")).count(["The comets", "running comet"])
    >>> counts.terms
    ['comet', 'run']
    >>> counts.matrix.toarray().tolist()
    [[1.0, 0.0], [1.0, 1.0]]
    """

    def __init__(self, analyzer: Analyzer, vocabulary: Sequence[str] | None = None) -> None:
        self._analyzer = analyzer
        self._vocabulary = None if vocabulary is None else list(vocabulary)
        self._term_index = {term: index for index, term in enumerate(self._vocabulary or ())}
        self._reset_cache()

    def count(self, texts: Texts, is_precounted: bool = False) -> Counts:
        """Count the terms of each text.

        Parameters
        ----------
        texts : sequence of str or pyarrow.Array
            One text per document.
        is_precounted : bool, default False
            Whether each text is a space-separated list of `term:count` pairs, as in SVMlight
            files. Such terms are not analyzed.

        Returns
        -------
        Counts
            One row per text.
        """
        return self.count_batches([(texts, is_precounted)])

    def count_batches(self, batches: Iterable[tuple[Texts, bool]]) -> Counts:
        """Count the terms of a stream of batches.

        Parameters
        ----------
        batches : iterable of (texts, is_precounted)
            The arguments of `count` for each batch.

        Returns
        -------
        Counts
            The rows of all batches, in order.
        """
        blocks = [
            (self._parse_pairs if is_precounted else self._count_tokens)(_to_large_strings(texts))
            for texts, is_precounted in batches
        ]
        if self._vocabulary is None:
            terms = sorted(self._term_index)
            columns = np.argsort(_get_indices(self._term_index, terms)).astype(np.int32)
        else:
            terms, columns = self._vocabulary, np.arange(len(self._term_index), dtype=np.int32)
        for i, X in enumerate(blocks):
            # The round trip through CSC sorts the indices of each row in linear time.
            blocks[i] = _build_csr(columns[X.indices], X.indptr, len(terms), X.data).tocsc().tocsr()
        empty = sparse.csr_array((0, len(terms)), dtype=np.float32)
        matrix = blocks[0] if len(blocks) == 1 else sparse.vstack([empty, *blocks], format="csr")
        return Counts(matrix, terms)

    def _count_tokens(self, texts: pa.Array) -> sparse.csr_array:
        """Return the product of the document-chunk matrix and the cached chunk-term matrix."""
        if len(self._indices) > _MAX_CACHED_TERMS:
            self._reset_cache()
        split = pc.ascii_split_whitespace(_normalize_ascii(texts, self._analyzer.tokens))
        encoded = split.values.dictionary_encode()
        chunks, chunk_index = encoded.dictionary.to_pylist(), self._chunk_index
        for chunk in chunks:
            if chunk not in chunk_index:
                chunk_index[chunk] = len(chunk_index)
                self._indices.extend(self._assign_columns(self._analyzer.extract_terms(chunk)))
                self._indptr.append(len(self._indices))
        indices, indptr = np.from_dlpack(encoded.indices), np.from_dlpack(split.offsets)
        cache = _build_csr(np.array(self._indices), np.array(self._indptr), len(self._term_index))
        return _build_csr(indices, indptr, len(chunks)) @ cache[_get_indices(chunk_index, chunks)]

    def _parse_pairs(self, texts: pa.Array) -> sparse.csr_array:
        """Return the counts of `texts` that consist of `term:count` pairs."""
        split = pc.ascii_split_whitespace(texts)
        fields = pc.split_pattern(split.values, ":").values
        encoded = fields[::2].dictionary_encode()
        values = np.from_dlpack(fields[1::2].cast(pa.float32()))
        columns = [self._assign_columns([term]) for term in encoded.dictionary.to_pylist()]
        offsets = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        mapping = _build_csr(np.fromiter(chain(*columns), np.int32), offsets, len(self._term_index))
        indices, indptr = np.from_dlpack(encoded.indices), np.from_dlpack(split.offsets)
        return _build_csr(indices, indptr, len(columns), values) @ mapping

    def _assign_columns(self, terms: list[str]) -> list[int]:
        """Return the columns of `terms`, adding new ones unless the vocabulary is fixed."""
        term_index = self._term_index
        if self._vocabulary is None:
            return [term_index.setdefault(term, len(term_index)) for term in terms]
        return [term_index[term] for term in terms if term in term_index]

    def _reset_cache(self) -> None:
        # `_indices` and `_indptr` form a CSR matrix with one row per chunk and one column per term.
        self._chunk_index: dict[str, int] = {}
        self._indices, self._indptr = array("i"), array("i", [0])


def count_terms(batches: Iterable[Texts], analyzer: Analyzer) -> Counts:
    return Counter(analyzer).count_batches((texts, False) for texts in batches)


def concatenate_counts(files: Sequence[Path]) -> Counts:
    """Stack the counts saved in `files` over the union of their terms, loading one at a time."""
    if len(files) == 1:
        return Counts.from_file(files[0])
    shards = [read_arrays(file, ["terms", "counts:indptr"]) for file in files]
    terms, column_maps = _merge_vocabularies(map(_decode_terms, shards))
    row_lengths = np.concatenate([[0], *(np.diff(shard["counts:indptr"]) for shard in shards)])
    nnz, start = int(row_lengths.sum()), 0
    indptr = row_lengths.cumsum(dtype=sparse.get_index_dtype(maxval=nnz))
    values, indices = np.empty(nnz, np.float32), np.empty(nnz, indptr.dtype)
    for file, column_map in zip(files, column_maps, strict=True):
        X = read_arrays(file, ["counts"])["counts"]
        stop = start + X.nnz
        values[start:stop], indices[start:stop] = X.data, column_map[X.indices]
        start = stop
    return Counts(_build_csr(indices, indptr, len(terms), values), terms)


def _merge_vocabularies(vocabularies: Iterable[list[str]]) -> tuple[list[str], list[Array]]:
    """Return the sorted union of `vocabularies`, and the indices of each one's terms in it."""
    arrays = [to_arrow_array(terms, pa.large_string()) for terms in vocabularies]
    encoded = pa.concat_arrays(arrays).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    ranks = np.argsort(np.from_dlpack(order)).astype(np.int32)
    codes: Array = np.from_dlpack(encoded.indices)
    offsets = np.cumsum([len(terms) for terms in arrays])
    return encoded.dictionary.take(order).to_pylist(), np.split(ranks[codes], offsets[:-1])


def _decode_terms(arrays: dict[str, Array]) -> list[str]:
    return arrays["terms"].tobytes().decode().splitlines()


def _to_large_strings(texts: Texts) -> pa.Array:
    if isinstance(texts, pa.Array):
        return texts.cast(pa.large_string())
    return pa.array(texts, pa.large_string())


def _normalize_ascii(texts: pa.Array, tokens: Tokens) -> pa.Array:
    """Lowercase ASCII letters, and replace the ASCII bytes that separate `tokens` with spaces."""
    validity, offsets, data = texts.buffers()
    normalized = bytearray(data).translate(_ASCII_TRANSLATIONS[tokens])
    if tokens == "alphanumeric":  # restore each hyphen that may precede a digit
        original = np.frombuffer(data, np.uint8)
        hyphens = np.flatnonzero(original[:-1] == ord("-"))
        following = original[hyphens + 1]
        is_kept = ((following >= ord("0")) & (following <= ord("9"))) | (following > 127)
        np.frombuffer(normalized, np.uint8)[hyphens[is_kept]] = ord("-")
    buffers = [validity, offsets, pa.py_buffer(normalized)]
    return pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset)


def _get_indices(index_by_key: dict[str, int], keys: list[str]) -> Array:
    return np.fromiter(map(index_by_key.__getitem__, keys), np.int32, len(keys))


def _build_csr(
    indices: Array, indptr: Array, column_count: int, values: Array | None = None
) -> sparse.csr_array:
    """Build a CSR matrix. `values` defaults to ones."""
    values = np.ones(len(indices), np.float32) if values is None else values
    return sparse.csr_array((values, indices, indptr), (len(indptr) - 1, column_count))
