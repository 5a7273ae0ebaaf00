"""Kill and restart the default study at random times, and check that its scores do not change.

The study runs in the working directory, and replaces results/ there.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd


def kill_and_restart(
    start_process: Callable[..., subprocess.Popen], directory: Path, kills: int, seed: int
) -> None:
    """Send SIGKILL `kills` times, and assert that each completed run has the uninterrupted scores.

    A run that completes before it is killed is followed by one with no cached results.
    """
    rng, results_directory = random.Random(seed), directory / "results"
    scores_path = results_directory / "scores.parquet"
    shutil.rmtree(results_directory, ignore_errors=True)
    start_time = time.monotonic()
    assert start_process().wait() == 0
    duration, expected = time.monotonic() - start_time, pd.read_parquet(scores_path)
    shutil.rmtree(results_directory)
    while True:
        process = start_process(start_new_session=True)
        try:
            assert process.wait(duration * rng.uniform(0.1, 0.7) if kills else None) == 0
        except subprocess.TimeoutExpired:
            # Kill the process group, as in a power failure, or only Snakemake, orphaning its jobs.
            rng.choice([os.killpg, os.kill])(process.pid, signal.SIGKILL)
            process.wait()
            kills -= 1
            continue
        pd.testing.assert_frame_equal(pd.read_parquet(scores_path), expected, check_exact=True)
        if not kills:
            return
        shutil.rmtree(results_directory)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    command = [sys.executable, "-m", "pusift", "run", "--quiet", "all"]
    kill_and_restart(partial(subprocess.Popen, command), Path(), options.kills, options.seed)
    print(f"Killed {options.kills} times: the scores equal those of an uninterrupted run.")
