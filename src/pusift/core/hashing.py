"""Hashes that are stable across processes and machines."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import xxhash


def digest_json(*values: Any) -> str:
    """Return a digest of JSON values that is independent of key order."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def digest_buffers(buffers: Iterable[Any]) -> str:
    """Return a digest of byte strings or contiguous arrays."""
    state = xxhash.xxh3_128()
    for buffer in buffers:
        state.update(b"%d:" % memoryview(buffer).nbytes)
        state.update(buffer)
    return state.hexdigest()


def digest_file(path: str | Path) -> str:
    """Return the XXH3-128 digest of a file's content."""
    state = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path is slower)
        while block := file.read(1 << 20):
            state.update(block)
    return state.hexdigest()


def hash_name(name: str) -> int:
    """Return a 64-bit hash, for orders and buckets that must not depend on the input order."""
    return xxhash.xxh3_64_intdigest(name.encode(errors="surrogatepass"))


def derive_seed(*values: Any) -> int:
    """Return a 32-bit seed that depends only on `values`."""
    return int(digest_json(*values)[:8], 16)
