"""Decisions that readers infer from the content of files. The report lists them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pusift.core.storage import write_table
from pusift.files.frames import build_table


class Inference(NamedTuple):
    file: str
    setting: str
    """The key of the study file that overrides the decision."""
    decision: str
    evidence: str


_SCHEMA = pa.schema(dict.fromkeys(Inference._fields, pa.string()))
_collected: ContextVar[dict[Inference, None]] = ContextVar("inferences")


def record_inference(file: str, setting: str, decision: str, evidence: str) -> None:
    """Record a decision that changes the data. Does nothing outside `collect_inferences`."""
    _collected.get({})[Inference(file, setting, decision, evidence)] = None


@contextmanager
def collect_inferences() -> Iterator[dict[Inference, None]]:
    """Yield the distinct inferences that the block records, as an ordered set."""
    inferences: dict[Inference, None] = {}
    token = _collected.set(inferences)
    try:
        yield inferences
    finally:
        _collected.reset(token)


@contextmanager
def save_inferences(path: Path) -> Iterator[None]:
    """Write the inferences that the block records to the Parquet file `path`."""
    with collect_inferences() as inferences:
        yield
    write_table(path, build_table(list(inferences), _SCHEMA))
