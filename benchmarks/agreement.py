"""Export pusift's splits for plain_study.py, and compare the scores of the two."""

from pathlib import Path

import numpy as np
import pandas as pd

from pusift.core.paths import RESOURCES

STOP_LIST = RESOURCES / "stopwords" / "english.txt"


def write_members(directory: Path) -> Path:
    """Write members.csv for plain_study.py from the results in `directory`, and return its path."""
    frames = []
    for fold_directory in sorted(directory.glob("results/tasks/*/*/*/seed0/full")):
        members = pd.read_parquet(fold_directory / "members.parquet")
        with np.load(fold_directory / "truth.npz") as truth:
            is_positive = np.concatenate([truth["train"], truth["test"]])
        frames.append(members.assign(task=fold_directory.parents[2].name, positive=is_positive))
    pd.concat(frames).to_csv(directory / "members.csv", index=False)
    return directory / "members.csv"


def compute_mean_differences(scores: pd.DataFrame, reference_scores: pd.DataFrame) -> pd.Series:
    """Return the mean |ΔF1| over the grid by learner, excluding Spy, which is randomized."""
    merged = scores.merge(reference_scores, on=["task", "selector", "size", "learner"])
    merged = merged[~merged.learner.str.startswith("spy")]
    return (merged.f1_x - merged.f1_y).abs().groupby(merged.learner).mean()
