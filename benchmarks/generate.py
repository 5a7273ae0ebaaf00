"""Generate a seeded topical corpus of any size, as one directory per topic or as one table.

    python benchmarks/generate.py corpus 1000000
    python benchmarks/generate.py corpus.parquet 1000000

Word ranks follow Zipf's law with a steeper, unbounded Pareto tail, so the vocabulary grows with
the corpus as it does in real text. Documents vary in length, repeat their own rare words, and draw
a fraction of their words from their topic's vocabulary.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from pusift.text.settings import TextSettings

SCHEMA = pa.schema(dict.fromkeys(["id", "text", "label"], pa.string()))

_BATCH_SIZE = 10_000
_CORE_VOCABULARY_SIZE, _TOPIC_VOCABULARY_SIZE = 10_000, 500
_TAIL_FRACTION, _TAIL_EXPONENT = 0.07, 0.8
_STOP_WORD_FRACTION, _TOPIC_FRACTION, _REPEAT_FRACTION = 0.4, 0.06, 0.2
_SYLLABLES = [
    "".join(parts)
    for parts in product([*"bcdfghlmnprstv", "br", "ch", "st"], "aeiou", ["", "n", "r", "l", "t"])
]
_SUFFIXES = ["", "", "", "s", "s", "ed", "ing", "er", "ly", "ation", "al", "ness", "e", "", "", ""]
_SEPARATORS = [" "] * 27 + [", ", ", ", ". ", ". ", ".\n"]


def generate_documents(
    document_count: int, words: int = 200, topic_count: int = 10, seed: int = 0
) -> Iterator[pa.Table]:
    """Yield batches of `SCHEMA`. With the same `seed`, a smaller corpus is a prefix of a larger."""
    stop_words = pa.array(sorted(TextSettings().stop_list(), key=len))
    topic_ranks = np.random.default_rng(seed).integers(
        200, 3 * _CORE_VOCABULARY_SIZE, (topic_count, _TOPIC_VOCABULARY_SIZE)
    )
    for start in range(0, document_count, _BATCH_SIZE):
        rng = np.random.default_rng([seed, start])
        lengths = 1 + rng.gamma(4, (words - 0.5) / 4, _BATCH_SIZE).astype(np.int32)
        labels = rng.integers(topic_count, size=_BATCH_SIZE)
        ranks = _draw_ranks(rng, lengths, topic_ranks, labels)
        encoded = pa.array(ranks).dictionary_encode()
        vocabulary = pa.concat_arrays([stop_words, _build_words(encoded.dictionary.to_numpy())])
        token_indices = np.where(
            rng.random(len(ranks)) < _STOP_WORD_FRACTION,
            _sample_zipf(rng, len(stop_words), len(ranks)),
            len(stop_words) + encoded.indices.to_numpy(),
        )
        separators = pa.array(_SEPARATORS).take(rng.integers(len(_SEPARATORS), size=len(ranks)))
        tokens = pc.binary_join_element_wise(vocabulary.take(token_indices), separators, "")
        texts = pc.binary_join(pa.ListArray.from_arrays(np.cumsum([0, *lengths]), tokens), "")
        ids = [f"d{index:08}" for index in range(start, start + _BATCH_SIZE)]
        table = pa.table([ids, texts, [f"topic{label}" for label in labels]], schema=SCHEMA)
        yield table.slice(0, document_count - start)


def _draw_ranks(
    rng: np.random.Generator, lengths: np.ndarray, topic_ranks: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Return the vocabulary rank of every token in documents of these `lengths` and `labels`."""
    document_indices = np.repeat(np.arange(len(lengths)), lengths)
    token_count = len(document_indices)
    ranks, uniform = _sample_zipf(rng, _CORE_VOCABULARY_SIZE, token_count), rng.random(token_count)
    is_tail, is_topical = uniform < _TAIL_FRACTION, uniform > 1 - _TOPIC_FRACTION
    tail_offsets = rng.pareto(_TAIL_EXPONENT, is_tail.sum()).clip(max=1e8)
    ranks[is_tail] = _CORE_VOCABULARY_SIZE * (1 + tail_offsets)
    topic_word_indices = _sample_zipf(rng, _TOPIC_VOCABULARY_SIZE, is_topical.sum())
    ranks[is_topical] = topic_ranks[labels[document_indices[is_topical]], topic_word_indices]
    repeat_indices = np.flatnonzero(rng.random(token_count) < _REPEAT_FRACTION)
    starts, documents = np.cumsum(lengths) - lengths, document_indices[repeat_indices]
    ranks[repeat_indices] = ranks[starts[documents] + rng.integers(lengths[documents])]
    return ranks


def _sample_zipf(rng: np.random.Generator, rank_count: int, sample_size: int) -> np.ndarray:
    """Return ranks below `rank_count`, with probability roughly proportional to 1 / (rank + 3)."""
    ranks = 3 * (1 + rank_count / 3) ** rng.random(sample_size) - 3
    return ranks.astype(np.int64).clip(0, rank_count - 1)


def _build_words(ranks: np.ndarray) -> pa.Array:
    """Return a word per rank. Rarer words are longer, and each pair of ranks shares a stem."""
    syllables, base = pa.array([*_SYLLABLES, ""]), len(_SYLLABLES)
    quotients, parts = ranks // 2 + 1, []
    while quotients.any():
        parts.append(syllables.take(np.where(quotients, quotients * 37 % base, base)))
        quotients = quotients // base
    suffixes = pa.array(_SUFFIXES).take(ranks * 2654435 // 1024 % len(_SUFFIXES))
    return pc.binary_join_element_wise(*parts, suffixes, "")


def write_corpus(path: Path, document_count: int, **options: int) -> None:
    """Write a table if the path ends in .csv, .jsonl or .parquet, else one directory per topic."""
    batches = generate_documents(document_count, **options)
    writers = {".csv": pyarrow.csv.CSVWriter, ".parquet": pyarrow.parquet.ParquetWriter}
    if path.suffix in writers:
        with writers[path.suffix](path, SCHEMA) as writer:
            for batch in batches:
                writer.write_table(batch)
        return
    rows = (row for batch in batches for row in batch.to_pylist())
    if path.suffix == ".jsonl":
        with path.open("w") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        return
    for row in rows:
        directory = path / row["label"] / row["id"][:-4]
        if not directory.exists():
            directory.mkdir(parents=True)
        (directory / f"{row['id']}.txt").write_text(row["text"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=write_corpus.__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("document_count", type=int)
    parser.add_argument("--words", type=int, default=200, help="mean document length")
    parser.add_argument("--topics", dest="topic_count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    write_corpus(**vars(parser.parse_args()))
