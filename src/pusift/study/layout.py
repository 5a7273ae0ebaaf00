"""Paths of the results, as patterns with Snakemake wildcards."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

DATASET = "results/datasets/{dataset}"
FOLD_KEY = "{dataset}/{task}/{split}/seed{seed}/{fold}"
FOLD = f"results/tasks/{FOLD_KEY}"
"""The fold `full` trains on P ∪ U. The fold `holdout` holds out part of them for testing."""
REPORT_PARTS = "results/report-parts"


def encode_topic(topic: Iterable[str]) -> str:
    """Return the directory name of the task whose positive class is the labels in `topic`."""
    return "+".join(re.sub(r"^\.|[^\w.-]", _percent_encode, label) for label in topic)


def decode_topic(task: str) -> list[str]:
    return [unquote(label) for label in task.split("+")]


def _percent_encode(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def parse_fold_path(path: Path) -> dict[str, Any]:
    """Return the dataset, task, split, seed and fold of a path in a `FOLD` directory."""
    dataset, task, split, seed, fold = path.parts[2:7]
    keys = {"dataset": dataset, "task": "+".join(decode_topic(task)), "split": split}
    return {**keys, "seed": int(seed.removeprefix("seed")), "fold": fold}
