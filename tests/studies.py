"""Helpers that generate small corpora and run studies through the real workflow."""

import csv
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import yaml

WORDS = ["".join(letters) for letters in product("bdfgklmnprtvz", "aiou", "bdgkmpt", "aou")]


def generate_documents(topics=("heart", "orbit", "chess"), count_per_topic=80, seed=0):
    """Yield (text, topic) pairs, topic by topic. A text has 10 topic words and 20 common ones."""
    rng = np.random.default_rng(seed)
    zipf_weights = 1 / np.arange(1, 401)
    for index, topic in enumerate(topics):
        topic_words = WORDS[400 + 40 * index : 460 + 40 * index]
        for _ in range(count_per_topic):
            common_words = rng.choice(WORDS[:400], 20, p=zipf_weights / zipf_weights.sum())
            yield " ".join(rng.permutation([*common_words, *rng.choice(topic_words, 10)])), topic


def write_corpus(path, **options):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *generate_documents(**options)])


def run_pusift(directory, *arguments, expect_failure=False):
    """Run `pusift` in `directory`, check its exit status, and return its stdout and stderr."""
    process = subprocess.run(
        [sys.executable, "-m", "pusift", *map(str, arguments)],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert bool(process.returncode) == expect_failure, process.stdout
    assert "Traceback" not in process.stdout, process.stdout
    return process.stdout


def run_study(directory, study, *arguments, expect_failure=False):
    """Run `study` with Snakemake's `arguments`. The target `scores` skips the slow report."""
    (directory / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    options = ["--configfile", "study.yaml", "--cores", "2"]
    return run_pusift(directory, "run", *options, *arguments, expect_failure=expect_failure)


def read_scores(directory):
    return pd.read_parquet(directory / "results/scores.parquet")
